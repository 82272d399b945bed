package wording

import (
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/words"
)

// A gloss is a declaration's comment, taken apart.
type gloss struct {
	// text is what the declaration does, as in "creates a pipe.", or else what
	// it is, as in "A pipe.", or else a sentence that names it.
	text       string
	does, full bool
}

// gloss reads a member's comment. The text is empty if the comment does not
// describe the member, but remarks on it or heads a section.
func (s *source) gloss(m *member) gloss {
	text := tidy(m.Summary)
	if m.Name == "" || text == "" || m.Docstring == "" && hasPrefix(strings.ToLower(text), remarks...) {
		return gloss{}
	}
	for _, separator := range [...]string{" - ", ": ", " -- "} {
		text = strings.TrimPrefix(text, m.Name+separator)
	}
	if text = whole(text); countWords(text) < 3 {
		return gloss{}
	}
	for _, this := range [...]string{"This function ", "This method ", "This class ", "This interface ", "This trait ", "This struct ", "This type ", "This component ", "This hook "} {
		if rest, ok := strings.CutPrefix(text, this); ok {
			text = m.Name + " " + rest
		}
	}
	if first, rest, _ := strings.Cut(text, " "); strings.EqualFold(first, m.Name) && m.Kind == record.Function {
		if adverb, after, _ := strings.Cut(rest, " "); strings.HasSuffix(adverb, "ly") && predicate(after, false) == after {
			return gloss{text: rest, does: true}
		}
	}
	if rest, ok := strings.CutPrefix(text, m.Name+" "); ok && (s.Language == "go" || predicate(text, true) == "" || predicate(rest, false) != "") {
		verb, _, _ := strings.Cut(rest, " ")
		if m.Kind == record.Function && isPlural(verb) && verb != "does" {
			return gloss{text: rest, does: true}
		}
		if isPlural(verb) || listed("is has can will", verb) || s.Language == "go" && m.Kind == record.Type && isPlural(m.Name) && !words.IsFiller(verb) {
			return gloss{text: text, full: true}
		}
	}
	if opening := strings.SplitN(text, " ", 3); listed("A An The", opening[0]) && opening[1] == m.Name {
		return gloss{text: text, full: true}
	}
	if m.Kind != record.Function && m.Kind != record.Type {
		return gloss{}
	}
	if does := predicate(text, m.Kind == record.Function); does != "" {
		return gloss{text: does, does: true}
	}
	if m.Docstring != "" && m.Kind == record.Type && hasPrefix(text, "The ", "A ", "An ") && hasVerb(text) {
		return gloss{text: text, full: true}
	}
	if (m.Docstring != "" || hasPrefix(m.Leading, "/**", "///")) && startsUpper(text) && !isClause(text) {
		return gloss{text: text}
	}
	return gloss{}
}

// isClause reports whether text is likely a statement, and not a noun phrase.
func isClause(text string) bool {
	opening := strings.SplitN(text, " ", 7)
	if listed("To This These It If When Given For In We You Used Called Like Same", opening[0]) {
		return true
	}
	end := slices.IndexFunc(opening, func(word string) bool { return listed("that which when where", word) })
	if end >= 0 {
		opening = opening[:end]
	}
	return slices.ContainsFunc(opening, func(word string) bool { return listed("is are was should must will can has have", word) })
}

// hasVerb reports whether one of the first words is plainly a sentence's verb.
func hasVerb(text string) bool {
	opening := strings.SplitN(text, " ", 7)
	for i := 2; i+1 < len(opening) && !listed("that which", opening[i-1]); i++ {
		if opening[i] == "is" || verbOfThirdPerson(opening[i]) != nil && listed(determiners, opening[i+1]) && opening[i+1] != "that" {
			return true
		}
	}
	return false
}

// naming returns a sentence that names the member, where its grammar allows.
func (g gloss) naming(m *member) string {
	name := either(isConstructor(m), "The constructor", m.Name)
	first, rest, _ := strings.Cut(g.text, " ")
	switch {
	case g.does && words.Stem(first) == words.Stem(strings.Trim(name, "_")):
		return capitalise(g.text) // not "parse parses"
	case g.does:
		return name + " " + g.text
	case g.full || m.Kind != record.Type:
		return g.text
	case listed("A An The", first):
		return name + " is " + strings.ToLower(first) + " " + rest
	default:
		return g.text
	}
}
