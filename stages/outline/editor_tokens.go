package outline

import (
	"strings"

	"irisd/internal/text/lex"
)

// hide blanks the tokens from first to last, if there are any.
func (e *editor) hide(first, last int) {
	if first <= last {
		e.blank(int(e.tokens[first].Start), int(e.tokens[last].End))
	}
}

// endOfWord returns the end of the run of word bytes at an offset.
func endOfWord(src string, at int) int {
	for at < len(src) && lex.IsWordByte(src[at]) {
		at++
	}
	return at
}

// endOfText returns the end of the first closer from an offset on, or of src.
func endOfText(src string, at int, closer string) int {
	if i := strings.Index(src[at:], closer); i >= 0 {
		return at + i + len(closer)
	}
	return len(src)
}

// nextCode returns the index of the first token after i that is no comment.
func (e *editor) nextCode(i int) int {
	for i++; i < len(e.tokens) && e.tokens[i].Kind == lex.Comment; {
		i++
	}
	return i
}
