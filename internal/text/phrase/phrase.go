// Package phrase words the small things that every kind of output needs.
package phrase

import (
	"fmt"
	"strconv"
)

// Number writes a count with separators between the thousands.
func Number(n int) string {
	digits := strconv.Itoa(n)
	for i := len(digits) - 3; i > 0 && digits[i-1] != '-'; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}

// Count writes a number and its noun, which is plural unless the number is 1.
func Count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Lines writes a range of lines as "3-9", or a single line as "3".
func Lines(first, last int) string {
	if last <= first {
		return strconv.Itoa(first)
	}
	return fmt.Sprintf("%d-%d", first, last)
}

// Clip shortens text to at most a number of characters, the last an ellipsis.
// Clip before escaping, or an escape may be cut in two.
func Clip(text string, most int) string {
	var count, cut int
	for i := range text {
		count++
		if count == most {
			cut = i
		} else if count > most {
			return text[:cut] + "…"
		}
	}
	return text
}
