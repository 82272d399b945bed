package cluster

import (
	"math"
	"slices"
)

const (
	// resolution is the cost of putting two pieces in one group, which their
	// tie must outweigh. Raising it gives more and smaller groups.
	resolution = 0.68
	// degreeShare is how much of a piece's volume comes from its ties, and not from its mass.
	degreeShare = 0.25

	// A group is a stray, and must join another, if it has fewer lines than
	// strayLines or, with few units, than strayShare of the file. Below loneShare, a
	// lone function or type needs loneLines, or helperLines if others use it. Data
	// that is alone or that others use needs loneDataShare.
	fewUnits      = 6
	loneShare     = 0.3
	helperLines   = 45
	strayLines    = 10
	strayShare    = 0.02
	loneLines     = 25
	loneDataShare = 0.15
)

// A group is a set of pieces, named by its first.
type group struct {
	piece  // the sum of them
	first  int
	volume float64 // the ties that it could be expected to have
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

// partition returns each piece's group, numbered from 0, and overwrites ties. It raises modularity
// greedily: groups merge while they are tied more strongly than their volumes predict.
// It leaves no stray and at most most groups. It leaves fewer than least only to be rid
// of a stray.
func partition(ties matrix, pieces []piece, least, most int) []int {
	m := merger{ties: ties, groups: make([]group, 0, len(pieces)), groupOf: make([]int, len(pieces))}
	for _, p := range pieces {
		m.fileLines += float64(p.lines)
	}
	for i, degree := range ties.rowSums() {
		g := group{piece: pieces[i], first: i, volume: degreeShare*degree + (1-degreeShare)*pieces[i].mass}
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
		a, b, gain := m.bestPair(sound <= least)
		if gain <= 0 && sound < len(m.groups) {
			a, b, _ = m.bestPair(true)
		} else if gain <= 0 && sound <= most {
			break
		}
		m.merge(a, b)
	}
	for p, first := range m.groupOf {
		m.groupOf[p] = slices.IndexFunc(m.groups, func(g group) bool { return g.first == first })
	}
	return m.groupOf
}

func (m *merger) isStray(g group) bool {
	share := float64(g.lines) / m.fileLines
	lone := g.mass == 1 || g.head && g.mass <= 2
	isTiny := g.lines < strayLines || share < strayShare && g.mass < fewUnits
	isHelper := lone && share < loneShare && (g.lines < loneLines || g.used && g.lines < helperLines)
	isData := lone && !g.code || g.used && !g.runs
	return isTiny || isHelper || isData && share < loneDataShare
}

// bestPair returns the two groups, a before b, that gain most by merging. The
// gain is relative to their size, or large groups would swallow everything.
func (m *merger) bestPair(withStray bool) (a, b int, gain float64) {
	gain = math.Inf(-1)
	for j := range m.groups {
		h := &m.groups[j]
		ties := m.ties[h.first]
		cost := resolution * h.volume / m.volume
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
	g.mass += h.mass
	g.runs = g.runs || h.runs
	g.used = g.used && h.used
	g.stray = m.isStray(*g)
	m.groups = slices.Delete(m.groups, b, b+1)
}
