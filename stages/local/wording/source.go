package wording

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/stages/outline"
)

// maxMembers is how many of a group's heaviest members are considered.
const maxMembers = 20

// A source is a file whose declarations are weighed, grouped and have their names parsed.
type source struct {
	*outline.File
	vocabulary
	members   []member // one for each declaration
	groups    []*group
	declLines int // of all the declarations but imports
	// stemWeights is the weight, by stem, of the members whose names have the word.
	stemWeights map[int32]float64
	// hasTests says that the file exists for its tests.
	hasTests bool
	// hasRoutes says that some declaration is a route.
	hasRoutes bool
	// exportsByKeyword says that what is not marked "export" is private.
	exportsByKeyword bool
}

// A member is a declaration with its importance and its parsed name.
type member struct {
	*record.Decl
	name
	index  int
	parent *member // its class or container, or the type of a method's receiver
	parts  []*member
	group  *group
	lines  int // without those of its parts
	weight float64
	test   testKind
	// fromBody says that the declared name means nothing, and name was taken from the body.
	fromBody bool
}

// A group is the members of one block.
type group struct {
	// members are in order of weight. A container that is here with most of
	// its parts stands for them, and carries their weight.
	members []*member
	count   int // of members, before the light ones were dropped
	weight  float64
	topic   topic
}

// newSource puts the declarations that are in none of the groups in one more, at the end.
func newSource(f *outline.File, groups [][]int) *source {
	s := &source{File: f, members: make([]member, len(f.Decls)), stemWeights: map[int32]float64{}}
	size := min(2*len(f.Decls), 256)
	s.vocabulary = vocabulary{words: make(map[string]*word, size), stems: make(map[string]int32, size/2)}
	s.findParents()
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
			m.group = cmp.Or(groupOf[m.Unit], s.groups[len(groups)])
			m.weight = s.weigh(m)
			s.declLines += m.lines
		}
	}
	s.fillGroups()
	for _, g := range s.groups {
		sortByWeight(g.members)
		g.count = len(g.members)
		g.members = take(g.members, maxMembers)
		for _, m := range g.members {
			m.name = s.parseName(m)
			g.weight += m.weight
			for _, w := range m.object {
				s.stemWeights[w.stem] += m.weight
			}
		}
	}
	if rest := s.groups[len(groups)]; rest.count == 0 {
		s.groups = s.groups[:len(groups)]
	}
	return s
}

// findParents ties each declaration to its container.
func (s *source) findParents() {
	types := map[string]*member{}
	for i := range s.Decls {
		d := &s.Decls[i]
		s.members[i] = member{Decl: d, index: i, lines: d.End - d.Start + 1}
		if d.Kind == record.Type && d.Owner == "" && !isExtension(d) {
			types[d.Name] = &s.members[i]
		}
		s.noteType(either(d.Kind == record.Type, d.Name, d.Owner))
		s.hasRoutes = s.hasRoutes || isRoute(&s.members[i])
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
	case m.Kind == record.Statement && onlyExports(m.Signature), isTestModule(m.Decl), isExtension(m.Decl) && m.parent != nil:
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

// fillGroups lists each group's members. A container whose parts are mostly in its
// own group is listed in their place.
func (s *source) fillGroups() {
	folded := make([]bool, len(s.members))
	for i := len(s.members) - 1; i >= 0; i-- {
		m := &s.members[i]
		var here, all float64
		for _, part := range m.parts {
			all += part.weight
			if part.group == m.group {
				here += part.weight
			}
		}
		if here < 0.6*all || isAnonymous(m) || isTestModule(m.Decl) {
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

func sortByWeight(members []*member) {
	slices.SortFunc(members, func(a, b *member) int { return cmp.Or(cmp.Compare(b.weight, a.weight), a.index-b.index) })
}

// parseName parses a member's name or, if that means nothing, takes one from its body.
func (s *source) parseName(m *member) name {
	var n name
	switch {
	case m.test.isCase():
		return s.testName(m)
	case m.test == testHook, isMain(m), isSpecial(m.Name) && !isConstructor(m), m.Name == "" && onlyExports(m.Signature):
		return name{}
	case isRoute(m):
		return s.routeName(m)
	case isConstructor(m):
		return name{verb: dictionary()["setup"].verb}
	case isAnonymous(m):
	case m.Kind == record.Function && !s.isComponent(m):
		n = verbName(s.split(s.splitAfterVerb(m)))
		if n.verb != nil && m.lines <= 6 {
			n.verb = cmp.Or(accessors[n.verb.base], n.verb)
		}
	default:
		n = s.nounName(m.Name)
	}
	if s.hasTests && len(n.object) > 1 && n.object[0].text == "Test" {
		n = verbName(n.object[1:])
	}
	if n.meaningless() && m.Name != "_" {
		m.fromBody = true
		return s.bodyName(m)
	}
	return n
}

// imports reports whether the name of an imported module holds the text.
func (s *source) imports(text string) bool {
	return slices.ContainsFunc(s.members, func(m member) bool { return m.Kind == record.Import && strings.Contains(m.Name, text) })
}

// allMembers returns the members of all the groups, heaviest first.
func (s *source) allMembers() []*member {
	var all []*member
	for _, g := range s.groups {
		all = append(all, g.members...)
	}
	sortByWeight(all)
	return all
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

// withoutOwnTests cuts off the module of tests that ends a Rust file, since the intent
// should not speak of it. It returns no groups if there is no such module, or nothing else.
func withoutOwnTests(f *outline.File, groups [][]int) (code *outline.File, kept [][]int) {
	end := slices.IndexFunc(f.Decls, func(d record.Decl) bool { return isTestModule(&d) })
	if end < 0 || f.Decls[len(f.Decls)-1].End > f.Decls[end].End {
		return nil, nil
	}
	// These are copies, since the caller's file must stay whole.
	code = new(*f)
	code.Outline = new(*f.Outline)
	code.Decls = slices.Clone(f.Decls[:end])
	lastUnit := 0
	for i := range code.Decls {
		d := &code.Decls[i]
		n, _ := slices.BinarySearch(d.Uses, end)
		d.Uses = d.Uses[:n]
		lastUnit = max(lastUnit, d.Unit)
	}
	for _, units := range groups {
		units = slices.DeleteFunc(slices.Clone(units), func(unit int) bool { return unit > lastUnit })
		if len(units) > 0 {
			kept = append(kept, units)
		}
	}
	return code, kept
}
