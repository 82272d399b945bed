package wording

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/stages/outline"
)

// maxMembers is how many of a group's members, the weightiest, have a say.
const maxMembers = 20

// A source is a file with what the wording has learnt of it.
type source struct {
	*outline.File
	vocabulary
	members []member // one for each declaration
	groups  []*group
	// spread is the weight, by stem, of the members whose names have the word.
	spread map[int32]float64
	// hasTests says that the file exists for its tests.
	hasTests bool
	// exportsByKeyword says that what is not marked "export" is private.
	exportsByKeyword bool
}

// A member is a declaration with its importance and the reading of its name.
type member struct {
	*record.Decl
	name
	index  int
	parent *member // its class or container, also where that is only its receiver
	parts  []*member
	group  *group
	lines  int // without those of its parts
	weight float64
	test   testKind
	// borrowed says that the name was taken from the body.
	borrowed bool
}

// A group is a block in the making.
type group struct {
	// members are in order of weight. A container that is here with most of
	// its parts stands for them, and carries their weight.
	members []*member
	count   int // of members, before the light ones were dropped
	weight  float64
	topic   topic
}

// survey weighs and reads the declarations. Those in none of the groups form
// one more, at the end.
func survey(f *outline.File, groups [][]int) *source {
	s := &source{File: f, members: make([]member, len(f.Decls)), spread: map[int32]float64{}}
	size := min(2*len(f.Decls), 256)
	s.vocabulary = vocabulary{words: make(map[string]*word, size), stems: make(map[string]int32, size/2)}
	s.link()
	s.findTests()

	for range len(groups) + 1 {
		s.groups = append(s.groups, &group{})
	}
	groupOf := make([]*group, len(f.Decls)+1)
	for i, units := range groups {
		for _, unit := range units {
			if unit > 0 && unit < len(groupOf) {
				groupOf[unit] = s.groups[i]
			}
		}
	}
	for i := range s.members {
		if m := &s.members[i]; m.Kind != record.Import {
			m.group, m.weight = cmp.Or(groupOf[m.Unit], s.groups[len(groups)]), s.weigh(m)
		}
	}
	s.fold()
	for _, g := range s.groups {
		sortByWeight(g.members)
		g.count, g.members = len(g.members), g.members[:min(len(g.members), maxMembers)]
		for _, m := range g.members {
			m.name = s.read(m)
			g.weight += m.weight
			for _, w := range m.object {
				s.spread[w.stem] += m.weight
			}
		}
	}
	if rest := s.groups[len(groups)]; rest.count == 0 {
		s.groups = s.groups[:len(groups)]
	}
	return s
}

// link ties each declaration to its container.
func (s *source) link() {
	types := map[string]*member{}
	for i := range s.Decls {
		d := &s.Decls[i]
		s.members[i] = member{Decl: d, index: i, lines: d.End - d.Start + 1}
		if d.Kind == record.Type && d.Owner == "" && !isExtension(d) {
			types[d.Name] = &s.members[i]
		}
		s.noteType(either(d.Kind == record.Type, d.Name, d.Owner))
		s.exportsByKeyword = s.exportsByKeyword || hasPrefix(d.Signature, "export ", "pub ")
	}
	for i, parent := range s.Parents() {
		m := &s.members[i]
		switch {
		case m.Kind == record.Import:
		case parent >= 0:
			m.parent = &s.members[parent]
			m.parent.lines = max(1, m.parent.lines-m.lines)
			if isExtension(m.parent.Decl) {
				m.parent = cmp.Or(types[m.parent.Name], m.parent)
			}
		case isExtension(m.Decl):
			m.parent = types[m.Name]
		case m.Owner != "":
			m.parent = types[m.Owner]
		}
		if m.parent != nil {
			m.parent.parts = append(m.parent.parts, m)
		}
	}
}

