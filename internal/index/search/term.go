package search

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"irisd/internal/text/lex"
	"irisd/internal/text/words"
)

// A term is the hash of a stem. Among a million terms, a given one collides
// with another once in 70,000 times. That only adds files to its matches.
type term uint64

const termBits = 36

// unreadable marks a file whose stored text is lost, and so may contain any word.
const unreadable term = 0

// termOf returns the term of a word or a whole identifier. It ignores case,
// underscores and the ending, so parcel_weights and ParcelWeight are one.
func termOf(word string) term {
	// An ASCII word is folded here, as stemOf would fold it, but without allocating.
	folded := make([]byte, 0, 64)
	for _, b := range []byte(word) {
		if b >= utf8.RuneSelf {
			return hashStem(stemOf(word))
		}
		if 'A' <= b && b <= 'Z' {
			b += 'a' - 'A'
		}
		if b != '_' {
			folded = append(folded, b)
		}
	}
	return hashStem(words.Stem(string(folded)))
}

func stemOf(word string) string {
	if strings.ContainsFunc(word, func(r rune) bool { return r >= 0x80 }) {
		word = strings.ToUpper(word) // some letters have two lower cases
	}
	return words.Stem(strings.ReplaceAll(word, "_", ""))
}

// hashStem is FNV-1a, and then a multiplication that carries the last letters
// into the high bits.
func hashStem(stem string) term {
	h := uint64(14695981039346656037)
	for i := range len(stem) {
		h = (h ^ uint64(stem[i])) * 1099511628211
	}
	return term((h ^ h>>32) * 0x9e3779b97f4a7c15 >> (64 - termBits))
}

// appendTerms appends the term of a whole run, and then those of its words.
func appendTerms(terms []term, run string) []term {
	first := len(terms)
	terms = append(terms, termOf(run))
	if '0' <= run[0] && run[0] <= '9' {
		return terms
	}
	add := func(word string) {
		if t := termOf(word); !slices.Contains(terms[first:], t) {
			terms = append(terms, t)
		}
	}
	for word := range words.All(run) {
		if len(word) > 1 && len(word) < len(run) {
			add(word)
		}
		if letters, ok := withoutNumber(word); ok {
			add(letters)
		}
		if len(terms)-first > maxWords {
			break
		}
	}
	return terms
}

// withoutNumber returns the letters of a word such as sqlite3 or OAuth2, since people ask
// for it without its number. Fewer than three letters, as in v2 or r14, say nothing alone.
func withoutNumber(word string) (letters string, ok bool) {
	letters = strings.TrimRightFunc(word, unicode.IsDigit)
	endsInNumber := len(letters) < len(word)
	if !endsInNumber || len(letters) < 3 {
		return "", false
	}
	if strings.ContainsFunc(letters, unicode.IsDigit) {
		return "", false // With digits inside it too, it is more likely a hash than a word.
	}
	return letters, true
}

// maxWords bounds the words taken from one run. One with more is encoded data.
const maxWords = 16

// wordBytes has 1 for each word byte, and 0 for the others.
var wordBytes = func() (table [256]uint8) {
	for c := range table {
		if lex.IsWordByte(byte(c)) {
			table[c] = 1
		}
	}
	return table
}()

// runs yields each run of word bytes in text.
func runs(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for at := 0; at < len(text); at++ {
			start := at
			for at < len(text) && wordBytes[text[at]] == 1 {
				at++
			}
			if at > start && !yield(text[start:at]) {
				return
			}
		}
	}
}
