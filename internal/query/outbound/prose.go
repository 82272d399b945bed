package outbound

// This file masks prose about a file in the light of that file. Alone, a word such as
// Sphinx or flate2 is spelt like a password. Its source tells whether it is one.

import (
	"slices"
	"strings"
	"sync"
	"unicode"

	"irisd/internal/source/secret"
)

// proseMasker returns a function that masks prose about a file. It spares the odd words
// that the file's own masking keeps, and reads the source only if it meets an odd word.
func proseMasker(path string, source func() string) func(string) string {
	kept := sync.OnceValue(func() map[string]bool { return keptWords(path, source()) })
	return func(text string) string {
		if secret.MaskTextOf(path, text) == text {
			return text
		}
		harmless := slices.DeleteFunc(runsOf(text), func(word string) bool { return !kept()[word] })
		return secret.MaskTextOf(path, text, harmless...)
	}
}

// keptWords returns the words of a source that are masked nowhere in it.
func keptWords(path, source string) map[string]bool {
	timesMasked := map[string]int{}
	for _, word := range runsOf(source) {
		timesMasked[word]++
	}
	for _, word := range runsOf(secret.MaskSource(path, source)) {
		timesMasked[word]--
	}
	kept := map[string]bool{}
	for word, times := range timesMasked {
		kept[word] = times == 0
	}
	return kept
}

// runsOf returns the runs of letters and digits in a text, in lower case.
func runsOf(text string) []string {
	isGap := func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
	return strings.FieldsFunc(strings.ToLower(text), isGap)
}
