package wording

// This file ties a file's declarations to each other, and weighs them.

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

// A source is a file whose declarations are weighed and grouped.
type source struct {
	*outline.File
	place     place
	members   []member  // one for each declaration
	readings  []reading // one for each too
	groups    []*group
	leading   []*member // the members of all the groups, heaviest first
	modules   []string  // that it imports
	codeLines int       // of all the declarations but imports and a module of tests
	// prose holds the words that the comments write in capitals. It is nil until it is needed.
	prose map[string]bool
	// hasTests says that the file has tests, be they all of it or a module of it.
	hasTests bool
	// hasRoutes says that some declaration is a route.
	hasRoutes bool
	// exportsByKeyword says that what is not marked "export" is private.
	exportsByKeyword bool
}

// A member is a declaration with its importance.
type member struct {
	*record.Decl
	index  int
	parent *member // its class or container, or the type of a method's receiver
	parts  []*member
	group  *group
	lines  int // without those of its parts
	weight float64
	test   testKind
	// isTest says that it is built only for tests, in a file that may have other code.
	isTest bool
	// isEntry says that a function is there for other files, and not for those beside it.
	isEntry bool
	// isRepeated says that many types of the file have a method of this name.
	isRepeated bool
	// served counts the lines of the helpers that it uses.
	served int
	// isWhole says that most of its parts are in its own group.
	isWhole bool
	// section is the heading that the author wrote above it and its neighbours, if any.
	section string
}

// A reading keeps what has been read of a declaration, since labels, descriptions and the intent all ask.
type reading struct {
	words   []string
	phrases []nounPhrase
	comment *comment
	name    *name
	deed    *deed
	steps   *[]deed
}

// newSource puts the declarations that are in none of the groups in one more, at the end.
func newSource(f *outline.File, at place, groups [][]int) *source {
	s := &source{File: f, place: at, members: make([]member, len(f.Decls))}
	s.readings = make([]reading, len(f.Decls))
	s.findParents()
	s.findTests()
	s.findSections()
	s.findEntries()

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
			if !m.isTest {
				s.codeLines += m.lines
			}
		}
	}
	s.fillGroups()
	for _, g := range s.groups {
		g.keepWeightiest()
		s.leading = append(s.leading, g.members...)
	}
	sortByWeight(s.leading)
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
		s.hasRoutes = s.hasRoutes || isRoute(&s.members[i])
		s.exportsByKeyword = s.exportsByKeyword || hasPrefix(d.Signature, "export ", "pub ", "pub(")
	}
	for i, parent := range s.Parents() {
		m := &s.members[i]
		switch {
		case m.Kind == record.Import:
			s.modules = append(s.modules, m.Name)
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
		isInTest := parent >= 0 && s.members[parent].isTest
		m.isTest = isInTest || isTestModule(m.Decl) || s.isBuiltForTests(m)
		if m.parent != nil {
			m.parent.parts = append(m.parent.parts, m)
		}
	}
}

// findEntries tells the functions that other files use from their helpers. Where the language
// does not mark them, a function that nothing here uses must be there for other files.
func (s *source) findEntries() {
	const minRepeats = 8 // more than overloads explain
	users := make([]int, len(s.members))
	owners := map[string]int{}
	for i := range s.members {
		if m := &s.members[i]; m.Kind == record.Function && !m.isTest {
			if i == 0 || s.members[i-1].Name != m.Name {
				owners[m.Name]++
			}
			for _, used := range m.Uses {
				users[used]++
			}
		}
	}
	for i := range s.members {
		m := &s.members[i]
		isMarked := s.Traits().PublicByCapital || hasPrefix(m.Signature, "export ", "pub ", "public ")
		isDocumentedMethod := m.Docstring != "" && m.Depth > 0
		m.isEntry = m.Kind == record.Function && s.isPublic(m) && (isMarked || isDocumentedMethod || users[i] == 0)
		m.isRepeated = m.Owner != "" && owners[m.Name] >= minRepeats
	}
	for i := range s.members {
		m := &s.members[i]
		for _, used := range m.Uses {
			if helper := &s.members[used]; m.isEntry && helper.Kind == record.Function && !helper.isEntry {
				m.served += helper.lines / max(1, users[used])
			}
		}
	}
}

// weigh says how much a declaration counts towards what its group is about.
func (s *source) weigh(m *member) float64 {
	weight := math.Sqrt(float64(m.lines + m.served))
	switch {
	case m.test.isCase():
		return weight * 2
	case m.Kind == record.Statement && onlyExports(m.Signature),
		m.Name == "_",
		m.isValue() && isSpecial(m.Name),
		m.isNamespace(),
		isExtension(m.Decl) && m.parent != nil:
		return weight * 0.05
	case m.isValue() && m.parent != nil && m.parent.Kind == record.Function:
		return weight * 0.1
	case m.Kind == record.Statement, m.isValue() && m.parent != nil:
		weight *= 0.4
	case m.isValue():
		weight *= 0.6
	case m.Kind == record.Type && hasSuffix(m.Name, "Props", "Options"):
		weight *= 0.4
	case m.Kind == record.Type:
		weight++
	case m.isRoutine():
		return weight * 0.4
	case isConstructor(m), s.isFactory(m), m.lines+m.served <= 4 && m.Owner != "":
		weight *= 0.7
	}
	if m.isEntry || m.Kind != record.Function && s.isPublic(m) {
		return weight * 1.6
	}
	return weight
}

// imports reports whether the name of an imported module holds the text.
func (s *source) imports(text string) bool {
	return slices.ContainsFunc(s.modules, func(module string) bool { return strings.Contains(module, text) })
}
