package cluster

import (
	"cmp"

	"irisd/stages/outline"
)

const (
	// A container is split by its members if it is most of the file. The
	// larger it is, the smaller the share that will do.
	smallContainer, smallContainerShare = 90, 0.85
	largeContainer, largeContainerShare = 200, 0.6
	hugeContainer, hugeContainerShare   = 400, 0.3
	// A head of up to bareHead lines says too little to be placed by itself.
	bareHead = 2
)

// containers returns the unit that each unit is a member of, or 0, given the
// declaration that opens each. A method declared outside its type is a member of it
// too. Only a top-level unit without an owner can gain such members, so there is no cycle.
func containers(f *outline.File, first []int) []int {
	container := make([]int, len(first))
	parents := f.Parents()
	outermost := map[string]int{}
	for i := range f.Decls {
		if d := &f.Decls[i]; d.Unit > 0 && d.Name != "" && d.Owner == "" && outermost[d.Name] == 0 {
			if opener := &f.Decls[first[d.Unit]]; opener.Depth == 0 && opener.Owner == "" {
				outermost[d.Name] = d.Unit
			}
		}
	}
	for unit := 1; unit < len(first); unit++ {
		if parent := parents[first[unit]]; parent >= 0 {
			container[unit] = f.Decls[parent].Unit
		} else {
			container[unit] = outermost[f.Decls[first[unit]].Owner]
		}
	}
	return container
}

// A tree holds units inside their containers. Unit 0 is the file.
type tree struct {
	members   [][]int
	outsideIn []int // every unit, each container before its members
	lines     []int // without members
	size      []int // with them
	code      []bool
}

func newTree(container, lines []int, code []bool) *tree {
	n := len(container)
	t := &tree{members: make([][]int, n), outsideIn: make([]int, 1, n), lines: lines, size: make([]int, n), code: code}
	for unit := 1; unit < n; unit++ {
		t.members[container[unit]] = append(t.members[container[unit]], unit)
	}
	for i := 0; i < len(t.outsideIn); i++ {
		t.outsideIn = append(t.outsideIn, t.members[t.outsideIn[i]]...)
	}
	for i := n - 1; i > 0; i-- {
		unit := t.outsideIn[i]
		t.size[unit] += lines[unit]
		t.size[container[unit]] += t.size[unit]
	}
	return t
}

// leaders returns the unit whose piece each unit belongs to, and which
// containers are split by their members.
func (t *tree) leaders() (leader []int, split []bool) {
	leader = make([]int, len(t.members))
	split = make([]bool, len(t.members))
	for _, unit := range t.outsideIn {
		kept := len(t.members[unit])
		if unit == 0 {
			kept = 0
		} else if kept > 0 && leader[unit] == unit && t.dominates(unit) {
			kept = t.keptByHead(unit)
			split[unit] = true
		}
		for i, member := range t.members[unit] {
			leader[member] = member
			if i < kept {
				leader[member] = leader[unit]
			}
		}
	}
	return leader, split
}

// families returns the outermost container that each unit is or is in, or 0 for
// a unit that stands alone.
func (t *tree) families() []int {
	family := make([]int, len(t.members))
	for _, unit := range t.outsideIn[1:] {
		for _, member := range t.members[unit] {
			family[unit] = cmp.Or(family[unit], unit)
			family[member] = family[unit]
		}
	}
	return family
}

func (t *tree) share(unit int) float64 {
	return float64(t.size[unit]) / float64(t.size[0])
}

func (t *tree) dominates(unit int) bool {
	size := t.size[unit]
	share := t.share(unit)
	return size >= smallContainer && share >= smallContainerShare ||
		size >= largeContainer && share >= largeContainerShare ||
		size >= hugeContainer && share >= hugeContainerShare
}

// keptByHead returns how many members stay with the head of a split container:
// the small fields that open it or, if the head would be bare, its first
// member, which is most often the constructor.
func (t *tree) keptByHead(unit int) int {
	members := t.members[unit]
	kept := 0
	for kept < len(members) && !t.code[members[kept]] && t.share(members[kept]) < loneDataShare {
		kept++
	}
	if kept == 0 && t.lines[unit] <= bareHead && !t.dominates(members[0]) {
		return 1
	}
	return kept
}
