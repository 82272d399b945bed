package wording

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/words"
)

const maxLabelWords = 5

// A topic is what a group is about, as a label and as part of a sentence.
type topic struct {
	label string
	prose string
}

func topicOf(parts ...string) topic {
	label := strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " ")
	if rest, ok := strings.CutSuffix(label, "ing Handling"); ok && strings.Contains(rest, " ") && !hasSuffix(rest, "Str") {
		label = rest + "ing" // "Point Dragging" needs no "Handling" after it.
	}
	return topic{label, uncapitalise(label)}
}

// ofOwner puts before text as much of an owner's name as there is room for.
func ofOwner(owner phrase, text string) topic {
	return topicOf(singular(owner.tail(min(maxPhrase, max(0, maxLabelWords-countWords(text)))).String()), text)
}

// topicOfActivity names an activity that has nothing to act on.
func topicOfActivity(noun string) topic {
	switch noun {
	case "Checks":
		return topicOf("Condition Checks")
	case "Handling", "":
		return topic{}
	default:
		return topicOf(singular(noun), "Logic")
	}
}

// fits reports whether a label has two to five words, and none of them twice.
func (t topic) fits() bool {
	stems := strings.Fields(t.label)
	for i := range stems {
		// Only six letters are compared, so that "Restorer Restoration" counts as a repeat.
		stem := words.Stem(stems[i])
		stems[i] = stem[:min(len(stem), 6)]
		if slices.Contains(stems[:i], stems[i]) {
			return false
		}
	}
	return len(stems) >= 2 && len(stems) <= maxLabelWords
}

// nameGroups gives each group a topic of its own. The heaviest choose first.
func (s *source) nameGroups() {
	taken := map[string]int{}
	for _, g := range s.heaviestGroups() {
		g.topic = s.respell(s.topic(g, taken))
		taken[takenKey(g.topic.label)]++
	}
}

// takenKey makes labels equal that differ only by case or by a plural.
func takenKey(label string) string { return strings.ToLower(singular(label)) }

// topic returns the best topic for a group whose label is not taken.
func (s *source) topic(g *group, taken map[string]int) topic {
	var first topic
	for t := range s.topics(g.members) {
		if !t.fits() {
			continue
		}
		if taken[takenKey(t.label)] == 0 {
			return t
		}
		first = cmp.Or(first, t)
	}
	if first.label == "" {
		first = s.plainTopic(g.members)
		if taken[takenKey(first.label)] == 0 {
			return first
		}
	}
	// Every label is taken, so an ordinal tells this group from the others.
	if countWords(first.label) == maxLabelWords {
		first = s.plainTopic(g.members)
	}
	key := takenKey(first.label)
	for {
		taken[key]++
		if label := ordinal(max(2, taken[key])) + " " + first.label; taken[takenKey(label)] == 0 {
			return topic{label, first.prose}
		}
	}
}

// topics yields ways to name the members, best first. Some will not fit.
func (s *source) topics(members []*member) iter.Seq[topic] {
	return func(yield func(topic) bool) {
		if len(members) == 0 {
			return
		}
		if cases := filter(members, isCase); len(cases) > 0 && s.hasTests {
			s.testTopics(cases, yield)
			return
		}
		if !s.routeTopics(s.routesOf(members[0].group), yield) {
			return
		}
		if t := s.conventionalTopic(members); t.label != "" && !yield(t) {
			return
		}
		// Declared names are preferred to names that were taken from bodies.
		if named := filter(members, func(m *member) bool { return !m.fromBody && !m.meaningless() }); len(named) > 0 &&
			weightOf(members, func(m *member) bool { return m.fromBody }) < 2*totalWeight(named) {
			members = named
		}
		if !s.sharedTopics(members, yield) {
			return
		}
		members = take(members, 8)
		speakers := filter(members, func(m *member) bool { return m.hasClearName() && m.weight >= 0.6*members[0].weight })
		for _, m := range append(speakers, members...) {
			if !yield(s.topicOfOne(m)) {
				return
			}
		}
	}
}

