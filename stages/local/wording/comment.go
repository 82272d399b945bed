package wording

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/lazy"
	"irisd/internal/text/words"
	"irisd/stages/outline"
)

// A comment is a declaration's comment as one sentence. If neither flag is set, the
// text is a noun phrase, as in "A pipe."
type comment struct {
	text string
	does bool // the text says what the declaration does, as in "creates a pipe."
	full bool // the text has a subject of its own, as in "Pipe is a pair of ends."
}

// commentOf reads a member's comment. The text is empty if the comment does not
// describe the member, but remarks on it or heads a section.
func (s *source) commentOf(m *member) comment {
	if m.Summary == "" {
		return comment{}
	}
	read := &s.readings[m.index]
	if read.comment == nil {
		read.comment = new(s.findComment(m))
	}
	return *read.comment
}

func (s *source) findComment(m *member) comment {
	text := tidy(m.Summary)
	isCutOff := strings.HasSuffix(text, "…") || strings.Contains(text, "](")
	mayBeTitle := m.Kind == record.Type && text != "" && (countWords(text) < 3 || hasPrefix(strings.ToLower(text), "note"))
	if !isCutOff && !mayBeTitle {
		return s.readComment(m, text)
	}
	// The comment of a type may open with its name or a note, and describe it in the next paragraph.
	for _, paragraph := range take(strings.Split(outline.CommentText(m.Decl), "\n"), either(mayBeTitle, 2, 1)) {
		if c := s.readComment(m, firstSentence(tidy(paragraph))); c.text != "" {
			return c
		}
	}
	return comment{}
}

// helperOpening matches the words before a function's verb in "A convenience method that adds".
var helperOpening = lazy.Regexp(`^(An? )?(?i:(convenience|helper|utility|factory) )?(?i:method|function|helper) (to|that|which) `)

func (s *source) readComment(m *member, text string) comment {
	isRemark := m.Docstring == "" && hasPrefix(strings.ToLower(text), remarks...) || hasPrefix(text, "Don't ", "Do not ")
	isLicence := hasPrefix(text, "Copyright ", "Licensed ") || hasSuffix(strings.TrimSuffix(text, "."), " License", " Licence") && countWords(text) < 6
	if isLicence || m.Name == "" || text == "" || isRemark {
		return comment{}
	}
	for _, separator := range [...]string{" - ", ": ", " -- "} {
		text = strings.TrimPrefix(text, m.Name+separator)
	}
	text = asSentence(text, goodLength)
	if countWords(text) < 3 || isFormality(text) || strings.Contains(text, ": ") && countWords(text) < 6 {
		return comment{}
	}
	if first, rest, _ := strings.Cut(text, " "); strings.HasSuffix(first, "::"+m.Name) {
		text = m.Name + " " + rest
	}
	if m.Kind == record.Function && !strings.HasPrefix(text, m.Name) {
		text = helperOpening().ReplaceAllString(text, "")
	}
	if rest, ok := strings.CutPrefix(text, "This "); ok {
		kind, said, more := strings.Cut(rest, " ")
		if more && listed("function method class interface trait struct type component hook macro list enum job controller writer reader module", kind) {
			text = m.Name + " " + said
		}
	}
	if c, ok := s.readNamed(m, text); ok {
		return c
	}
	return readUnnamed(m, text)
}

// readNamed reads a sentence that opens with the member's name. It reports whether the text is one.
func (s *source) readNamed(m *member, text string) (comment, bool) {
	first, rest, _ := strings.Cut(text, " ")
	second, after, _ := strings.Cut(rest, " ")
	if strings.EqualFold(first, m.Name) && strings.HasSuffix(second, "ly") && predicate(after, false) == after {
		return comment{text: either(m.Kind == record.Type, rest, after), does: true}, true
	}
	if listed("A An The", first) && second == m.Name {
		return comment{text: text, full: true}, true
	}
	if first != m.Name {
		return comment{}, false
	}
	// In "Close the file", the name is the verb and no subject.
	if !s.Traits().DocsOpenWithName && predicate(text, true) != "" && predicate(rest, false) == "" {
		return comment{}, false
	}
	if m.Kind == record.Function && isPlural(second) && second != "does" {
		return comment{text: rest, does: true}, true
	}
	hasPluralSubject := s.Traits().DocsOpenWithName && m.Kind == record.Type && isPlural(m.Name) && !words.IsFiller(second)
	return comment{text: text, full: true}, isPlural(second) || listed("is has can will", second) || hasPluralSubject
}

