package words

import "strings"

// minStem is the fewest letters that taking off an ending may leave.
const minStem = 3

// Stem returns a lower-case key that the common forms of a word share: parse,
// parses, parsed, parsing and Parser all give "pars".
func Stem(word string) string {
	word = singular(strings.ToLower(word))
	if base, ok := strings.CutSuffix(word, "ied"); ok && len(base) >= minStem {
		return base + "y"
	}
	if base := withoutEnding(word, "ing", "ed", "er"); len(base) < len(word) && strings.ContainsAny(base, "aeiouy") {
		word = base
	}
	// Of these endings the first letter stays: connect, iterat, compress.
	if base := withoutEnding(word, "tion", "sion", "tor", "sor"); len(base) < len(word) {
		word = word[:len(base)+1]
	}
	// Some forms have a final e or a doubled letter and others lack it: parse, scanned.
	if n := len(word); n > minStem && (word[n-1] == 'e' || word[n-1] == word[n-2] && isLetter(word[n-1]) && word[n-1] != 's') {
		return word[:n-1]
	}
	return word
}

// withoutEnding takes off the ending that a word has, if that leaves enough of it.
func withoutEnding(word string, endings ...string) string {
	for _, ending := range endings {
		// The last letter rules out most words, at far less cost than comparing strings.
		if n := len(word) - len(ending); n >= minStem && word[len(word)-1] == ending[len(ending)-1] && word[n:] == ending {
			return word[:n]
		}
	}
	return word
}

func singular(word string) string {
	n := len(word)
	switch {
	case n <= 2 || word[n-1] != 's' || strings.IndexByte("sui", word[n-2]) >= 0:
		return word
	case n > 4 && strings.HasSuffix(word, "ies"):
		return word[:n-3] + "y"
	case n > minStem || word == "ids":
		return word[:n-1]
	default:
		return word
	}
}

func isLetter(c byte) bool { return 'a' <= c && c <= 'z' }
