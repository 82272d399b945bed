package wording

import (
	"cmp"
	"slices"

	"irisd/internal/record"
)

// This file puts members in their groups, and compares sets of members by weight.

// A group is the members of one block.
type group struct {
	// members are in order of weight. A container that is here with most of
	// its parts stands for them, and carries their weight.
	members []*member
	// leaves are in order of weight too, but have each part for itself.
	leaves []*member
	count  int // of members, before the light ones were dropped
	weight float64
	label  string
}

// isTests reports whether a group is test cases. Inline tests never speak for a group that holds other code.
func (g *group) isTests() bool {
	if slices.ContainsFunc(g.members, func(m *member) bool { return m.isTest }) {
		return !slices.ContainsFunc(g.members, func(m *member) bool { return !m.isTest && !isExtension(m.Decl) })
	}
	return mostly(g.members, isCase)
}

// fillGroups lists each group's members and leaves.
func (s *source) fillGroups() {
	// A leaf is a copy, since its weight must stay that of the declaration alone.
	leaves := slices.Clone(s.members)
	for i := range s.members {
		if m := &s.members[i]; m.group != nil && !m.isNamespace() && !isExtension(m.Decl) {
			m.group.leaves = append(m.group.leaves, &leaves[i])
		}
	}
	folded := make([]bool, len(s.members))
	for _, m := range s.partsFirst() {
		var here, all float64
		for _, part := range m.parts {
			all += part.weight
			if part.group == m.group {
				here += part.weight
			}
		}
		m.isWhole = here >= 0.6*all && !isAnonymous(m) && !m.isNamespace()
		if !m.isWhole {
			continue
		}
		// The parts share one subject, so they count for less than unrelated members would.
		m.weight += 0.8 * here
		for _, part := range m.parts {
			folded[part.index] = part.group == m.group
		}
	}
	for i := range s.members {
		if m := &s.members[i]; m.group != nil && !folded[i] {
			m.group.members = append(m.group.members, m)
		}
	}
}

// partsFirst returns the members, the most deeply nested first. A method may be declared before its type.
func (s *source) partsFirst() []*member {
	ordered := make([]*member, len(s.members))
	for i := range s.members {
		ordered[i] = &s.members[i]
	}
	rank := func(m *member) int {
		if m.parent != nil {
			return 2*m.Depth + 1
		}
		return 2 * m.Depth
	}
	slices.SortStableFunc(ordered, func(a, b *member) int { return rank(b) - rank(a) })
	return ordered
}

// keepWeightiest orders a group's members and leaves, and drops the light ones.
func (g *group) keepWeightiest() {
	if !g.isTests() {
		g.members = preferring(g.members, func(m *member) bool { return !m.isTest })
		g.leaves = preferring(g.leaves, func(m *member) bool { return !m.isTest })
	}
	sortByWeight(g.members)
	sortByWeight(g.leaves)
	g.count = len(g.members)
	g.members = take(g.members, maxMembers)
	g.leaves = take(g.leaves, maxMembers)
	if len(g.leaves) == 0 {
		g.leaves = g.members
	}
	g.weight = totalWeight(g.members)
}

func (s *source) heaviestGroups() []*group {
	groups := slices.Clone(s.groups)
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(b.weight, a.weight) })
	return groups
}

func inFileOrder(members []*member) []*member {
	return slices.SortedFunc(slices.Values(members), func(a, b *member) int { return a.index - b.index })
}

// preferring is like filter, but returns all the members if none passes.
func preferring(members []*member, passes func(*member) bool) []*member {
	if !slices.ContainsFunc(members, passes) {
		return members
	}
	return slices.DeleteFunc(members, func(m *member) bool { return !passes(m) })
}

func sortByWeight(members []*member) {
	slices.SortFunc(members, func(a, b *member) int {
		if a.weight == b.weight {
			return a.index - b.index
		}
		return either(a.weight > b.weight, -1, 1)
	})
}

func totalWeight(members []*member) float64 {
	return weightOf(members, func(*member) bool { return true })
}

// weightOf sums the weight of the members that pass a test.
func weightOf(members []*member, passes func(*member) bool) float64 {
	var sum float64
	for _, m := range members {
		if passes(m) {
			sum += m.weight
		}
	}
	return sum
}

// mostly reports whether the members that pass a test outweigh the others.
func mostly(members []*member, passes func(*member) bool) bool {
	var passed, failed float64
	for _, m := range members {
		if passes(m) {
			passed += m.weight
		} else {
			failed += m.weight
		}
	}
	return passed > failed
}

func filter(members []*member, passes func(*member) bool) []*member {
	var kept []*member
	for _, m := range members {
		if passes(m) {
			kept = append(kept, m)
		}
	}
	return kept
}

func ofKind(kind record.Kind) func(*member) bool {
	return func(m *member) bool { return m.Kind == kind }
}
