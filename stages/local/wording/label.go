package wording

// This file labels blocks.

import (
	"cmp"
	"iter"
	"slices"
	"strconv"
	"strings"

	"irisd/internal/record"
)

const maxLabelWords = 6

// emptyEndings would end a label that fits any code.
const emptyEndings = `handling operations logic type class`

// labelGroups gives each group a label of its own. The heaviest choose first.
func (s *source) labelGroups() {
	taken := map[string]int{}
	for _, g := range s.heaviestGroups() {
		g.label = s.label(g, taken)
	}
}

// label returns the best label for a group that is not taken, and takes it.
func (s *source) label(g *group, taken map[string]int) string {
	first := ""
	for text := range s.labels(g) {
		if listed(emptyEndings, lastWord(text)) {
			text = either(plural(text) != text, plural(text), "")
		}
		if text == "" || countWords(text) > maxLabelWords {
			continue
		}
		if key := takenKey(text); taken[key] == 0 {
			taken[key]++
			return capitalise(text)
		}
		first = cmp.Or(first, text)
	}
	taken[takenKey(first)]++
	return capitalise(first) + ", part " + strconv.Itoa(taken[takenKey(first)])
}

// takenKey makes labels equal that differ only by case or by a plural.
func takenKey(label string) string { return strings.ToLower(singular(label)) }

// labels yields ways to name a group, best first. Some are empty or too long, but not the last.
func (s *source) labels(g *group) iter.Seq[string] {
	return func(yield func(string) bool) {
		if len(g.members) > 0 {
			for _, label := range []func(*group) string{s.testLabel, s.routeLabel, s.sectionLabel, s.customaryLabel, s.typeLabel} {
				if !yield(label(g)) {
					return
				}
			}
			for _, labels := range []func(*group) []string{s.activityLabels, s.partialLabels} {
				for _, label := range labels(g) {
					if !yield(label) {
						return
					}
				}
			}
		}
		yield(plainLabel(g))
	}
}

// sectionLabel returns the heading that the author gave to most of a group, or "".
func (s *source) sectionLabel(g *group) string {
	heading := g.leaves[0].section
	inSection := func(m *member) bool { return m.section == heading }
	if heading == "" || weightOf(g.leaves, inSection) < 0.7*totalWeight(g.leaves) {
		return ""
	}
	// A heading over several blocks names none of them.
	for _, other := range s.groups {
		if other != g && weightOf(other.leaves, inSection) > 0.3*totalWeight(g.leaves) {
			return ""
		}
	}
	return uncapitalise(heading)
}

// customaryLabel names the kinds of group that have a customary name, such as errors.
func (s *source) customaryLabel(g *group) string {
	members := g.members
	isSetup := func(m *member) bool { return isConstructor(m) || s.isFactory(m) || isField(m) || m.Kind == record.Type }
	switch {
	case mostly(members, func(m *member) bool { return m.test == testHook }):
		return "test setup"
	case mostly(members, isMain):
		return "entry point"
	case len(members) > 1 && mostly(members, isError) && isError(members[1]):
		return "errors"
	case mostly(members, isExportList):
		return "exports"
	case mostly(members, func(m *member) bool { return m.runsItself() && m.Name == "init" }):
		return either(s.Package != "", "package", "module") + " initialisation"
	case !members[0].isWhole && weightOf(g.leaves, isSetup) > 0.65*totalWeight(g.leaves):
		if owner := lastWords(s.ownerOf(g.leaves), 4); owner != "" {
			return owner + either(slices.ContainsFunc(g.leaves, ofKind(record.Function)), " setup", " definition")
		}
	}
	return ""
}

// typeLabel names a group after the one or two declarations that it is made of, or returns "".
func (s *source) typeLabel(g *group) string {
	things := filter(g.members, func(m *member) bool {
		return !isAnonymous(m) && (m.Kind != record.Function && m.isWhole || s.isComponent(m) || isHook(m))
	})
	if len(things) == 0 {
		return ""
	}
	if needed := 0.7 * g.weight; totalWeight(things) > needed {
		if best, ok := s.bestTopic(things); ok && best.count > 1 && best.asHead > needed {
			return plural(best.String())
		}
	}
	first := s.titleOf(things[0])
	share := things[0].weight / g.weight
	secondShare := 0.0
	if len(things) > 1 {
		secondShare = things[1].weight / g.weight
	}
	if share < 0.7 && secondShare > 0.2 && share+secondShare > 0.65 {
		if both := pair(first, s.titleOf(things[1])); countWords(both) <= maxLabelWords {
			return both
		}
	}
	return either(share >= 0.5, first, "")
}

// titleOf returns a declaration's name in words.
func (s *source) titleOf(m *member) string {
	switch {
	case isHook(m):
		return s.inWords(strings.TrimPrefix(m.Name, "use")) + " hook"
	case s.isComponent(m):
		return strings.TrimSuffix(s.inWords(m.Name), " component") + " component"
	}
	title := s.inWords(m.Name)
	if base := s.spell(s.baseName(m)); countWords(title) == 1 && isNounPhrase(base) && !mentionsWords(title, base[len(base)-1]) {
		return title + " " + base[len(base)-1]
	}
	return title
}

// repeatsWord compares only the first letters, so that "restorer restoration" counts.
func repeatsWord(text string) bool {
	stems := stemsOf(text)
	for i, stem := range stems {
		stems[i] = stem[:min(len(stem), 4)]
	}
	return len(distinct(stems)) < len(stems)
}

// plainLabel names members by their kind, for when their names say nothing.
func plainLabel(g *group) string {
	switch {
	case mostly(g.members, isCase):
		return "test cases"
	case mostly(g.leaves, (*member).isRoutine):
		return "standard methods"
	case mostly(g.members, ofKind(record.Statement)):
		return "top-level statements"
	}
	return kindNoun(g.members)
}
