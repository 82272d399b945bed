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

// Outer returns the first and the last of the words that Split returns. Both are "" if there is none.
func Outer(text string) (first, last string) {
	for last = range All(text) {
		if first == "" {
			first = last
		}
	}
	return first, last
}

// All yields the words that Split returns, without allocating.
func All(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start, end := nextWord(text, 0); start < end; start, end = nextWord(text, end) {
			if !yield(text[start:end]) {
				return
			}
		}
	}
}

// nextWord returns the bounds of the first word from text[at] on. They are equal if there is none.
func nextWord(text string, at int) (start, end int) {
	start = at
	previous := separator // the class of the word's last letter, or of its first digit
	for at < len(text) {
		current, size := asciiClasses[text[at]], 1
		if current == notASCII {
			current, size = classAt(text, at)
		}
		switch {
		case current == lower:
			previous = lower
			for at+size < len(text) && isLetter(text[at+size]) {
				size++
			}
		case previous == separator:
			previous = current
			if current == separator {
				start = at + size
			}
		case current == separator, current == upper && (previous == lower || opensWord(text, at+size)):
			return start, at
		case current == upper:
			previous = upper
		}
		at += size
	}
	return start, at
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
	notASCII
)

// asciiClasses spares most bytes a call of classAt.
var asciiClasses = func() (classes [256]class) {
	for c := range classes {
		classes[c] = notASCII
		if c < utf8.RuneSelf {
			classes[c], _ = classAt(string(rune(c)), 0)
		}
	}
	return classes
}()

// classAt returns the class and the size of the character at text[at].
func classAt(text string, at int) (class, int) {
	if at >= len(text) {
		return separator, 0
	}
	switch c := text[at]; {
	case isLetter(c):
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