// weigh says how much a declaration counts towards what its group is about.
func (s *source) weigh(m *member) float64 {
	weight := math.Sqrt(float64(m.lines))
	switch {
	case m.test.isCase():
		return weight * 2
	case m.Kind == record.Statement && isWiring(m.Signature), isTestModule(m.Decl), isExtension(m.Decl) && m.parent != nil:
		return weight * 0.05
	case m.Kind == record.Statement, m.Kind == record.State && m.parent != nil:
		weight *= 0.4
	case m.Kind == record.State, m.Kind == record.Constant:
		weight *= 0.6
	case m.Kind == record.Type && strings.HasSuffix(m.Name, "Props"):
		weight *= 0.3
	case m.Kind == record.Type:
		weight++
	}
	switch {
	case isSpecial(m.Name) && !isConstructor(m):
		return weight * 0.4
	case s.isPublic(m):
		return weight * 1.6
	default:
		return weight
	}
}

// fold fills the groups, letting each container that is whole in one stand for
// its parts there.
func (s *source) fold() {
	folded := make([]bool, len(s.members))
	for i := len(s.members) - 1; i >= 0; i-- {
		m := &s.members[i]
		var here, all float64
		for _, part := range m.parts {
			if all += part.weight; part.group == m.group {
				here += part.weight
			}
		}
		if here < 0.6*all || isAnonymous(m) || isTestModule(m.Decl) {
			continue
		}
		// Its parts are one subject, so they count for less than as many others.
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

func sortByWeight(members []*member) {
	slices.SortFunc(members, func(a, b *member) int { return cmp.Or(cmp.Compare(b.weight, a.weight), a.index-b.index) })
}

// read reads a member's name or, if that means nothing, its body.
func (s *source) read(m *member) name {
	var n name
	switch {
	case m.test.isCase():
		return s.testName(m)
	case m.test == testHook, isMain(m), isSpecial(m.Name) && !isConstructor(m), m.Name == "" && isWiring(m.Signature):
		return name{}
	case isConstructor(m):
		return name{verb: dictionary()["setup"].verb}
	case isAnonymous(m):
	case m.Kind == record.Function && !s.isComponent(m):
		n = action(s.split(s.unglue(m)))
		if n.verb != nil && m.lines <= 6 {
			n.verb = cmp.Or(accessors[n.verb.base], n.verb)
		}
	default:
		n = s.thing(m.Name)
	}
	if s.hasTests && len(n.object) > 1 && n.object[0].text == "Test" {
		n = action(n.object[1:])
	}
	if n.meaningless() && m.Name != "_" {
		n, m.borrowed = s.bodyName(m), true
	}
	return n
}

// imports reports whether the name of an imported module holds the text.
func (s *source) imports(text string) bool {
	return slices.ContainsFunc(s.members, func(m member) bool { return m.Kind == record.Import && strings.Contains(m.Name, text) })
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
	return weightOf(members, passes) > weightOf(members, func(m *member) bool { return !passes(m) })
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

// withoutOwnTests returns the file and its groups up to the module of tests
// that ends it, which is not why it exists. There are no groups if it has no
// such module, or nothing else.
func withoutOwnTests(f *outline.File, groups [][]int) (code *outline.File, kept [][]int) {
	end := slices.IndexFunc(f.Decls, func(d record.Decl) bool { return isTestModule(&d) })
	if end < 0 || f.Decls[len(f.Decls)-1].End > f.Decls[end].End {
		return nil, nil
	}
	file, head := *f, *f.Outline // copies, since the caller's must stay whole
	head.Decls = slices.Clone(f.Decls[:end])
	file.Outline, code = &head, &file
	lastUnit := 0
	for i := range code.Decls {
		d := &code.Decls[i]
		n, _ := slices.BinarySearch(d.Uses, end)
		d.Uses, lastUnit = d.Uses[:n], max(lastUnit, d.Unit)
	}
	for _, units := range groups {
		if units = slices.DeleteFunc(slices.Clone(units), func(unit int) bool { return unit > lastUnit }); len(units) > 0 {
			kept = append(kept, units)
		}
	}
	return code, kept
}
