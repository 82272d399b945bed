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
	for _, ending := range [...]string{"ing", "ed", "er"} {
		if base, ok := strings.CutSuffix(word, ending); ok && len(base) >= minStem && strings.ContainsAny(base, "aeiouy") {
			word = base
			break
		}
	}
	// Of these endings the first letter stays: connect, iterat, compress.
	for _, ending := range [...]string{"tion", "sion", "tor", "sor"} {
		if base, ok := strings.CutSuffix(word, ending); ok && len(base) >= minStem {
			word = word[:len(base)+1]
			break
		}
	}
	// Some forms have a final e or a doubled letter and others lack it: parse, scanned.
	if n := len(word); n > minStem && (word[n-1] == 'e' || word[n-1] == word[n-2] && isLetter(word[n-1]) && word[n-1] != 's') {
		return word[:n-1]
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
