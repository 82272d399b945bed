// Package words finds the English words in identifiers and comments.
//
// It works by spelling alone and has no dictionary, so it cannot split
// "readline", and a stem is a key to compare by, not a word to print.
package words

import (
	"iter"
	"slices"
	"unicode"
	"unicode/utf8"
)

// Split returns the words of an identifier in their original case:
// "parseHTTPHeader_v2" has parse, HTTP, Header and v2. Digits stay with the
// word before them, and so does the s of a plural acronym, as in "URLs".
// Anything but a letter or a digit separates words, so prose splits too.
func Split(identifier string) []string {
	return slices.Collect(All(identifier))
}

// All yields the words that Split returns, without allocating.
func All(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start := 0; start < len(text); {
			first, size := classAt(text, start)
			if first == separator {
				start += size
				continue
			}
			end := wordEnd(text, start+size, first)
			if !yield(text[start:end]) {
				return
			}
			start = end
		}
	}
}

// wordEnd returns where a word ends, given its class just before text[at].
func wordEnd(text string, at int, previous class) int {
	for at < len(text) {
		current, size := classAt(text, at)
		if current == separator || current == upper && (previous == lower || opensWord(text, at+size)) {
			break
		}
		at += size
		if current != digit {
			previous = current
		}
	}
	return at
}

// opensWord reports whether the capital before text[at] starts a new word
// rather than ending an acronym such as "IDs" or "IPv6".
func opensWord(text string, at int) bool {
	next, size := classAt(text, at)
	if next != lower {
		return false
	}
	after, _ := classAt(text, at+size)
	plural := text[at] == 's' && after != lower && !endsIsOrAs(text, at)
	version := text[at] == 'v' && after == digit
	return !plural && !version
}

// endsIsOrAs reports whether the s at text[at] ends "Is" or "As" in mid-name.
func endsIsOrAs(text string, at int) bool {
	after, _ := classAt(text, at+1)
	return after == upper && (text[at-1] == 'I' || text[at-1] == 'A')
}

type class uint8

const (
	separator class = iota
	lower           // letters without case too
	upper
	digit
)

// classAt returns the class and the size of the character at text[at].
func classAt(text string, at int) (class, int) {
	if at >= len(text) {
		return separator, 0
	}
	switch c := text[at]; {
	case 'a' <= c && c <= 'z':
		return lower, 1
	case 'A' <= c && c <= 'Z':
		return upper, 1
	case '0' <= c && c <= '9':
		return digit, 1
	case c < utf8.RuneSelf:
		return separator, 1
	}
	switch r, size := utf8.DecodeRuneInString(text[at:]); {
	case unicode.IsUpper(r):
		return upper, size
	case unicode.IsLetter(r) || unicode.IsMark(r):
		return lower, size
	default:
		return separator, size
	}
}
