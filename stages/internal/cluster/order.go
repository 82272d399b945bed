package cluster

import (
	"cmp"
	"math"
	"slices"
)

// readingOrder returns the place of each group, and the number of groups.
//
// A group comes the earlier the more code it sets in motion: its own, and that
// of the groups that it depends on, directly or not. So entry points precede
// what they call, and tables and small utilities come last. The head of a
// class that was split leads, since it introduces all the rest.
func readingOrder(pieces []piece, groupOf []int, refs matrix) (place []int, count int) {
	var groups []int // in source order
	place = make([]int, len(pieces))
	for _, g := range groupOf {
		if !slices.Contains(groups, g) {
			place[g] = len(groups)
			groups = append(groups, g)
		}
	}
	count = len(groups)
	flow, code := newMatrix(count), make([]int, count)
	for p, g := range groupOf {
		if pieces[p].code {
			code[place[g]] += pieces[p].lines
		}
		for q, h := range groupOf {
			if !pieces[q].head && pieces[p].code {
				flow[place[g]][place[h]] += refs[p][q]
			}
		}
	}
	reach := make([]int, len(pieces))
	for i, g := range groups {
		for _, reached := range dependencies(flow, i) {
			reach[g] += code[reached]
		}
	}
	if head := slices.IndexFunc(pieces, func(p piece) bool { return p.head }); head >= 0 {
		reach[groupOf[head]] = math.MaxInt
	}
	slices.SortStableFunc(groups, func(g, h int) int { return cmp.Compare(reach[h], reach[g]) })
	for i, g := range groups {
		place[g] = i
	}
	return place, count
}

// dependencies returns start and every group that it leads to. Of two groups
// that mention each other, the one that does so more depends on the other.
func dependencies(flow matrix, start int) []int {
	reached := []int{start}
	for i := 0; i < len(reached); i++ {
		from := reached[i]
		for to := range flow {
			if flow[from][to] > flow[to][from] && !slices.Contains(reached, to) {
				reached = append(reached, to)
			}
		}
	}
	return reached
}
