package cluster

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/stages/outline"
)

const (
	// A container is split by its members if it is most of the file. The
	// larger it is, the smaller the share that will do.
	smallContainer, smallContainerShare = 100, 0.8
	largeContainer, largeContainerShare = 200, 0.6
	hugeContainer, hugeContainerShare   = 400, 0.3
	// A function is one concern until it is this long.
	longFunction = 150
	// A head of up to bareHead lines says too little to be placed by itself.
	bareHead = 2
)

var constructors = []string{"new", "init", "__init__", "__new__", "initialize", "constructor", "__construct"}

// A node is a unit, with the declaration that opens it.
type node struct {
	*record.Decl
	container int
	members   []int
	lines     int  // of code, without members
	size      int  // with them
	runs      bool // it or a member declares a function
	split     bool // its members are placed one by one
	leader    int  // the unit whose piece it belongs to, or 0 for an inline test
	family    int  // the outermost container that it is or is in, or 0 if it stands alone
}

// A tree holds units inside their containers. Unit 0 is the file.
type tree []node

func newTree(f *outline.File, lines []int) tree {
	t := make(tree, len(lines))
	t[0].Decl = &record.Decl{}
	outermost := map[string]int{}
	for i, parent := range f.Parents() {
		d := &f.Decls[i]
		n := &t[d.Unit]
		if n.Decl == nil {
			*n = node{Decl: d, lines: lines[d.Unit], size: lines[d.Unit]}
			if parent >= 0 {
				n.container = f.Decls[parent].Unit
			}
		}
		n.runs = n.runs || d.Kind == record.Function
		if d.Name != "" && d.Owner == "" && n.Depth == 0 && n.Owner == "" {
			outermost[d.Name] = cmp.Or(outermost[d.Name], d.Unit)
		}
	}
	for unit := 1; unit < len(t); unit++ {
		n := &t[unit]
		if n.Depth == 0 {
			n.container = t.home(unit, outermost)
		}
		if !isTestModule(n.Decl) {
			t[n.container].members = append(t[n.container].members, unit)
		}
	}
	t.measure(0)
	return t
}

// isTestModule reports whether d is a module in which a Rust file keeps its own tests.
func isTestModule(d *record.Decl) bool {
	return d.Syntax == "mod_item" && d.End > d.Line && (d.Name == "test" || strings.HasSuffix(d.Name, "tests"))
}

// home returns the type that a top-level method, constructor or extension is part
// of, or 0. A type's home is an earlier type, so there is no cycle.
func (t tree) home(unit int, outermost map[string]int) int {
	n := &t[unit]
	home := outermost[n.Name]
	hasMembers := unit+1 < len(t) && t[unit+1].Depth > 0
	switch {
	case n.Owner != "":
		return outermost[n.Owner]
	case n.Kind == record.Function && len(n.Name) > 3 && strings.EqualFold(n.Name[:3], "new"):
		home = cmp.Or(outermost[n.Name[3:]], outermost[strings.ToLower(n.Name[3:4])+n.Name[4:]])
	case n.Kind != record.Type || home == unit || !hasMembers && n.Syntax == t[home].Syntax:
		return 0
	}
	if t[home].Kind != record.Type {
		return 0
	}
	return home
}

func (t tree) measure(unit int) {
	for _, member := range t[unit].members {
		t.measure(member)
		t[unit].size += t[member].size
		t[unit].runs = t[unit].runs || t[member].runs
	}
}

// divide gives a leader and a family to everything inside a unit. The head of a split
// container keeps its opening fields, its constructors and a function's variables.
func (t tree) divide(unit int) {
	n := &t[unit]
	n.split = unit == 0 || len(n.members) > 0 && t[n.container].split && t.dominates(unit)
	if len(n.members) > 0 {
		n.family = cmp.Or(n.family, unit)
	}
	opening := true
	for i, member := range n.members {
		m := &t[member]
		isField := !m.runs && t.share(member) < loneDataShare
		opening = opening && isField
		isLocal := isField && n.Kind != record.Type
		fillsHead := i == 0 && n.lines <= bareHead && !t.dominates(member)
		m.leader = member
		if !n.split || unit > 0 && (opening || isLocal || fillsHead || t.constructs(member)) {
			m.leader = n.leader
		}
		m.family = n.family
		t.divide(member)
	}
}

// constructs reports whether a unit is named as a constructor of its container is.
func (t tree) constructs(unit int) bool {
	name, owner := t[unit].Name, t[t[unit].container].Name
	return slices.Contains(constructors, name) || strings.EqualFold(name, "new"+owner) ||
		strings.TrimPrefix(name, "~") == owner && (t[unit].Kind == record.Function || t.dominates(unit))
}

func (t tree) share(unit int) float64 {
	return float64(t[unit].size) / float64(t[0].size)
}

func (t tree) dominates(unit int) bool {
	n := &t[unit]
	share := t.share(unit)
	if n.Kind == record.Function && n.size < longFunction {
		return false
	}
	// A large impl block or extension is split with its type.
	if n.container > 0 && n.Name == t[n.container].Name {
		return share >= hugeContainerShare
	}
	return n.size >= smallContainer && share >= smallContainerShare ||
		n.size >= largeContainer && share >= largeContainerShare ||
		n.size >= hugeContainer && share >= hugeContainerShare
}
