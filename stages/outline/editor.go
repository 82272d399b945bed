package outline

import (
	"slices"
	"strings"

	"irisd/internal/text/lex"
)

// An editor changes what the parser sees of a file, such as a macro that its
// grammar cannot follow. Nothing moves, so every offset still holds for the
// real text, from which signatures and comments are taken.
//
// Its methods take the indices of tokens, except put and blank, which take
// byte offsets. Reading always gives the real text, whatever has been edited.
type editor struct {
	text   string
	tokens []lex.Token
	edited []byte // nil until the first edit
}

// word returns the text of token i, or "" if there is none.
func (e *editor) word(i int) string {
	if i < 0 || i >= len(e.tokens) {
		return ""
	}
	return e.tokens[i].Text(e.text)
}

// is reports whether token i is one of the words.
func (e *editor) is(i int, words ...string) bool { return slices.Contains(words, e.word(i)) }

// isKind reports whether token i exists and is of the given kind.
func (e *editor) isKind(i int, kind lex.Kind) bool {
	return i >= 0 && i < len(e.tokens) && e.tokens[i].Kind == kind
}

func (e *editor) start(i int) int { return int(e.tokens[i].Start) }

func (e *editor) end(i int) int { return int(e.tokens[i].End) }

// gap returns the text between token i and the one before it.
func (e *editor) gap(i int) string {
	if i <= 0 || i >= len(e.tokens) {
		return ""
	}
	return e.text[e.end(i-1):e.start(i)]
}

func (e *editor) beginsLine(i int) bool { return i == 0 || strings.Contains(e.gap(i), "\n") }

// nextCode returns the first token after i that is not a comment.
func (e *editor) nextCode(i int) int {
	for e.isKind(i+1, lex.Comment) {
		i++
	}
	return i + 1
}

// put writes over the bytes at an offset.
func (e *editor) put(at int, text string) {
	if e.edited == nil {
		e.edited = []byte(e.text)
	}
	copy(e.edited[at:], text)
}

// blank turns the bytes from start up to end into spaces, but keeps line ends.
func (e *editor) blank(start, end int) {
	for i := start; i < end; i++ {
		if e.text[i] != '\n' {
			e.put(i, " ")
		}
	}
}

// write puts text at the start of token i, if there is such a token.
func (e *editor) write(i int, text string) {
	if e.word(i) != "" {
		e.put(e.start(i), text)
	}
}

// hide blanks the tokens from first to last, and all that is between them.
func (e *editor) hide(first, last int) {
	last = min(last, len(e.tokens)-1)
	if first <= last {
		e.blank(e.start(first), e.end(last))
	}
}

func (e *editor) result() string {
	if e.edited == nil {
		return e.text
	}
	return string(e.edited)
}
