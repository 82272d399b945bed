package outline

import (
	"slices"
	"strings"

	"irisd/internal/text/lex"
)

// cLookahead bounds, in tokens, each search that may fail, which keeps reading
// linear.
const cLookahead = 500

// A cReader reads C or C++ whose tokens have no comments or directives.
type cReader struct {
	*editor
	closers []int32 // for each opening bracket, or 0 if it has none
}

func newCReader(e *editor) *cReader {
	c := &cReader{e, make([]int32, len(e.tokens))}
	var open [3][]int
	for i, t := range e.tokens {
		if kind := strings.IndexByte("([{", e.text[t.Start]); kind >= 0 {
			open[kind] = append(open[kind], i)
		} else if kind := strings.IndexByte(")]}", e.text[t.Start]); kind >= 0 && len(open[kind]) > 0 {
			last := len(open[kind]) - 1
			c.closers[open[kind][last]], open[kind] = int32(i), open[kind][:last]
		}
	}
	return c
}

// end returns the bracket that closes token i, or else i.
func (c *cReader) end(i int) int {
	if i >= len(c.closers) {
		return i
	}
	return max(i, int(c.closers[i]))
}

// next returns the token after i, passing over whatever i opens: a bracket, or
// the arguments of a template.
func (c *cReader) next(i int) int {
	if c.word(i) != "<" || !c.isWord(i-1) {
		return c.end(i) + 1
	}
	depth := 1
	for j := i + 1; j < i+cLookahead && !c.is(j, ";", "}", ")", ""); j = c.end(j) + 1 {
		switch c.word(j) {
		case "<", "<-":
			// With a space on both sides it compares.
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

// find returns the first of the words from token i on, outside brackets, or to.
func (c *cReader) find(i, to int, words ...string) int {
	for i < to && !c.is(i, words...) {
		i = c.next(i)
	}
	return min(i, to)
}

func (c *cReader) is(i int, words ...string) bool { return slices.Contains(words, c.word(i)) }

func (c *cReader) isWord(i int) bool {
	return c.word(i) != "" && (c.tokens[i].Kind == lex.Identifier || c.tokens[i].Kind == lex.Keyword)
}

func (c *cReader) isLiteral(i int) bool {
	return c.word(i) != "" && (c.tokens[i].Kind == lex.Number || c.tokens[i].Kind == lex.String)
}

// isName reports whether token i could be what a declaration declares.
func (c *cReader) isName(i int) bool {
	return c.isWord(i) && c.tokens[i].Kind == lex.Identifier && !c.isAttribute(i) && !c.isSpecifier(i)
}

// isSpecifier reports whether token i qualifies a declaration and is no type.
func (c *cReader) isSpecifier(i int) bool {
	switch strings.Trim(c.word(i), "_") {
	case "const", "volatile", "static", "extern", "inline", "forceinline", "extension", "restrict", "typedef", "constexpr":
		return !strings.HasSuffix(c.word(i), "_") || c.word(i)[0] == '_'
	}
	return c.is(i, "struct", "union", "enum") || c.is(i, "class", "typename", "template", "explicit", "virtual", "friend", "mutable") && c.tokens[i].Kind == lex.Keyword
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

// gap returns the text between token i and the one before it.
func (c *cReader) gap(i int) string {
	if i <= 0 || i >= len(c.tokens) {
		return ""
	}
	return c.text[c.tokens[i-1].End:c.tokens[i].Start]
}

// hide blanks the tokens from first to last, and all between them.
func (c *cReader) hide(first, last int) {
	if last = min(last, len(c.tokens)-1); first <= last {
		c.blank(int(c.tokens[first].Start), int(c.tokens[last].End))
	}
}

// show puts tokens back.
func (c *cReader) show(tokens ...int) {
	for _, i := range tokens {
		c.write(i, c.word(i))
	}
}

// write puts text at the start of token i, and finish at its last byte.
func (c *cReader) write(i int, text string) {
	if c.word(i) != "" {
		c.put(int(c.tokens[i].Start), text)
	}
}

func (c *cReader) finish(i int, text string) { c.put(int(c.tokens[i].End)-1, text) }
