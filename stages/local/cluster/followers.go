package cluster

import "slices"

const (
	// A follower is a constant, a variable or an alias of up to followerLines that a function uses.
	followerLines = 8
	// A follower's odds are 1 in a group that uses it, and stayOdds in its own.
	stayOdds = 0.1
	// They are multiplied by namesakeOdds in the group of a namesake, and by breakOdds in
	// another group than the data beside it.
	namesakeOdds = 0.01
	breakOdds    = 0.05
	// Namesakes sway each other, so they take more rounds to settle.
	plainRounds, namesakeRounds = 2, 14
)

func (p *piece) follows() bool {
	return p.used && !p.runs && !p.head && p.lines <= followerLines
}

// placeFollowers moves each follower to a group that uses it, since followers look like
// each other whatever they are for. Of several such groups it takes the one that keeps
// its run of neighbours whole, which it finds by the forward-backward algorithm.
func (l *layout) placeFollowers(groupOf []int, users []pieceSet) {
	if !slices.ContainsFunc(l.pieces, func(p piece) bool { return p.follows() }) {
		return
	}
	n := len(groupOf)
	own := slices.Clone(groupOf)
	groups := slices.Max(own) + 1
	runs := make([]bool, groups)
	for p, g := range own {
		runs[g] = runs[g] || l.pieces[p].runs
	}
	odds, belief := newTable(n, groups), newTable(n, groups) // by piece and group
	rounds := plainRounds
	for round := 0; round < rounds; round++ {
		for p := range own {
			clear(odds[p])
			odds[p][own[p]] = stayOdds
			// A group without functions is a table, and stays whole.
			if !l.pieces[p].follows() || !runs[own[p]] {
				continue
			}
			for user := range own {
				if users[p].has(user) {
					odds[p][groupOf[user]] = 1
				}
			}
			for q := range own {
				if q != p && l.pieces[q].name == l.pieces[p].name {
					rounds = namesakeRounds
					for g := range groups {
						odds[p][g] *= 1 + namesakeOdds - belief[q][g]
					}
				}
			}
		}
		before, after := l.sweep(odds, groups, 0, 1), l.sweep(odds, groups, n-1, -1)
		for p := range own {
			sum := 0.0
			for g := range groups {
				sum += odds[p][g] * before[p][g] * after[p][g]
			}
			// Half of the old belief is kept, or namesakes would swap groups in every round.
			for g := range groups {
				belief[p][g] = (belief[p][g] + odds[p][g]*before[p][g]*after[p][g]/sum) / 2
			}
			groupOf[p] = slices.Index(belief[p], slices.Max(belief[p]))
		}
	}
}

// sweep returns the odds that the pieces on one side of each piece give to its groups.
func (l *layout) sweep(odds matrix, groups, start, step int) matrix {
	given := newTable(len(odds), groups)
	given[start] = slices.Repeat([]float64{1}, groups)
	for p, next := start, start+step; next >= 0 && next < len(odds); p, next = next, next+step {
		apart := breakOdds
		if l.pieces[p].runs || l.pieces[next].runs {
			apart = 1
		}
		sum := 0.0
		for g := range groups {
			sum += odds[p][g] * given[p][g]
		}
		for g := range groups {
			given[next][g] = apart + (1-apart)*odds[p][g]*given[p][g]/sum
		}
	}
	return given
}
