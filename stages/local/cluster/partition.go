package cluster

import (
	"math"
	"slices"
)

const (
	// resolution is the cost of putting two pieces in one group, which their
	// tie must outweigh. Raising it gives more and smaller groups.
	resolution = 0.75
	// lastResolution replaces resolution for the merge that would leave only two
	// groups, so that it happens only if they are clearly tied.
	lastResolution = 1.2

	// A group is a stray, and must join another, if it has fewer lines than
	// strayLines or than strayShare of the file. A lone function or type needs
	// loneLines, and a lone table, export list or statement loneDataShare too.
	strayLines    = 10
	strayShare    = 0.02
	loneLines     = 25
	loneDataShare = 0.15
)

// A group is a set of pieces, named by its first.
type group struct {
	first  int
	lines  int
	volume float64 // the ties that it could be expected to have
	lone   bool    // it holds one unit
	code   bool    // that unit is a function or a type
	merged bool
	stray  bool
}

// A merger joins groups, starting from one for each piece.
type merger struct {
	groups    []group
	groupOf   []int  // by piece
	ties      matrix // between groups, by their first pieces
	volume    float64
	fileLines float64
}

// partition returns each piece's group, and overwrites ties. It raises modularity
// greedily: groups merge while they are tied more strongly than their volumes predict.
// It leaves no stray and at most most groups. It leaves fewer than least only to be rid
// of a stray, or if two of the last three are clearly one.
func partition(ties matrix, pieces []piece, least, most int) []int {
	m := merger{ties: ties, groupOf: make([]int, len(pieces)), fileLines: float64(totalLines(pieces))}
	for i, degree := range ties.rowSums() {
		p := pieces[i]
		g := group{first: i, lines: p.lines, volume: (degree + p.mass) / 2, lone: p.mass == 1, code: p.code}
		g.stray = m.isStray(g)
		m.groups = append(m.groups, g)
		m.volume += g.volume
		m.groupOf[i] = i
	}
	for len(m.groups) > 1 {
		sound := 0
		for _, g := range m.groups {
			if !g.stray {
				sound++
			}
		}
		a, b, gain := m.bestPair(resolution, sound <= least)
		if gain <= 0 && sound < len(m.groups) {
			a, b, _ = m.bestPair(resolution, true)
		} else if gain <= 0 && sound <= most {
			break
		}
		m.merge(a, b)
	}
	if len(m.groups) == ordinaryLeast {
		// A group of one piece has no inner ties to compare with, so it is left alone.
		if a, b, gain := m.bestPair(lastResolution, false); gain > 0 && m.groups[a].merged && m.groups[b].merged {
			m.merge(a, b)
		}
	}
	return m.groupOf
}

func (m *merger) isStray(g group) bool {
	share := float64(g.lines) / m.fileLines
	return g.lines < strayLines || share < strayShare || g.lone && (g.lines < loneLines || !g.code && share < loneDataShare)
}

// bestPair returns the two groups, a before b, that gain most by merging. The
// gain is relative to their size, or large groups would swallow everything.
func (m *merger) bestPair(price float64, withStray bool) (a, b int, gain float64) {
	gain = math.Inf(-1)
	for j, h := range m.groups {
		ties := m.ties[h.first]
		cost := price * h.volume / m.volume
		for i := range m.groups[:j] {
			g := &m.groups[i]
			if withStray && !g.stray && !h.stray {
				continue
			}
			surplus := ties[g.first] - cost*g.volume
			if size := g.volume * h.volume; surplus > gain*size {
				a, b = i, j
				gain = surplus / size
			}
		}
	}
	return a, b, gain
}

func (m *merger) merge(a, b int) {
	g, h := &m.groups[a], m.groups[b]
	for p, first := range m.groupOf {
		if first == h.first {
			m.groupOf[p] = g.first
		}
	}
	for _, other := range m.groups {
		m.ties.tie(g.first, other.first, m.ties[h.first][other.first])
	}
	g.lines += h.lines
	g.volume += h.volume
	g.lone = false
	g.merged = true
	g.stray = m.isStray(*g)
	m.groups = slices.Delete(m.groups, b, b+1)
}
