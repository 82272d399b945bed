package outline

import (
	"slices"
	"strings"

	"irisd/internal/text/lex"
)

// prepareBash turns strings, heredocs, expansions, arithmetic and tests into
// plain words. The grammar misreads much valid code in them, and an outline
// needs only the commands around them.
func prepareBash(e *editor) {
	closers := bashClosers(e)
	heredoc := false // one is open, so the next line is its text
	for i := 0; i < len(e.tokens); i++ {
		t, word := e.tokens[i], e.word(i)
		start, end := int(t.Start), int(t.End)
		if heredoc && bashBeginsLine(e, i) && t.Kind == lex.String {
			// As part of the word before it, the text stays in its command.
			if before := e.tokens[i-1]; before.Kind == lex.String || before.Kind == lex.Identifier {
				bashWord(e, int(before.End), start)
			}
			heredoc = false
		}
		switch last := bashExpressionEnd(e, i, closers); {
		case last > i && e.word(i-1) == "for":
			e.blank(start+len("(("), int(e.tokens[last-1].Start))
			e.put(start+len("(("), ";;")
			i = last
		case last > i:
			bashWord(e, start, int(e.tokens[last].End))
			i = last
		case bashSources(e, i): // the file's name is needed
			for i+1 < len(e.tokens) && !bashBeginsLine(e, i+1) && e.word(i+1) != ";" {
				i++
			}
		case t.Kind == lex.String && (end < len(e.text) || !strings.HasSuffix(word, "\n")): // else it is never closed
			if strings.HasPrefix(word, "<<") && !bashBeginsLine(e, i) {
				heredoc, start = true, start+1
			}
			if bashOpensHole(word) {
				if i = bashHoleEnd(e, i); i == len(e.tokens) {
					return
				}
				end = int(e.tokens[i].End)
			}
			bashWord(e, start, end)
		case word == "$" && strings.HasPrefix(e.word(i+1), `"`):
			bashWord(e, start, end)
		case word == ">" && e.word(i-1) == "<":
			e.blank(start, end)
		case word == "<<<":
			e.blank(start+1, end)
		case word == "do" && e.word(i-2) == "for" && !bashBeginsLine(e, i):
			e.put(start-1, ";")
		}
	}
}

// bashHoleEnd returns the piece of a string that follows the code which token i
// opens with "$(", and after any more such code. It returns the number of tokens
// if there is none.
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
	return i > 0 && e.tokens[i].Kind == lex.Identifier && e.tokens[i-1].Kind == lex.String && strings.HasSuffix(e.word(i-1), "$")
}

// bashWord makes one word of the bytes from start up to end, line ends too.
func bashWord(e *editor, start, end int) { e.put(start, strings.Repeat("/", max(0, end-start))) }

func bashBeginsLine(e *editor, i int) bool {
	return i == 0 || strings.Contains(e.text[e.tokens[i-1].End:e.tokens[i].Start], "\n")
}

func bashSources(e *editor, i int) bool {
	return (e.word(i) == "source" || e.word(i) == ".") && strings.HasPrefix(e.text[e.tokens[i].End:], " ") &&
		(bashBeginsLine(e, i) || slices.Contains([]string{"then", "else", "do", "&&", "||", ";"}, e.word(i-1)))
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

// bashClosers returns, for each token that opens a bracket, the one that closes it.
func bashClosers(e *editor) []int {
	closers := make([]int, len(e.tokens))
	var open [3][]int
	for i, t := range e.tokens {
		// In an expansion, a brace without "$" is an ordinary character.
		if t.Kind != lex.Operator || e.word(i) == "{" && e.word(i-1) != "$" {
			continue
		}
		if k := strings.IndexByte("([{", e.text[t.Start]); k >= 0 {
			open[k] = append(open[k], i)
		} else if k := strings.IndexByte(")]}", e.text[t.Start]); k >= 0 && len(open[k]) > 0 {
			last := len(open[k]) - 1
			closers[open[k][last]], open[k] = i, open[k][:last]
		}
	}
	return closers
}
