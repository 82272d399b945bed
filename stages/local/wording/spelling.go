package wording

// This file spells names as the words of a sentence.

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"irisd/internal/text/words"
)

// maxNameWords is how many words of one name are read.
const maxNameWords = 12

// maxAcronym is the most letters in an acronym that the tables lack.
const maxAcronym = 5

// spell returns the words of a name as they stand in a sentence: "parseHTTPReqAsync"
// gives parse, HTTP and request.
func (s *source) spell(name string) []string {
	if !strings.ContainsFunc(name, unicode.IsLower) {
		name = strings.ToLower(name) // In MAX_SIZE the capitals mark no acronym.
	}
	spelt := make([]string, 0, 4)
	for piece := range words.All(name) {
		if last := len(spelt) - 1; last >= 0 && isOneWord(spelt[last], piece, name) {
			piece = capitalise(spelt[last]) + piece
			spelt = spelt[:last]
		}
		spelt = append(spelt, s.spellWord(piece))
		if len(spelt) == maxNameWords {
			break
		}
	}
	if len(spelt) > 1 && (spelt[0] == "i" || spelt[0] == "m") { // the marks of an interface and of a member
		spelt = spelt[1:]
	}
	if len(spelt) > 1 && listed("async impl", spelt[len(spelt)-1]) {
		spelt = spelt[:len(spelt)-1]
	}
	return spelt
}

// isOneWord knows the words in a name that look like two, such as GitHub and JUnit.
func isOneWord(first, second, name string) bool {
	// A lone capital belongs to the word after it, unless it marks an interface.
	if len(first) == 1 && !listed("i a m", first) && startsUpper(second) {
		return strings.Contains(name, capitalise(first)+second)
	}
	switch first {
	case "Git", "java", "o", "open", "type", "web":
		return hasInnerCapital(dictionary()[strings.ToLower(first+second)].spelling)
	}
	return false
}

func (s *source) spellWord(piece string) string {
	lower := strings.ToLower(piece)
	switch known := dictionary()[lower]; {
	case known.spelling != "":
		return known.spelling
	case hasInnerCapital(piece):
		return piece
	case known == entry{} && s.isAcronym(lower):
		return strings.ToUpper(lower)
	}
	return lower
}

// isAcronym reports whether the file's comments write a short word in capitals, as with OIDC.
func (s *source) isAcronym(lower string) bool {
	if len(lower) < 2 || len(lower) > maxAcronym {
		return false
	}
	if s.prose == nil {
		s.prose = map[string]bool{}
		s.noteAcronyms(s.Doc)
		for i := range s.Decls {
			s.noteAcronyms(s.Decls[i].Summary)
		}
	}
	return s.prose[lower] && !words.IsFiller(lower)
}

func (s *source) noteAcronyms(comment string) {
	if !strings.ContainsFunc(comment, unicode.IsLower) {
		return
	}
	isOther := func(r rune) bool { return !unicode.IsUpper(r) && !unicode.IsDigit(r) }
	for word := range strings.SplitSeq(comment, " ") {
		if word != "" && word[0] >= 'a' {
			continue
		}
		word = strings.Trim(word, ".,()")
		if len(word) > 1 && len(word) <= maxAcronym && !strings.ContainsFunc(word, isOther) {
			s.prose[strings.ToLower(word)] = !listed("NOT NOTE TODO ALL ONLY MUST GET POST PUT HEAD NULL", word)
		}
	}
}

// inWords returns a name as a phrase.
func (s *source) inWords(name string) string { return strings.Join(s.spell(name), " ") }

// sameWords reports whether two names differ only in case, separators and plurals.
func sameWords(a, b string) bool { return a != "" && nameKey(a) == nameKey(b) }

func nameKey(name string) string {
	return singular(strings.Map(func(r rune) rune {
		return either(unicode.IsLetter(r) || unicode.IsDigit(r), unicode.ToLower(r), -1)
	}, name))
}

// mentionsWords reports whether a text has all the words of a phrase, in any form.
func mentionsWords(text, phrase string) bool {
	for word := range words.All(phrase) {
		if !hasStem(text, words.Stem(word)) {
			return false
		}
	}
	return true
}

func hasStem(text, stem string) bool {
	for word := range words.All(text) {
		// Forms of a word begin alike, which spares stemming most of the text.
		if word[0]|0x20 == stem[0]|0x20 || word[0] >= utf8.RuneSelf {
			if words.Stem(word) == stem {
				return true
			}
		}
	}
	return false
}

func stemsOf(text string) []string {
	stems := make([]string, 0, countWords(text))
	for word := range words.All(text) {
		stems = append(stems, words.Stem(word))
	}
	return stems
}
