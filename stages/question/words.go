package question

import (
	"strings"
	"unicode"
)

// Words splits text at all but letters, digits and underscores. It is by words
// that a value in a view is matched with the lines that it was taken from.
func Words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
