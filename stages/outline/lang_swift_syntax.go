package outline

import (
	"strings"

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
		return endOfQuotedName(src, at), lex.Identifier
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
