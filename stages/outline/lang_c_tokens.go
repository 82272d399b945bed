package outline

import (
	"strings"

	"irisd/internal/text/lex"
)

// cLookahead bounds, in tokens, each search that may fail, which keeps reading
// linear.
const cLookahead = 500

// A cReader reads C or C++ whose tokens have no comments or directives.
type cReader struct {
	*editor
	closers []int // from closingBracketsByShape
}

// closer returns the bracket that closes token i, or else i.
func (c *cReader) closer(i int) int {
	if i >= len(c.closers) {
		return i
	}
	return max(i, c.closers[i])
}

// next returns the token after i, passing over whatever i opens: a bracket, or
// the arguments of a template.
func (c *cReader) next(i int) int {
	if c.word(i) != "<" || !c.isWord(i-1) {
		return c.closer(i) + 1
	}
	depth := 1
	for j := i + 1; j < i+cLookahead && !c.is(j, ";", "}", ")", ""); j = c.closer(j) + 1 {
		switch c.word(j) {
		case "<", "<-":
			// With a space on both sides, it is a comparison and opens nothing.
			if c.isWord(j-1) && (c.gap(j) == "" || c.gap(j+1) == "" || c.word(j-1) == "template") {
				depth++
			}
		case ">":
			depth--
		case ">>":
			depth -= 2
		}
		if depth <= 0 {
			return j + 1
		}
	}
	return i + 1
}

// find returns the first token from i on that is one of the words and is outside
// brackets. It returns to if there is none before that.
func (c *cReader) find(i, to int, words ...string) int {
	for i < to && !c.is(i, words...) {
		i = c.next(i)
	}
	return min(i, to)
}

func (c *cReader) isWord(i int) bool { return c.isKind(i, lex.Identifier) || c.isKind(i, lex.Keyword) }

func (c *cReader) isLiteral(i int) bool { return c.isKind(i, lex.Number) || c.isKind(i, lex.String) }

// isName reports whether token i could be what a declaration declares.
func (c *cReader) isName(i int) bool {
	return c.isKind(i, lex.Identifier) && !c.isAttribute(i) && !c.isSpecifier(i)
}

// isSpecifier reports whether token i qualifies a declaration and is no type.
func (c *cReader) isSpecifier(i int) bool {
	switch strings.Trim(c.word(i), "_") {
	case "const", "volatile", "static", "extern", "inline", "forceinline", "extension", "restrict", "typedef", "constexpr":
		return !strings.HasSuffix(c.word(i), "_") || c.word(i)[0] == '_'
	}
	return c.is(i, "struct", "union", "enum") ||
		c.is(i, "class", "typename", "template", "explicit", "export", "virtual", "friend", "mutable") && c.tokens[i].Kind == lex.Keyword
}

// isAttribute reports whether token i is a word of the compiler's whose
// brackets hold no parameters.
func (c *cReader) isAttribute(i int) bool {
	switch strings.Trim(c.word(i), "_") {
	case "attribute", "declspec", "asm", "Pragma", "pragma":
		return c.word(i+1) == "(" && (c.word(i)[0] == '_' || c.word(i) == "asm")
	case "alignas", "Alignas", "noexcept", "throw":
		return true
	}
	return false
}

// isMacro guesses from the capitals of token i, as in EXPORT and PyAPI_FUNC.
func (c *cReader) isMacro(i int) bool {
	word := c.word(i)
	tail := word[strings.LastIndexByte(word, '_')+1:]
	inCapitals := func(s string) bool { return strings.ToUpper(s) == s && strings.ToLower(s) != s }
	return c.isName(i) && (len(word) > 1 && inCapitals(word) || len(tail) > 3 && inCapitals(tail))
}

// show puts tokens back.
func (c *cReader) show(tokens ...int) {
	for _, i := range tokens {
		c.write(i, c.word(i))
	}
}

// finish puts text at the last byte of token i.
func (c *cReader) finish(i int, text string) { c.put(c.end(i)-1, text) }
