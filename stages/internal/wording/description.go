package wording

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/record"
)

// description says in a sentence what a group's main members are or do.
func (s *source) description(g *group) string {
	if len(g.members) == 0 {
		return "Holds no declarations."
	}
	if cases := filter(g.members, isCase); len(cases) > 0 {
		return s.testDescription(g, cases)
	}
	for i, m := range g.members[:min(len(g.members), 5)] {
		// A comment speaks for the block if its member leads it or gave it its name.
		if i == 0 && m.weight >= 0.3*g.weight || m.weight >= max(0.45*g.members[0].weight, 0.06*g.weight) && inLabel(m, g.topic.label) {
			if text := s.gloss(m).about(m); text != "" {
				return text
			}
			if len(m.parts) > 0 && m.weight >= 0.4*g.weight {
				break // no lesser member speaks for a class
			}
		}
	}
	return cmp.Or(s.deeds(g.members, 0.5), s.inventory(g))
}

func inLabel(m *member, label string) bool {
	return m.verb != nil && strings.Contains(label, m.verb.noun) ||
		slices.ContainsFunc(m.object, func(w *word) bool { return strings.Contains(label, singular(w.text)) })
}

// deeds says what the main functions do, as in "Parses the header and closes
// the body.", if those that can be worded make up a share of the weight.
func (s *source) deeds(members []*member, share float64) string {
	var verbs, said []string
	objects := map[string][]string{}
	var worded float64
	for _, m := range members {
		if len(said) == 3 {
			break
		}
		if !m.direct || len(m.object) == 0 || m.borrowed || m.object[0].verb != nil && (m.verb.weak || isBareVerb(m.object)) {
			continue
		}
		verb := thirdPerson(m.verb.base)
		object := uncapitalise(m.object.String())
		if takesArticle(m.object[len(m.object)-1]) {
			object = "the " + object
		}
		if objects[verb] == nil {
			verbs = append(verbs, verb)
		}
		if worded += m.weight; !slices.Contains(said, verb+singular(m.object.String())) {
			said = append(said, verb+singular(m.object.String()))
			objects[verb] = append(objects[verb], object)
		}
	}
	if len(said) == 0 || worded < share*weightOf(members, everyone) {
		return ""
	}
	if first := objects[verbs[0]][0]; len(verbs) == len(said) && !slices.ContainsFunc(verbs, func(v string) bool { return objects[v][0] != first }) {
		return capitalise(series(verbs) + " " + first + ".")
	}
	for i, verb := range verbs {
		verbs[i] += " " + series(objects[verb])
	}
	if len(verbs) == 2 && len(said) == 3 {
		return capitalise(verbs[0] + ", and " + verbs[1] + ".")
	}
	return capitalise(series(verbs) + ".")
}

// isBareVerb knows the object of "closeRead", which is none.
func isBareVerb(object phrase) bool {
	return len(object) == 1 && !object[0].inflected && !listed(nounVerbs, object[0].verb.base)
}

// takesArticle tells "the header" from "headers", "JSON" and "submit".
func takesArticle(head *word) bool {
	if hasInnerCapital(head.text) {
		return listed("API AST DOM FD ID IP URI URL", head.text)
	}
	return !isPlural(head.text) && (head.verb == nil || listed(nounVerbs, head.verb.base))
}

// inventory names a group's main members.
func (s *source) inventory(g *group) string {
	lead := g.members[0]
	named := filter(g.members, func(m *member) bool { return !isAnonymous(m) && m.Name != "_" && (m.Name != "__all__" || g.count == 1) })
	if len(named) == 0 || mostly(g.members, func(m *member) bool { return m.borrowed && m.Kind != record.Type }) {
		if calls := s.callsOf(g.members); len(calls) > 0 {
			return "Calls " + series(calls) + "."
		}
	}
	switch {
	case len(named) == 0 && lead.test == testHook:
		return "Prepares for the tests."
	case len(named) == 0 && isWiring(lead.Signature):
		return "Says what the module exports."
	case len(named) == 0:
		return either(lead.Kind == record.Statement, "Runs statements that declare no name.", "Declares values that have no name.")
	}
	lead = named[0]
	if children := s.rendered(lead); len(children) > 0 {
		return lead.Name + " renders " + some(children, 3, len(children)) + "."
	}
	parts := filter(lead.parts, func(m *member) bool { return m.group == g && m.Kind == record.Function && !isConstructor(m) })
	if !slices.ContainsFunc(named[1:], func(m *member) bool { return m.parent != lead }) && len(parts) == 0 {
		parts = slices.Clone(named[1:])
	}
	if len(parts) > 0 && lead.weight+weightOf(named, func(m *member) bool { return m.parent == lead }) > 0.6*g.weight {
		sortByWeight(parts)
		return "Defines the " + lead.Name + " " + strings.ToLower(s.what(lead)) + ", with " + listNames(parts, 0) + "."
	}
	unseen := g.count - len(g.members)
	if owner := lead.Owner; owner != "" && len(named) == 1 && lead.Kind == record.Function {
		return "Defines the " + lead.Name + " " + strings.ToLower(s.what(lead)) + " of " + owner + "."
	} else if owner != "" && !slices.ContainsFunc(named, func(m *member) bool { return m.Owner != owner }) {
		return "Defines " + listNames(named, unseen) + " for " + owner + "."
	}
	if len(named) == 1 {
		if calls := s.callsOf(named); len(calls) > 0 && lead.Kind == record.Function && !s.isComponent(lead) {
			return "Defines " + lead.Name + ", which calls " + series(calls) + "."
		}
		return "Defines the " + lead.Name + " " + strings.ToLower(s.what(lead)) + "."
	}
	return "Defines " + listNames(named, unseen) + "."
}

// listNames names the first members, and counts the rest with more besides.
func listNames(members []*member, more int) string {
	mixed := slices.ContainsFunc(members, func(m *member) bool { return m.Owner != members[0].Owner })
	names := make([]string, len(members))
	for i, m := range members {
		if names[i] = m.Name; mixed && (m.parent == nil || m.parent.Kind == record.Type) {
			names[i] = m.FullName()
		}
	}
	names = distinct(names)
	return some(names, 3, len(names)+more)
}

// callsOf returns the first few things that the main members call.
func (s *source) callsOf(members []*member) []string {
	var calls []string
	for _, m := range members[:min(len(members), 4)] {
		calls = append(calls, s.calls(m)...)
	}
	calls = distinct(calls)
	return calls[:min(len(calls), 3)]
}

// distinct drops repeated items in place.
func distinct(items []string) []string {
	seen := make(map[string]bool, min(len(items), 8))
	return slices.DeleteFunc(items, func(item string) bool {
		repeated := seen[item]
		seen[item] = true
		return repeated
	})
}
