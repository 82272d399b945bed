// Package terminal writes text that came from anywhere to a terminal, safely.
package terminal

import (
	"fmt"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Safe spells out whatever in text a terminal would obey instead of showing:
// control characters, line ends, changes of direction and invalid bytes.
func Safe(text string) string {
	if utf8.ValidString(text) && !strings.ContainsFunc(text, isActive) {
		return text
	}
	var b strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, `\x%02x`, text[0])
		case r == '\t':
			b.WriteByte(' ')
		case isActive(r):
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		default:
			b.WriteRune(r)
		}
		text = text[size:]
	}
	return b.String()
}

// isActive reports whether a terminal would obey a character. None below U+061C
// changes direction or ends a paragraph, which saves looking most of them up.
func isActive(r rune) bool {
	return unicode.IsControl(r) || r >= 0x61c && unicode.In(r, unicode.Bidi_Control, unicode.Zl, unicode.Zp)
}

// Quote makes text one word for a shell, for commands that a user may copy.
func Quote(text string) string {
	if strings.HasPrefix(text, "-") {
		text = "./" + text
	}
	needsQuotes := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("/._-+:@,", r)
	}
	if text != "" && !strings.ContainsFunc(text, needsQuotes) {
		return text
	}
	return "'" + strings.ReplaceAll(text, "'", `'\''`) + "'"
}
