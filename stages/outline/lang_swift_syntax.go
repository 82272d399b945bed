package outline

import (
	"strings"
	"unicode/utf8"

	"irisd/internal/text/lex"
)

var swiftSyntax = lex.Syntax{
	Keywords: `as associatedtype async await break case catch class continue default defer deinit do else enum extension
		fallthrough false fileprivate for func guard if import in init inout internal is let nil operator private protocol
		public repeat rethrows return static struct subscript switch throw throws true try typealias var where while`,
	WordBytes: "$",
	Comments:  []lex.Delimiters{{Open: "//"}, {Open: "/*", Close: "*/", Nests: true}, {Open: "#!"}},
	Strings: []lex.Delimiters{
		{Open: `"`, Close: `"`, Hole: `\(`}, {Open: `"""`, Close: `"""`, Multiline: true, Hole: `\(`},
	},
	Special:      swiftToken,
	SpecialBytes: "#`/",
}

// swiftToken matches raw strings, regular expressions and quoted names.
func swiftToken(src string, at int, before []lex.Token) (int, lex.Kind) {
	rest := src[at:]
	switch rest[0] {
	case '`':
		if i := strings.IndexAny(rest[1:], "`\n"); i > 0 && rest[i+1] == '`' {
			return at + i + 2, lex.Identifier
		}
	case '/':
		return swiftRegexpEnd(src, at, before), lex.String
	case '#':
		hashes := rest[:len(rest)-len(strings.TrimLeft(rest, "#"))]
		for _, quote := range []string{"\"\"\"\n", `"`, "/"} {
			if strings.HasPrefix(rest[len(hashes):], quote) {
				return endOfText(src, at+len(hashes+quote), strings.TrimSpace(quote)+hashes), lex.String
			}
		}
		return at + len(hashes), lex.Operator
	}
	return 0, 0
}

// swiftRegexpEnd returns the end of a bare /…/ where a value is due, or 0.
func swiftRegexpEnd(src string, at int, before []lex.Token) int {
	if len(before) == 0 || at+1 == len(src) || strings.IndexByte("/* )=,\n", src[at+1]) >= 0 {
		return 0
	}
	switch before[len(before)-1].Text(src) {
	case "=", "(", ":", ",", "return", "try":
		for i := at + 1; i < len(src) && src[i] != '\n'; i++ {
			switch src[i] {
			case '\\':
				i++
			case '/':
				return i + 1
			}
		}
	}
	return 0
}

// prepareSwift leaves the parser only declarations. Its grammar stumbles over
// much valid code in bodies, which an outline does not need, so an error there
// goes unnoticed unless it unbalances the brackets.
func prepareSwift(e *editor) {
	pairs := e.closingBrackets()
	opensType := false // the next brace
	for i := 0; i < len(e.tokens); i++ {
		t, next := e.tokens[i], e.word(i+1)
		switch word := e.word(i); word {
		case "class", "struct", "enum", "extension", "protocol":
			opensType = t.Kind == lex.Keyword && next != ":" && e.word(i-1) != "import"
		case "actor":
			opensType = opensType || next != "" && e.tokens[i+1].Kind == lex.Identifier
		case "func", "var", "let", "subscript", "init", "deinit":
			opensType = false
		case "{":
			if !opensType && pairs[i] > 0 && !swiftObserves(e, i) {
				e.hide(i+1, pairs[i]-1)
				i = pairs[i]
			}
			opensType = false
		case "#":
			i = swiftDirective(e, i, pairs)
		case "@":
			if e.word(i+2) == "(" && e.tokens[i+2].Start == e.tokens[i+1].End && pairs[i+2] > 0 {
				e.hide(i+2, pairs[i+2])
				i = pairs[i+2]
			}
		case "throws", "nonisolated":
			if next == "(" && pairs[i+1] > 0 {
				e.hide(i+1, pairs[i+1])
			}
		case ",":
			if after := e.word(e.nextCode(i)); after == ")" || after == ">" || after == "{" {
				e.hide(i, i)
			}
		case "~":
			if before := e.word(i - 1); before == ":" || before == "," || before == "&" {
				e.hide(i, i)
			}
		case "sending", "consuming", "borrowing", "isolated", "__consuming", "__owned", "__shared", "_const", "each", "repeat":
			if next != "" && t.End < e.tokens[i+1].Start && next != "{" && next != "=" && e.word(i+2) != ":" && !swiftIsName(e, i) {
				e.hide(i, i)
			}
		default:
			swiftPlainName(e, i)
		}
	}
}

// swiftPlainName makes a name that the grammar accepts of a quoted phrase, and
// of the number in "InlineArray<3, Int>".
func swiftPlainName(e *editor, i int) {
	t := e.tokens[i]
	isQuoted := t.Kind == lex.Identifier && e.text[t.Start] == '`' && endOfWord(e.text, int(t.Start)+1) != int(t.End)-1
	if isQuoted || t.Kind == lex.Number && e.word(i-1) == "<" && e.tokens[i-1].End == t.Start {
		e.put(int(t.Start), swiftSpelling(t.Text(e.text)))
	}
}

// swiftObserves reports whether a brace opens a stored property's observers.
func swiftObserves(e *editor, brace int) bool {
	first := e.word(e.nextCode(brace))
	return first == "willSet" || first == "didSet"
}

// swiftIsName reports whether token i is a name, though it reads as a modifier.
func swiftIsName(e *editor, i int) bool {
	switch e.word(i - 1) {
	case "case", "var", "let", "func", ".", ",":
		return true
	}
	return false
}

// swiftDirective hides the "#if" or the like at token i, so that every branch
// is read, and makes a macro a plain call. It returns the last token hidden.
func swiftDirective(e *editor, i int, pairs []int) int {
	switch e.word(i + 1) {
	case "if", "elseif", "else", "endif", "warning", "error", "sourceLocation":
		last := i + 1
		for last+1 < len(e.tokens) && !strings.Contains(e.text[e.tokens[last].End:e.tokens[last+1].Start], "\n") {
			last = max(last+1, pairs[last+1])
		}
		e.hide(i, last)
		return last
	default:
		e.put(int(e.tokens[i].Start), "_")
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
