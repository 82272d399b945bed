package wording

import (
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/words"
)

const maxAcronym = 5 // letters

// readsBadly reports whether a name is better left as it is spelt: a word of it
// would be lost, as in "FixImports", or is an unknown abbreviation.
func (s *source) readsBadly(m *member) bool {
	p := s.split(m.Name)
	if len(p) < 2 || len(m.Name) > maxWordLength || strings.ContainsAny(m.Name, " \t") {
		return false
	}
	return len(m.object) < len(p) && (len(m.object) == 1 || m.Kind != record.Type) ||
		slices.ContainsFunc(m.object, func(w *word) bool {
			return w.role == vague && !strings.ContainsFunc(strings.ToLower(w.text), isVowel) && !hasInnerCapital(w.text)
		})
}

// respell gives a topic's words the capitals that the file's comments use, so
// that "oidc" is OIDC where they say so.
func (s *source) respell(t topic) topic {
	label := strings.Fields(t.label)
	prose := strings.Fields(t.prose)
	for i, word := range label {
		lower, upper := strings.ToLower(word), strings.ToUpper(word)
		if len(word) > maxAcronym || word == upper || dictionary()[lower] != (entry{}) || words.IsFiller(lower) {
			continue
		}
		if votes := s.mentions(upper); votes > 0 && votes > s.mentions(lower) {
			label[i] = upper
			if at := slices.Index(prose, lower); at >= 0 && !hasPrefix(t.prose, "the ") {
				prose[at] = upper
			}
		}
	}
	return topic{strings.Join(label, " "), strings.Join(prose, " ")}
}

// mentions counts the comments, the file's own included, that use a word in mid-sentence.
func (s *source) mentions(word string) int {
	count := 0
	has := func(text string) {
		if strings.Contains(text, word) && (strings.Contains(text, " "+word+" ") || strings.Contains(text, " "+word+".") || strings.Contains(text, " ("+word+")")) {
			count++
		}
	}
	has(s.Doc)
	for i := range s.Decls {
		has(s.Decls[i].Summary)
	}
	return count
}