// readUnnamed reads a sentence that does not open with the member's name.
func readUnnamed(m *member, text string) comment {
	// A plain comment above a value, or above one of many functions, may be a remark or a heading.
	isDoc := m.Docstring != "" || hasPrefix(m.Leading, "/**", "///") || m.Kind == record.Type && m.Leading != ""
	if m.isValue() && !isDoc {
		return comment{}
	}
	if does := predicate(text, m.Kind == record.Function); does != "" {
		return comment{text: does, does: true}
	}
	namesThing := m.Kind != record.Function && countWords(text) > 3 || startsUpper(text) && isAboutThing(text)
	switch {
	case !isDoc:
	case m.Kind == record.Type && hasPrefix(text, "The ", "A ", "An ") && hasVerb(text):
		return comment{text: text, full: true}
	case hasPrefix(text, "Used to ", "Used for ", "Used by ", "Called ", "Invoked "):
		return comment{text: m.Name + " is " + inSentence(text), full: true}
	case namesThing && !isClause(text):
		return comment{text: capitalise(text)}
	case m.Kind == record.Type && (hasPrefix(text, "The ", "This ", "A ", "An ") || strings.Contains(text, m.Name)):
		return comment{text: text, full: true}
	}
	return comment{}
}

// isClause reports whether text is likely a statement, and not a noun phrase.
func isClause(text string) bool {
	opening := strings.SplitN(text, " ", 7)
	if listed("To This These It If When Given For In We You Used Called Like Same", opening[0]) {
		return true
	}
	end := slices.IndexFunc(opening, func(word string) bool { return listed("that which when where whose", word) })
	if end >= 0 {
		opening = opening[:end]
	}
	return slices.ContainsFunc(opening, func(word string) bool { return listed("is are was should must will can has have", word) })
}

// isAboutThing reports whether a sentence plainly opens with a noun phrase.
func isAboutThing(text string) bool {
	opening := strings.SplitN(text, " ", 5)
	return listed("A An The", opening[0]) || slices.ContainsFunc(opening[1:len(opening)-1], func(word string) bool { return listed("for of that which", word) })
}

// hasVerb reports whether one of the first words is plainly a sentence's verb.
func hasVerb(text string) bool {
	opening := strings.SplitN(text, " ", 7)
	for i := 2; i+1 < len(opening) && !listed("that which", opening[i-1]); i++ {
		objectFollows := determiners[opening[i+1]] && opening[i+1] != "that"
		if listed("is provides represents contains allows", opening[i]) || objectFollows && verbOfThirdPerson(opening[i]) != nil {
			return true
		}
	}
	return false
}

// withName returns a sentence that names a type or a value, where its grammar allows.
func (c comment) withName(m *member) string {
	first, rest, _ := strings.Cut(c.text, " ")
	isParticiple := hasSuffix(first, "ed") && isJoint(firstWord(rest))
	switch {
	case c.does:
		return m.Name + " " + c.text
	case c.text == "", c.full, m.Kind != record.Type:
		return c.text
	case listed("A An The", first), isParticiple:
		return m.Name + " is " + strings.ToLower(first) + " " + rest
	case !strings.Contains(c.text, m.Name):
		return m.Name + ": " + inSentence(c.text)
	}
	return c.text
}

// withoutName returns the comment without the member's name, where its grammar allows.
func (c comment) withoutName(m *member) string {
	if c.full {
		_, said, _ := strings.Cut(c.text, m.Name+" ")
		return cmp.Or(withoutSubject(said), c.text)
	}
	return c.text
}

// isFormality reports whether a comment says only which interface a member serves, or points elsewhere.
func isFormality(text string) bool {
	_, implemented, implements := strings.Cut(strings.ToLower(text), "implements ")
	switch length := countWords(text); {
	case implements && countWords(implemented) <= 3:
		return true
	case length < 5 && (hasPrefix(text, "Class ") || hasSuffix(text, "as follows.", " implementation.")):
		return true
	case length < 12 && strings.Contains(text, " should be "):
		return true
	}
	return strings.Contains(text, " the following ") || hasPrefix(text, "Initializes a new instance", "Created by ")
}
