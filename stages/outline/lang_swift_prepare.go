package outline

import (
	"strings"
	"unicode/utf8"

	"irisd/internal/text/lex"
)

// prepareSwift leaves the parser only declarations. Its grammar stumbles over
// much valid code in bodies, which an outline does not need, so an error there
// goes unnoticed unless it unbalances the brackets.
func prepareSwift(e *editor) {
	pairs := e.closingBrackets()
	opensType := false // whether the next brace opens the body of a type
	typeEnd := 0       // the brace that closes the outermost type
	for i := 0; i < len(e.tokens); i++ {
		next := e.word(i + 1)
		switch word := e.word(i); word {
		case "class", "struct", "enum", "extension", "protocol":
			opensType = e.isKind(i, lex.Keyword) && next != ":" && e.word(i-1) != "import"
		case "actor":
			opensType = opensType || e.isKind(i+1, lex.Identifier)
		case "func", "var", "let", "subscript", "init", "deinit":
			if word == "let" && e.is(i-1, "<", ",") && e.word(i+2) == ":" { // as in "Vector<let count: Int>"
				e.hide(i, i)
			} else {
				opensType = false
			}
		case "{":
			if !opensType && pairs[i] > 0 && !e.is(e.nextCode(i), "willSet", "didSet") {
				e.hide(i+1, pairs[i]-1)
				i = pairs[i]
			} else {
				typeEnd = max(typeEnd, pairs[i])
			}
			opensType = false
		case "#":
			i = swiftDirective(e, i, pairs, i < typeEnd)
		case "@":
			if e.word(i+2) == "(" && e.gap(i+2) == "" && pairs[i+2] > 0 {
				e.hide(i+2, pairs[i+2])
				i = pairs[i+2]
			}
		case "throws", "nonisolated":
			if next == "(" && pairs[i+1] > 0 {
				e.hide(i+1, pairs[i+1])
				if e.word(i+2) == "nonsending" && (e.is(i-1, ":", "=", "->", "(") || e.is(i+4, "(", "@")) {
					e.hide(i, i) // It is part of a function type.
				}
			} else if word == "nonisolated" && e.is(i-1, ":", ",") && e.isKind(i+1, lex.Identifier) {
				e.hide(i, i) // It is part of a conformance.
			}
		case "_":
			if next == ":" && e.is(i-1, "(", ",") { // The grammar wants a real label in an enum's case.
				e.write(i, "N")
			}
		case "&":
			swiftJoinLines(e, i)
		case "of":
			swiftInlineArray(e, i)
		case "::": // as in "Module::Name"
			if e.isKind(i-1, lex.Identifier) {
				e.hide(i-1, i)
			}
		case "unsafe":
			if e.word(i-1) == "=" && e.isKind(i+1, lex.Identifier) && !e.beginsLine(i+1) {
				e.hide(i, i)
			}
		case ",":
			if e.is(e.nextCode(i), ")", ">", "{") {
				e.hide(i, i)
			}
		case "~":
			if e.is(i-1, ":", ",", "&", "any", "some") {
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

// swiftInlineArray makes "[3 of Int]" a plain array, given the token "of".
func swiftInlineArray(e *editor, of int) {
	const maxCountTokens = 8
	for i := of - 1; i > max(0, of-maxCountTokens) && !e.is(i, "[", ",", ":", ".", "(") && !e.is(of+1, ":", ",", "]"); i-- {
		if e.word(i-1) == "[" {
			e.hide(i, of)
		}
	}
}

// swiftJoinLines removes the line ends and comments before token i. The grammar
// would end a declaration there, although an operator carries it on.
func swiftJoinLines(e *editor, i int) {
	previous := i - 1
	for e.isKind(previous, lex.Comment) {
		previous--
	}
	if previous >= 0 {
		e.put(e.end(previous), strings.Repeat(" ", e.start(i)-e.end(previous)))
	}
}

// swiftPlainName replaces a phrase in backticks, or the number in
// "InlineArray<3, Int>", with a name that the grammar accepts.
func swiftPlainName(e *editor, i int) {
	isQuoted := e.isKind(i, lex.Identifier) && e.text[e.start(i)] == '`' && endOfWord(e.text, e.start(i)+1) != e.end(i)-1
	isArgument := e.word(i-1) == "<" && e.gap(i) == "" || e.word(i-1) == "," && e.is(i+1, ",", ">", ">>")
	if isQuoted || e.isKind(i, lex.Number) && isArgument {
		e.put(e.start(i), swiftSpelling(e.word(i)))
	}
}

// swiftDirective hides the "#if" or the like at token i, so that every branch
// is read. It hides a macro that stands for members too, and makes any other a
// plain call. It returns the last token hidden.
func swiftDirective(e *editor, i int, pairs []int, inType bool) int {
	isDirective := e.is(i+1, "if", "elseif", "else", "endif", "warning", "error", "sourceLocation")
	isMember := inType && e.beginsLine(i) && !e.is(i-1, "=", "(", "[", ",", ":")
	if !isDirective && !isMember {
		e.write(i, "_")
		return i
	}
	last := i + 1
	for last+1 < len(e.tokens) && !e.beginsLine(last+1) {
		last = max(last+1, pairs[last+1])
	}
	e.hide(i, last)
	return last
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
