package terminal

import (
	"strings"

	"github.com/rivo/uniseg"
)

// Width returns the number of columns that text takes once it is made Safe.
// East Asian characters and emoji take two, and combining marks none.
func Width(text string) int {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return len(text)
	}
	return uniseg.StringWidth(Safe(text))
}

// Head returns the longest start of text that fits the width. It never parts a
// character from its marks.
func Head(text string, width int) string {
	rest := text
	state := -1
	for rest != "" {
		character, after, _, next := uniseg.FirstGraphemeClusterInString(rest, state)
		width -= Width(character)
		if width < 0 {
			break
		}
		rest = after
		state = next
	}
	return text[:len(text)-len(rest)]
}

// Tail is like Head, for the end of text.
func Tail(text string, width int) string {
	excess := Width(text) - width
	state := -1
	for excess > 0 && text != "" {
		var character string
		character, text, _, state = uniseg.FirstGraphemeClusterInString(text, state)
		excess -= Width(character)
	}
	return text
}
