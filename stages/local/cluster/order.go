package cluster

import (
	"cmp"
	"math"
	"slices"

	"irisd/internal/record"
)

// A line of a group's own code counts ownCodeWeight times as much as one that it calls.
// Otherwise a thin adapter would come before the core that it calls.
const ownCodeWeight = 3

// readingOrder returns the place of each group, and the number of groups.
//
// Groups are ordered by how much code they run: their own, and that of the groups
// that they call, directly or not. So entry points come first, and tables and small
// utilities last. The head of a class that was split comes before all, since it
// introduces the rest.
func (l *layout) readingOrder(groupOf []int) (place []int, count int) {
	groups := slices.Compact(slices.Sorted(slices.Values(groupOf)))
	place = make([]int, len(l.pieces))
	if len(groups) == 1 {
		return place, 1
	}
	for i, g := range groups {
		place[g] = i
	}
	code := make([]int, len(groups))
	calls := newMatrix(len(groups))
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
			if l.Decls[used].Kind == record.Function && l.pieceOf(used) >= 0 && !l.isInterior(used) {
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
