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
	for _, m := range g.members[:min(len(g.members), 3)] {
		if m.weight >= 0.6*g.members[0].weight && m.weight >= 0.12*g.weight {
			if text := s.gloss(m).about(m); text != "" {
				return text
			}
		}
	}
	return cmp.Or(s.deeds(g.members, 0.5), s.inventory(g))
}

// deeds says what the main functions do, as in "Parses the header and closes
// the body.", if those that can be worded make up a share of the weight.
func (s *source) deeds(members []*member, share float64) string {
	var verbs []string
	objects := map[string][]string{}
	var worded float64
	count := 0
	for _, m := range members {
		if count == 3 {
			break
		}
		if !m.direct || len(m.object) == 0 || m.borrowed {
			continue
		}
		verb := thirdPerson(m.verb.base)
		object := uncapitalise(m.object.String())
		if !isPlural(object) {
			object = "the " + object
		}
		if objects[verb] == nil {
			verbs = append(verbs, verb)
		}
		if worded += m.weight; !slices.Contains(objects[verb], object) {
			objects[verb] = append(objects[verb], object)
			count++
		}
	}
	if count == 0 || worded < share*weightOf(members, everyone) {
		return ""
	}
	for i, verb := range verbs {
		verbs[i] += " " + series(objects[verb])
	}
	if len(verbs) == 2 && count == 3 {
		return capitalise(verbs[0] + ", and " + verbs[1] + ".")
	}
	return capitalise(series(verbs) + ".")
}

// inventory names a group's main members.
func (s *source) inventory(g *group) string {
	lead := g.members[0]
	named := filter(g.members, func(m *member) bool { return !isAnonymous(m) && m.Name != "_" })
	if len(named) == 0 || mostly(g.members, func(m *member) bool { return m.borrowed && m.Kind != record.Type }) {
		if calls := s.callsOf(g.members); len(calls) > 0 {
			return "Calls " + series(calls) + "."
		}
	}
	switch {
	case len(named) == 0 && isWiring(lead.Signature):
		return "Says what the module exports."
	case len(named) == 0:
		return either(lead.Kind == record.Statement, "Runs statements that declare no name.", "Declares values that have no name.")
	}
	lead = named[0]
	parts := filter(lead.parts, func(m *member) bool { return m.group == g && m.Kind == record.Function && !isConstructor(m) })
	if len(parts) > 0 && lead.weight > 0.6*g.weight {
		sortByWeight(parts)
		return "Defines the " + lead.Name + " " + strings.ToLower(s.what(lead)) + ", with " + listNames(parts, 0) + "."
	}
	unseen := g.count - len(g.members)
	if owner := lead.Owner; owner != "" && !slices.ContainsFunc(named, func(m *member) bool { return m.Owner != owner }) {
		return "Provides " + owner + "'s " + listNames(named, unseen) + "."
	}
	if len(named) == 1 {
		if calls := s.callsOf(named); len(calls) > 0 && lead.Kind == record.Function {
			return "Defines " + lead.Name + ", which calls " + series(calls) + "."
		}
		return "Defines the " + lead.Name + " " + strings.ToLower(s.what(lead)) + "."
	}
	return "Defines " + listNames(named, unseen) + "."
}

// listNames names the first members, and counts the rest with more besides.
func listNames(members []*member, more int) string {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.Name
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
