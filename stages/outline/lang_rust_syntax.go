package outline

import (
	"strings"
	"unicode/utf8"

	"irisd/internal/text/lex"
)

var rustSyntax = lex.Syntax{
	Keywords: `as async await break const continue crate dyn else enum extern false fn for if impl in let loop match mod
		move mut pub ref return static struct trait true type unsafe use where while`,
	Comments: []lex.Delimiters{{Open: "//"}, {Open: "/*", Close: "*/", Nests: true}},
	Strings: []lex.Delimiters{
		{Open: `"`, Close: `"`, Multiline: true}, {Open: `b"`, Close: `"`, Multiline: true}, {Open: `c"`, Close: `"`, Multiline: true},
		{Open: "'", Close: "'"}, {Open: "b'", Close: "'"},
	},
	Special:      rustToken,
	SpecialBytes: "'rbc#",
}

// rustToken matches a shebang, a lifetime, a raw string or a raw identifier.
func rustToken(src string, at int, _ []lex.Token) (int, lex.Kind) {
	switch src[at] {
	case '#':
		if at == 0 && strings.HasPrefix(src, "#!/") {
			return lex.LineEnd(src, 0), lex.Comment
		}
		return 0, 0
	case '\'':
		_, size := utf8.DecodeRuneInString(src[at+1:])
		if end := endOfWord(src, at+1); end > at+1 && !strings.HasPrefix(src[at+1+size:], "'") {
			return end, lex.Keyword
		}
		return 0, 0
	case 'b', 'c':
		at++
	}
	rest, isRaw := strings.CutPrefix(src[at:], "r")
	if !isRaw {
		return 0, 0
	}
	hashes := len(rest) - len(strings.TrimLeft(rest, "#"))
	if strings.HasPrefix(rest[hashes:], `"`) {
		return endOfText(src, at+hashes+2, `"`+rest[:hashes]), lex.String
	}
	if hashes == 1 {
		return endOfWord(src, at+2), lex.Identifier
	}
	return 0, 0
}
