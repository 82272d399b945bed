package outline

import (
	"unicode/utf8"

	"irisd/internal/text/lex"
)

// prepareSwift leaves the parser only declarations. Its grammar stumbles over
// much valid code in bodies, which an outline does not need, so an error there
// goes unnoticed unless it unbalances the brackets.
func prepareSwift(e *editor) {
	pairs := e.closingBrackets()
	opensType := false // whether the next brace opens the body of a type
	for i := 0; i < len(e.tokens); i++ {
		t := e.tokens[i]
		next := e.word(i + 1)
		switch word := e.word(i); word {
		case "class", "struct", "enum", "extension", "protocol":
			opensType = t.Kind == lex.Keyword && next != ":" && e.word(i-1) != "import"
		case "actor":
			opensType = opensType || e.isKind(i+1, lex.Identifier)
		case "func", "var", "let", "subscript", "init", "deinit":
			opensType = false
		case "{":
			if !opensType && pairs[i] > 0 && !e.is(e.nextCode(i), "willSet", "didSet") {
				e.hide(i+1, pairs[i]-1)
				i = pairs[i]
			}
			opensType = false
		case "#":
			i = swiftDirective(e, i, pairs)
		case "@":
			if e.word(i+2) == "(" && e.gap(i+2) == "" && pairs[i+2] > 0 {
				e.hide(i+2, pairs[i+2])
				i = pairs[i+2]
			}
		case "throws", "nonisolated":
			if next == "(" && pairs[i+1] > 0 {
				e.hide(i+1, pairs[i+1])
			}
		case ",":
			if e.is(e.nextCode(i), ")", ">", "{") {
				e.hide(i, i)
			}
		case "~":
			if e.is(i-1, ":", ",", "&") {
				e.hide(i, i)
			}
		case "sending", "consuming", "borrowing", "isolated", "__consuming", "__owned", "__shared", "_const", "each", "repeat":
			// These modifiers can be ordinary names too.
			isName := e.is(i-1, "case", "var", "let", "func", ".", ",") || e.is(i+1, "{", "=") || e.is(i+2, ":")
			if !isName && e.gap(i+1) != "" {
				e.hide(i, i)
			}
		default:
			swiftPlainName(e, i)
		}
	}
}

// swiftPlainName replaces a phrase in backticks, or the number in
// "InlineArray<3, Int>", with a name that the grammar accepts.
func swiftPlainName(e *editor, i int) {
	t := e.tokens[i]
	isQuoted := t.Kind == lex.Identifier && e.text[t.Start] == '`' && endOfWord(e.text, int(t.Start)+1) != int(t.End)-1
	if isQuoted || t.Kind == lex.Number && e.word(i-1) == "<" && e.tokens[i-1].End == t.Start {
		e.put(int(t.Start), swiftSpelling(t.Text(e.text)))
	}
}

// swiftDirective hides the "#if" or the like at token i, so that every branch
// is read, and makes a macro a plain call. It returns the last token hidden.
func swiftDirective(e *editor, i int, pairs []int) int {
	switch e.word(i + 1) {
	case "if", "elseif", "else", "endif", "warning", "error", "sourceLocation":
		last := i + 1
		for last+1 < len(e.tokens) && !e.beginsLine(last+1) {
			last = max(last+1, pairs[last+1])
		}
		e.hide(i, last)
		return last
	default:
		e.write(i, "_")
	}
	return i
}

// swiftSpelling turns a token into a word of the same length. The word is the
// name in the outline, so it keeps the letters.
func swiftSpelling(text string) string {
	word := []byte(text)
	for i, c := range word {
		if !lex.IsWordByte(c) || c >= utf8.RuneSelf || i == 0 {
			word[i] = '_'
		}
	}
	if len(word) == 1 {
		return "N"
	}
	return string(word)
}
