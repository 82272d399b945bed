package wording

// This file describes blocks: a sentence for each of their main types, and others for what their functions do.

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/words"
)

// maxDescription is the length, in bytes, past which no further sentence is added.
const maxDescription = 420

func (s *source) description(g *group) string {
	if len(g.members) == 0 {
		return "Holds no declarations."
	}
	if g.isTests() {
		return s.testDescription(g)
	}
	if routes := s.routesOf(g); len(routes) > 0 {
		return "Serves " + listRoutes(routes) + "."
	}
	if text := joinSentences(s.sentencesAbout(g), maxDescription); text != "" {
		return text
	}
	return s.nameMembers(g)
}

// joinSentences joins the first sentence and those others that fit in a length.
func joinSentences(sentences []string, length int) string {
	text := ""
	for _, sentence := range sentences {
		if !strings.Contains(text, sentence) && (text == "" || len(text)+len(sentence) < length) {
			text += " " + sentence
		}
	}
	return strings.TrimSpace(text)
}

// A remark is what is said about part of a group, with that part's weight.
type remark struct {
	text   string
	weight float64
}

// sentencesAbout returns what can be said of a group's parts, the weightiest first.
func (s *source) sentencesAbout(g *group) (sentences []string) {
	types := filter(g.members, isNamedType)
	main := take(filter(types, func(m *member) bool {
		saysMuch := len(m.parts) > 0 || s.commentOf(m).text != "" || strings.Contains(m.Signature, "{") && m.weight > 0.2*g.weight
		return saysMuch && (m.weight >= 0.1*g.weight || len(m.parts) > 2)
	}), 3)
	if len(types) > 4 && totalWeight(main) < 0.6*totalWeight(types) {
		main = take(main, 1)
	}
	room := fully
	room.total /= max(1, len(main))

	var remarks []remark
	functions := filter(g.leaves, ofKind(record.Function))
	for _, t := range main {
		methods := filter(functions, func(m *member) bool { return m.isPartOf(t) })
		functions = slices.DeleteFunc(functions, func(m *member) bool { return m.isPartOf(t) })
		remarks = append(remarks, remark{s.aboutType(t, methods, room), t.weight})
	}
	// The methods of the types that are only listed would be taken for another's.
	functions = slices.DeleteFunc(functions, func(m *member) bool { return slices.ContainsFunc(types, m.isPartOf) })
	remarks = append(remarks, remark{s.aboutFunctions(functions, room), 1.5 * totalWeight(functions)})
	if others := filter(types, func(m *member) bool { return !slices.Contains(main, m) }); totalWeight(others) > 0.2*g.weight {
		remarks = append(remarks, remark{"Declares " + s.listThings(others, "types") + ".", totalWeight(others)})
	}
	isLoose := func(m *member) bool { return m.isValue() && !slices.ContainsFunc(main, m.isPartOf) }
	if values := filter(g.leaves, isLoose); totalWeight(values) > 0.4*totalWeight(g.leaves) {
		remarks = append(remarks, remark{s.aboutValues(values), totalWeight(values)})
	}
	if statements := filter(g.leaves, ofKind(record.Statement)); totalWeight(statements) > 0.35*totalWeight(g.leaves) {
		remarks = append(remarks, remark{s.aboutStatements(statements), totalWeight(statements)})
	}
	slices.SortStableFunc(remarks, func(a, b remark) int { return cmp.Compare(b.weight, a.weight) })
	for _, r := range remarks {
		sentences = append(sentences, r.text)
	}
	return sentences
}

// aboutType says what a type is, and what those of its methods do that are given.
func (s *source) aboutType(t *member, methods []*member, room style) string {
	c := s.commentOf(t)
	if hasNews(c.text, t.Name) {
		room.total -= countWords(c.text) / 2
		deeds := slices.DeleteFunc(s.deedsOf(methods, room), func(d deed) bool { return !hasNews(d.String(), c.text) })
		return strings.TrimSpace(c.withName(t) + " " + sentencesOf("It", deeds))
	}
	deeds := s.deedsOf(methods, room)
	doesLittle := !slices.ContainsFunc(deeds, func(d deed) bool { return !d.isWeak })
	if fields := s.fieldsOf(t); doesLittle && len(fields) > 0 {
		deeds = []deed{{verb: "holds", object: s.listNames(fields, "fields")}}
		if strings.Contains(t.Syntax, "enum") {
			deeds = []deed{{verb: "lists", object: s.listNames(fields, "cases")}}
		}
	}
	subject := either(t.Syntax == "mod_item", "Module ", "") + t.Name
	base := s.baseName(t)
	baseIsNews := base != "" && !strings.HasSuffix(t.Name, lastWord(capitalise(s.inWords(base))))
	switch {
	case baseIsNews && t.parent == nil && len(deeds) > 0 && len(deeds) < 3:
		return sentencesOf(subject+", a kind of "+base+",", deeds)
	case len(deeds) > 0:
		return sentencesOf(subject, deeds)
	case base != "":
		return subject + " is a kind of " + base + "."
	}
	return "Declares " + t.Name + "."
}