// conventionalTopic names the kinds of group that have a customary name, such as errors.
func (s *source) conventionalTopic(members []*member) topic {
	switch total := totalWeight(members); {
	case mostly(members, func(m *member) bool { return m.test == testHook }):
		return topicOf("Test Setup")
	case weightOf(members, isMain) > 0.4*total:
		return topic{"Program Entry Point", "the program's entry point"}
	case len(members) > 1 && mostly(members, isError) && isError(members[1]):
		return topicOf("Error", either(mostly(members, ofKind(record.Type)), "Types", "Values"))
	case mostly(members, func(m *member) bool { return m.Name == "__all__" || m.Name == "" && onlyExports(m.Signature) }):
		return topicOf("Module Exports")
	case mostly(members, func(m *member) bool { return isSpecial(m.Name) && m.Kind != record.Function && m.Depth == 0 }):
		return topicOf("Module Metadata")
	case mostly(members, func(m *member) bool { return isSpecial(m.Name) && m.Kind == record.Function && !isConstructor(m) }):
		return ofOwner(s.owner(members), "Special Methods")
	case len(members) > 1 && mostly(members, isField):
		return ofOwner(s.owner(members), "Fields")
	case mostly(members, func(m *member) bool { return m.FullName() == "init" && m.Kind == record.Function }):
		return topicOf(either(s.Package != "", "Package", "Module"), "Initialisation")
	default:
		return topic{}
	}
}

// sharedTopics yields what the members have in common, or else what the
// heaviest are about, and reports whether more is wanted.
func (s *source) sharedTopics(members []*member, yield func(topic) bool) bool {
	total := totalWeight(members)
	lead := members[0]
	owner := s.owner(members)
	sub := s.subject(members)
	activity := mainActivity(members, true)
	shared := len(sub.holders) > 1 && sub.isMeaningful()
	leads := lead.weight >= 0.6*total && (lead.verb == nil || !shared || sub.weight < 0.9*total) ||
		lead.weight >= 0.4*total && (lead.Kind == record.Type && len(lead.parts) > 0 && len(lead.object) > 1 || s.isComponent(lead))
	setsUp := weightOf(members, func(m *member) bool {
		return isConstructor(m) || isField(m) || m.Kind == record.Type && len(m.parts) > 0
	})
	switch {
	case leads && !yield(s.topicOfOne(lead)),
		sub.weight >= 0.5*total && !yield(s.topicOfSubject(sub, owner)),
		owner != nil && activity != "" && !yield(ofOwner(owner, activity)),
		owner != nil && lead.Kind != record.Type && setsUp >= 0.4*total && !yield(ofOwner(owner, "Setup")),
		shared && sub.weight >= max(0.3*total, lead.weight) && !yield(s.topicOfSubject(sub, owner)),
		lead.weight >= 0.25*total && lead.hasClearName() && !yield(s.topicOfOne(lead)),
		!activities(members)[0].weak && !yield(topicOfActivity(mainActivity(members, false))),
		owner != nil && !yield(ofOwner(owner, kindNoun(members))),
		shared && sub.weight >= lead.weight && !yield(s.topicOfSubject(sub, owner)):
		return false
	}
	return true
}

// hasClearName reports whether a member's name says what it is about. A function's name
// does so only if it has a known verb.
func (m *member) hasClearName() bool {
	return !m.fromBody && (m.verb != nil && (!m.verb.weak || len(m.object) > 0) || m.Kind != record.Function && len(m.object) > 0)
}

