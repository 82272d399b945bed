package outline

import (
	"slices"
	"strings"

	"irisd/internal/text/lex"
)

var sqlSyntax = lex.Syntax{
	Comments:     []lex.Delimiters{{Open: "--"}, {Open: "/*", Close: "*/"}},
	Strings:      []lex.Delimiters{{Open: `"`, Close: `"`}, {Open: "`", Close: "`", Raw: true}},
	Special:      sqlSpecial,
	SpecialBytes: "'$#;",
}

// beforeDollarQuote lists what a dollar quote may follow. Elsewhere, "$$" is a
// delimiter that MySQL has been told to use.
var beforeDollarQuote = strings.Fields("as do is select execute plpgsql ( , = := ||")

func sqlSpecial(src string, at int, before []lex.Token) (int, lex.Kind) {
	previous := ""
	if len(before) > 0 {
		previous = strings.ToLower(before[len(before)-1].Text(src))
	}
	switch src[at] {
	case '\'':
		return endOfSQLString(src, at), lex.String
	case '#':
		if !lex.IsWordByte(lex.ByteAt(src, at+1)) && lex.ByteAt(src, at+1) != '>' { // not a temporary table or an operator
			return hashComment(src, at, before)
		}
	case ';':
		if previous == "stdin" { // The rows of a COPY follow.
			return endOfText(src, at, "\n\\."), lex.String
		}
	case '$':
		end := endOfWord(src, at+1)
		if lex.ByteAt(src, end) == '$' && slices.Contains(beforeDollarQuote, previous) {
			return endOfText(src, end+1, src[at:end+1]), lex.String
		}
	}
	return 0, 0
}

// endOfSQLString returns the end of the string at an offset. Dialects differ on
// whether a backslash escapes a quote, so it does unless a value could end there.
func endOfSQLString(src string, at int) int {
	for i := at + 1; i < len(src); i++ {
		switch src[i] {
		case '\'':
			return i + 1
		case '\\':
			rest := src[i+1:]
			if !hasPrefix(rest, "',", "')", "';", "'\n") && (i > at+1 || !hasPrefix(rest, "' ")) {
				i++
			}
		}
	}
	return len(src)
}
