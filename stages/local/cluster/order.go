package cluster

import (
	"cmp"
	"math"
	"slices"

	"irisd/internal/record"
)

// ownCodeWeight is how many lines of code that a group calls weigh as much as
// one of its own.
const ownCodeWeight = 3

// readingOrder returns the place of each group, and the number of groups.
//
// A group comes the earlier the more code it sets in motion: its own, and that
// of the groups that it calls, directly or not. So entry points precede what
// they call, and tables and small utilities come last. Its own code counts for
// more, or a thin adapter would precede the core that it leans on. The head of
// a class that was split leads, since it introduces all the rest.
func (l *layout) readingOrder(groupOf []int) (place []int, count int) {
	groups := slices.Compact(slices.Sorted(slices.Values(groupOf)))
	place = make([]int, len(l.pieces))
	for i, g := range groups {
		place[g] = i
	}
	code, calls := make([]int, len(groups)), newMatrix(len(groups))
	for p, g := range groupOf {
		if l.pieces[p].code {
			code[place[g]] += l.pieces[p].lines
		}
	}
	for i := range l.Decls {
		from := l.pieceOf(i)
		if from < 0 || !l.pieces[from].code {
			continue
		}
		for _, used := range l.Decls[i].Uses {
			if l.Decls[used].Kind == record.Function && !l.isInterior(used) {
				calls[place[groupOf[from]]][place[groupOf[l.pieceOf(used)]]]++
			}
		}
	}

	reach := make([]int, len(l.pieces))
	for i, g := range groups {
		reach[g] = ownCodeWeight * code[i]
		for _, reached := range dependencies(calls, i)[1:] {
			reach[g] += code[reached]
		}
	}
	if head := slices.IndexFunc(l.pieces, func(p piece) bool { return p.head }); head >= 0 {
		reach[groupOf[head]] = math.MaxInt
	}
	slices.SortStableFunc(groups, func(g, h int) int { return cmp.Compare(reach[h], reach[g]) })
	for i, g := range groups {
		place[g] = i
	}
	return place, len(groups)
}

// dependencies returns start and every group that it leads to. Of two groups
// that call each other, the one that does so more depends on the other.
func dependencies(calls matrix, start int) []int {
	reached := []int{start}
	for i := 0; i < len(reached); i++ {
		from := reached[i]
		for to := range calls {
			if calls[from][to] > calls[to][from] && !slices.Contains(reached, to) {
				reached = append(reached, to)
			}
		}
	}
	return reached
}