// topicOfSubject names the members that share a subject.
func (s *source) topicOfSubject(sub subject, owner phrase) topic {
	text := sub.phrase.String()
	lead := sub.holders[0]
	if len(sub.holders) == 1 {
		return s.topicOfOne(lead)
	}
	var qualifier string
	if len(sub.phrase) == 1 && !owner.shares(sub.phrase) && (sub.phrase[0].role == vague || mainActivity(sub.holders, true) == "") {
		qualifier = owner.tail(2).String()
	}
	if activity := mainActivity(sub.holders, len(sub.phrase) < maxPhrase && qualifier == ""); activity != "" {
		if t := topicOf(qualifier, singular(text), activity); t.fits() {
			return t
		}
	}
	switch kind := kindNoun(sub.holders); {
	case mostly(sub.holders, s.isComponent):
		return topicOf(singular(text), "Components")
	case lead.verb == nil && lead.Kind == record.Type && len(lead.object) == len(sub.phrase) && lead.weight > 0.4*sub.weight:
		return s.topicOfOne(lead)
	case sub.heads && kind != "Operations" && (len(sub.phrase) > 1 || qualifier != ""):
		return topicOf(qualifier, plural(text))
	case len(sub.phrase) == 1 && sub.phrase[0].verb != nil && !listed(nounVerbs, sub.phrase[0].verb.base):
		return topicOfActivity(sub.phrase[0].verb.noun)
	case kind == "Operations":
		return topicOf(singular(text), either(hasSuffix(text, "ing", "er"), "Logic", "Handling"))
	case len(sub.phrase) == 1 && sub.phrase[0].role == vague:
		return s.plainTopic(sub.holders)
	default:
		return topicOf(singular(text), kind)
	}
}

// topicOfOne names a member, with the parts that it stands for.
func (s *source) topicOfOne(m *member) topic {
	object := m.object.tail(maxPhrase)
	owner := s.owner([]*member{m}).tail(2)
	if m.verb != nil {
		switch {
		case len(object) == 0 && len(owner) == 0:
			return cmp.Or(s.topicByArgument(m), topicOfActivity(m.verb.noun))
		case len(object) == 0 || len(object) == 1 && object[0].role == vague && !owner.shares(object):
			object = slices.Concat(owner, object)
		}
		if t := topicOf(singular(object.String()), m.verb.noun); t.fits() {
			return t
		}
		return topicOf(singular(object.String()), "Handling")
	}
	if len(object) == 0 {
		return topic{}
	}
	what := s.declNoun(m)
	t := topicOf(m.object.tail(maxPhrase + 1).String())
	switch {
	case !m.fromBody && s.readsBadly(m):
		t = topicOf(strings.TrimLeft(m.Name, "_#"), what)
	case what == "Component" && topicOf(object.String(), what).fits():
		t = topicOf(object.String(), what)
	case len(object) > 1:
	case m.Owner != "" && len(owner) > 0 && !owner.shares(object):
		t = topicOf(owner.String(), object.String())
	case m.fromBody && m.Kind == record.Function && isAnonymous(m):
		t = topicOf("Exported Function")
	case m.fromBody:
		t = topicOf(singular(object.String()), either(m.Kind == record.Function || m.Kind == record.Statement, "Calls", what))
	case topicOf(object.String(), s.baseOf(m)).fits():
		t = topicOf(object.String(), s.baseOf(m))
	case topicOf(object.String(), what).fits():
		t = topicOf(object.String(), what)
	default:
		t = topicOf(object.String(), "Definition")
	}
	if !m.fromBody {
		t.prose = "the " + m.Name + " " + strings.ToLower(what)
	}
	return t
}

// topicByArgument names a function whose name is only a verb, by a type in its signature.
func (s *source) topicByArgument(m *member) topic {
	for _, used := range m.Uses {
		if d := &s.Decls[used]; d.Kind == record.Type && strings.Contains(m.Signature, d.Name) {
			if t := topicOf(singular(s.nounName(d.Name).object.tail(2).String()), m.verb.noun); t.fits() {
				return t
			}
		}
	}
	return topic{}
}

// plainTopic names members by their kind, for when their names say nothing.
func (s *source) plainTopic(members []*member) topic {
	switch kind := kindNoun(members); {
	case mostly(members, func(m *member) bool { return isCase(m) && hasPrefix(testSubject(m), "Issue", "issue", "Bug", "bug") }):
		return topicOf("Regression Tests")
	case mostly(members, isCase):
		return topicOf("Test Cases")
	case mostly(members, ofKind(record.Statement)):
		return topic{"Script Body", "top-level statements"}
	case kind == "Types":
		return topicOf("Type Definitions")
	case kind == "Operations" && mostly(members, s.calculates):
		return topicOf("Numeric Calculations")
	case kind == "Operations":
		return topicOf("Function Definitions")
	default:
		return topicOf("Module", kind)
	}
}
