package outline

import (
	"strings"

	"irisd/internal/text/lex"
)

// prepareBash turns strings, heredocs, expansions, arithmetic and tests into
// plain words. The grammar misreads much valid code in them, and an outline
// needs only the commands around them.
func prepareBash(e *editor) {
	closers := e.closingBracketsByShape(func(i int) bool {
		// In an expansion, a brace without "$" is an ordinary character.
		return !e.isKind(i, lex.Operator) || e.is(i, "{") && !e.is(i-1, "$")
	})
	heredoc := false // whether a heredoc's text begins on the next line
	for i := 0; i < len(e.tokens); i++ {
		t := e.tokens[i]
		word := e.word(i)
		start, end := int(t.Start), int(t.End)
		if heredoc && e.beginsLine(i) && t.Kind == lex.String {
			// Joining the text to the word before it keeps it inside its command.
			if e.isKind(i-1, lex.String) || e.isKind(i-1, lex.Identifier) {
				bashWord(e, e.end(i-1), start)
			}
			heredoc = false
		}
		switch last := bashExpressionEnd(e, i, closers); {
		case last > i && e.word(i-1) == "for":
			e.blank(start+len("(("), e.start(last-1))
			e.put(start+len("(("), ";;")
			i = last
		case last > i:
			bashWord(e, start, e.end(last))
			i = last
		case e.beginsLine(i) && hasPrefix(e.text[start:], "@test ", "@test\t"):
			i = prepareBatsTest(e, i)
		case bashSources(e, i): // Leave this command alone, since it names an import.
			for i+1 < len(e.tokens) && !e.beginsLine(i+1) && e.word(i+1) != ";" {
				i++
			}
		case t.Kind == lex.String && (end < len(e.text) || !strings.HasSuffix(word, "\n")): // An unclosed string is left as an error.
			if strings.HasPrefix(word, "<<") && !e.beginsLine(i) {
				heredoc = true
				start++
			}
			if bashOpensHole(word) {
				i = bashHoleEnd(e, i)
				if i == len(e.tokens) {
					return
				}
				end = e.end(i)
			}
			bashWord(e, start, end)
		case word == "$" && strings.HasPrefix(e.word(i+1), `"`):
			bashWord(e, start, end)
		case word == ">" && e.word(i-1) == "<":
			e.blank(start, end)
		case word == "<<<":
			e.blank(start+1, end)
		case word == "do" && e.word(i-2) == "for" && !e.beginsLine(i):
			e.put(start-1, ";")
		}
	}
}

// batsTest is the name of the function that stands in for a test of Bats.
const batsTest = "_@_"

// prepareBatsTest turns `@test "title" {`, which begins with token i, into the head of
// a function. It returns the last token before the brace, or i if there is none.
func prepareBatsTest(e *editor, i int) int {
	for brace := i + 1; brace < len(e.tokens) && !e.beginsLine(brace); brace++ {
		if e.is(brace, "{") && e.gap(brace) != "" {
			e.hide(i, brace-1)
			e.write(i, batsTest+"()")
			return brace - 1
		}
	}
	return i
}

// bashHoleEnd returns the last piece of the string whose piece i ends in "$(".
// It returns the number of tokens if the string never ends.
func bashHoleEnd(e *editor, i int) int {
	depth := 1
	for i++; i < len(e.tokens); i++ {
		if e.tokens[i].Kind != lex.String {
			continue
		}
		word := e.word(i)
		// After a variable, a string may go on with a bracket of its own.
		if word[0] == ')' && !bashIsQuotedVariable(e, i-1) {
			depth--
		}
		if bashOpensHole(word) {
			depth++
		}
		if depth == 0 {
			break
		}
	}
	return i
}

func bashOpensHole(piece string) bool {
	return strings.HasSuffix(piece, "$(") && !strings.HasSuffix(piece, `\$(`)
}

func bashIsQuotedVariable(e *editor, i int) bool {
	return e.isKind(i, lex.Identifier) && e.isKind(i-1, lex.String) && strings.HasSuffix(e.word(i-1), "$")
}

// bashWord makes one word of the bytes from start up to end, line ends too.
func bashWord(e *editor, start, end int) { e.put(start, strings.Repeat("/", max(0, end-start))) }

// bashSources reports whether token i is a command that reads another script.
func bashSources(e *editor, i int) bool {
	return e.is(i, "source", ".", "load") && strings.HasPrefix(e.text[e.tokens[i].End:], " ") &&
		(e.beginsLine(i) || e.is(i-1, "then", "else", "do", "&&", "||", ";"))
}

// bashExpressionEnd returns the last token of the ${…}, $((…)), ((…)), [[ … ]]
// or [ … ] that begins with token i, or 0.
func bashExpressionEnd(e *editor, i int, closers []int) int {
	isArithmetic := func(i int) bool { return closers[i] > 0 && closers[i+1] == closers[i]-1 }
	switch rest := e.text[e.tokens[i].Start:]; {
	case e.tokens[i].Kind != lex.Operator:
	case strings.HasPrefix(rest, "${"), strings.HasPrefix(rest, "$((") && isArithmetic(i+1):
		return closers[i+1]
	case strings.HasPrefix(rest, "((") && isArithmetic(i),
		strings.HasPrefix(rest, "[[ "), strings.HasPrefix(rest, "[ "):
		return closers[i]
	}
	return 0
}