// fieldsOf returns the fields that a type's signature or its members give.
func (s *source) fieldsOf(t *member) (fields []string) {
	if _, inside, ok := strings.Cut(t.Signature, "{"); ok && strings.HasSuffix(inside, "}") && !strings.Contains(t.Signature, " = ") {
		fields = strings.Split(strings.TrimSuffix(inside, "}"), "; ")
	}
	for _, part := range filter(t.parts, (*member).isValue) {
		if !isSpecial(part.Name) && part.Name != "serialVersionUID" {
			fields = append(fields, part.Name)
		}
	}
	fields = slices.DeleteFunc(fields, func(field string) bool { return len(field) < 3 || strings.ContainsAny(field, "… ") })
	return distinct(fields)
}

// aboutFunctions says what functions do together. One that stands nearly alone is quoted in full.
func (s *source) aboutFunctions(functions []*member, room style) string {
	if len(functions) == 0 {
		return ""
	}
	lead := functions[0]
	c := s.commentOf(lead)
	if children := s.rendered(lead); len(children) > 0 && c.text == "" {
		does := sentencesOf("It", s.deedsOf(functions[1:], briefly))
		return strings.TrimSpace(lead.Name + " renders " + examples(children, 4, "components") + ". " + does)
	}
	if c.text != "" && lead.weight > 0.5*totalWeight(functions) {
		more := sentencesOf("", s.deedsOf(functions[1:], briefly))
		if more == "" && news(c.text, lead.Name) < 2*enoughNews {
			more = sentencesOf("", s.steps(lead))
		}
		return strings.TrimSpace(capitalise(c.text) + " " + more)
	}
	text := sentencesOf("", s.deedsOf(functions, room))
	switch {
	case isConstructor(lead):
		return strings.TrimSpace("Constructs " + lead.Owner + ". " + text)
	case text == "" && s.isFactory(lead):
		return "Constructs the " + cmp.Or(s.inWords(lead.Name[len("new"):]), "main type") + "."
	case text == "" && !lead.isRoutine() && !s.isComponent(lead) && len(s.nameOf(lead).object) < 2:
		return s.aboutStatements(functions)
	}
	return text
}

func (s *source) aboutValues(values []*member) string {
	if c := s.commentOf(values[0]); c.text != "" && values[0].weight > 0.6*totalWeight(values) {
		return c.withName(values[0])
	}
	return "Holds " + s.listThings(values, kindNoun(values)) + "."
}

// aboutStatements says what code without a name does, by its comments or else by its calls.
func (s *source) aboutStatements(statements []*member) string {
	var deeds []deed
	for _, m := range take(statements, 6) {
		summary := quotedDeed(m, asSentence(predicate(tidy(m.Summary), false), goodLength), fully.clause)
		for _, d := range append([]deed{summary}, s.steps(m)...) {
			if d.verb != "" && costOf(d, deeds) > 0 {
				deeds = append(deeds, d)
			}
		}
	}
	if len(deeds) > 0 {
		return sentencesOf("", take(deeds, maxSteps))
	}
	if calls := s.calls(statements...); len(calls) > 0 {
		return "Calls " + series(take(calls, 4)) + "."
	}
	return ""
}

// maxListed is how many things are named in a list.
const maxListed = 5

// listThings names the main ones of some types or values, in the order of the file.
func (s *source) listThings(members []*member, noun string) string {
	main := inFileOrder(take(members, maxListed))
	var names []string
	for _, m := range append(main, members[len(main):]...) {
		names = append(names, m.Name)
	}
	return s.listNames(distinct(names), noun)
}

// listNames lists the first names: in words if they all make some, and otherwise as they are written.
func (s *source) listNames(names []string, noun string) string {
	var things []string
	for _, name := range take(names, maxListed) {
		parts := s.spell(name)
		if !isNounPhrase(parts) || isPlainVerb(parts[0]) || words.IsFiller(parts[0]) || len(parts) > 4 {
			return examples(names, maxListed, noun)
		}
		things = append(things, strings.Join(parts, " "))
	}
	return either(len(names) > maxListed, noun+" such as ", "the ") + seriesOfThings(distinct(things))
}

// nameMembers is for a group of which nothing else can be said.
func (s *source) nameMembers(g *group) string {
	var names []string
	for _, m := range inFileOrder(g.leaves) {
		if !isAnonymous(m) && m.Name != "_" && m.Name != "__all__" {
			names = append(names, m.Name)
		}
	}
	switch lead := g.members[0]; {
	case len(names) > 0:
		return "Defines " + examples(distinct(names), maxListed, kindNoun(g.leaves)) + "."
	case lead.test == testHook:
		return "Prepares for the tests."
	case isExportList(lead) || onlyExports(lead.Signature):
		return "Says what the module exports."
	}
	return "Runs statements that declare no name."
}
