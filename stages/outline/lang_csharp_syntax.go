package outline

import (
	"strings"

	"irisd/internal/text/lex"
)

// csharpToken matches directives, and verbatim and raw strings. Their holes
// stay part of the string.
func csharpToken(src string, at int, before []lex.Token) (int, lex.Kind) {
	if src[at] == '#' {
		return csharpDirective(src, at, before)
	}
	const longestPrefix = 8
	head := src[at:min(len(src), at+longestPrefix)]
	prefix := head[:len(head)-len(strings.TrimLeft(head, "$@"))]
	start := at + len(prefix)
	quotes := src[start : len(src)-len(strings.TrimLeft(src[start:], `"`))]
	switch {
	case quotes != "" && strings.Contains(prefix, "@"):
		return csharpVerbatimEnd(src, start+1, len(prefix) > 1), lex.String
	case len(quotes) >= 3:
		return endOfText(src, start+len(quotes), quotes), lex.String
	}
	return 0, 0
}

func csharpVerbatimEnd(src string, from int, interpolated bool) int {
	inHole := false
	for i := from; i < len(src); i++ {
		switch c := src[i]; {
		case inHole:
			inHole = c != '}'
		case c != '"' && (c != '{' || !interpolated):
		case i+1 < len(src) && src[i+1] == c:
			i++
		case c == '{':
			inHole = true
		default:
			return i + 1
		}
	}
	return len(src)
}

// csharpDirective matches a line that begins with "#". Within a declaration it
// counts as a comment, so that it stays out of the signature. Between
// declarations it counts as a keyword, so that it is not taken for their comment.
func csharpDirective(src string, at int, before []lex.Token) (int, lex.Kind) {
	end := lex.LineEnd(src, at)
	if len(before) == 0 {
		return end, lex.Keyword
	}
	last := before[len(before)-1]
	switch word := last.Text(src); {
	case !strings.Contains(src[last.End:at], "\n"):
		return 0, 0
	case word[0] == '#':
		return end, last.Kind
	case csharpEndsDeclaration(word), last.Kind == lex.Comment && !strings.HasPrefix(word, "///"):
		return end, lex.Keyword
	}
	return end, lex.Comment
}

func csharpEndsDeclaration(word string) bool { return word == ";" || word == "{" || word == "}" }
