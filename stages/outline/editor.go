package outline

import "irisd/internal/text/lex"

// An editor changes what the parser sees of a file, such as a macro that its
// grammar cannot follow. Nothing moves, so every offset still holds for the
// real text, from which signatures and comments are taken.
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

// blank turns the bytes from start up to end into spaces, line ends aside.
func (e *editor) blank(start, end int) {
	for i := start; i < end; i++ {
		if e.text[i] != '\n' {
			e.put(i, " ")
		}
	}
}

// put writes over the bytes at an offset.
func (e *editor) put(at int, text string) {
	if e.edited == nil {
		e.edited = []byte(e.text)
	}
	copy(e.edited[at:], text)
}

func (e *editor) result() string {
	if e.edited == nil {
		return e.text
	}
	return string(e.edited)
}
