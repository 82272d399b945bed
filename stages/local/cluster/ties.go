package cluster

import (
	"math"
	"slices"
)

// What each kind of evidence adds to a tie, at most.
const (
	textWeight      = 1.0
	nameWeight      = 0.5
	referenceWeight = 1.2
	neighbourWeight = 0.25
	// Order says more in a file of under modestFile lines, among data, and among the members of one class.
	peerWeight = 0.6
	// Calls say less there, since members of every concern call each other.
	kinShare = 0.45
	// Data that no function uses is a table for other files.
	tableWeight = 0.1
)

const (
	// neighbourDecay weakens a tie for each piece that stands in between.
	neighbourDecay = 0.4
	neighbourhood  = 5
	// indirectWeight is the weight of ties through a third piece.
	indirectWeight = 2.0
	// bulkDamping weakens those ties if the third piece is much of the file.
	bulkDamping = 8.0
	// foreignWeight scales the tie from a member of a split class to another class or
	// section. sectionWeight scales any other tie across a heading.
	foreignWeight = 0.2
	sectionWeight = 0.6
)

// users returns, for each piece, the others that mention it. It also marks the used pieces.
func (l *layout) users() []pieceSet {
	users := make([]pieceSet, len(l.pieces))
	// Going backwards marks the data that only used data mentions, since that is declared first.
	for i := range slices.Backward(l.Decls) {
		for _, used := range l.Decls[i].Uses {
			from, to := l.pieceOf(i), l.pieceOf(used)
			if from >= 0 && to >= 0 && from != to && !l.isInterior(used) {
				users[to].add(only(from))
				l.pieces[to].used = l.pieces[to].used || l.pieces[from].runs || l.pieces[from].used
			}
		}
	}
	return users
}

// isInterior reports whether a declaration is a member of a class that was not split.
// References to those are matched by bare names such as "close", and are often wrong.
func (l *layout) isInterior(decl int) bool {
	d := &l.Decls[decl]
	return d.Owner != "" && !l.tree[l.tree[d.Unit].container].split
}

// ties returns how strongly each pair of pieces belongs together.
func (l *layout) ties(users []pieceSet) matrix {
	m := newMatrix(len(l.pieces))
	l.tieByVocabulary(m)
	m.tieByReferences(users, l.pieces)
	l.tieNeighbours(m)
	m.tieData(l.pieces)
	m.sharpen()
	m = m.withIndirectTies(l.pieces)
	m.balance(l.pieces)
	m.keepApart(l.pieces)
	return m
}

// tieByReferences ties each piece to its users, less so if it has many.
func (m matrix) tieByReferences(usersOf []pieceSet, pieces []piece) {
	users := make([]int, 0, maxPieces)
	for used := range usersOf {
		users = usersOf[used].appendTo(users[:0])
		for _, user := range users {
			weight := referenceWeight / math.Sqrt(float64(len(users)))
			if pieces[user].fragment && pieces[user].family == pieces[used].family {
				weight *= kinShare
			}
			m.tie(user, used, weight)
		}
	}
}

// tieNeighbours ties the pieces that stand near each other. A piece whose
// parts are scattered comes up in the sequence more than once.
func (l *layout) tieNeighbours(m matrix) {
	sequence := slices.Compact(slices.DeleteFunc(slices.Clone(l.pieceOfUnit), func(p int) bool { return p < 0 }))
	near := newMatrix(len(m))
	for i, a := range sequence {
		weight := neighbourWeight
		p, next := &l.pieces[a], &l.pieces[sequence[min(i+1, len(sequence)-1)]]
		areKin := p.fragment && p.family == next.family
		areData := !p.runs && !next.runs
		if areKin || areData || l.tree[0].size < modestFile {
			weight = peerWeight
		}
		for _, b := range sequence[i+1 : min(i+1+neighbourhood, len(sequence))] {
			if extra := weight - near[a][b]; a != b && extra > 0 {
				near.tie(a, b, extra)
				m.tie(a, b, extra)
			}
			weight *= neighbourDecay
		}
	}
}

// tieData ties the data that no function uses, and unties two followers of one name,
// which only look alike.
func (m matrix) tieData(pieces []piece) {
	for a := range pieces {
		for b := range pieces {
			p, q := &pieces[a], &pieces[b]
			if p.follows() && p.name == q.name {
				m[a][b] = 0
			} else if a != b && !p.runs && !q.runs && !p.used && !q.used {
				m[a][b] += tableWeight
			}
		}
	}
}

// sharpen makes one strong tie outweigh many faint ones.
func (m matrix) sharpen() {
	for _, row := range m {
		for i, weight := range row {
			row[i] = weight * math.Sqrt(weight)
		}
	}
}

// withIndirectTies also ties pieces that are tied to the same third one, such
// as two that call one function. A large third piece passes on less, or else the
// tables that it uses would be tied more to its other partners than to it.
func (m matrix) withIndirectTies(pieces []piece) matrix {
	sums := m.rowSums()
	result := newMatrix(len(m))
	var mass float64
	for _, p := range pieces {
		mass += p.mass
	}
	for i, p := range pieces {
		sums[i] *= 1 + bulkDamping*p.mass/mass
	}
	share := make([]float64, len(m))
	for a := range m {
		for via, weight := range m[a] {
			share[via] = weight / sums[via]
		}
		for b := range a {
			result.tie(a, b, m[a][b]+indirectWeight*dot(share, m[b]))
		}
	}
	return result
}

// balance scales ties so that a piece's influence depends on its mass, and not on
// how wordy it is or how much it is used.
func (m matrix) balance(pieces []piece) {
	scale := m.rowSums()
	for p, sum := range scale {
		scale[p] = math.Cbrt(pieces[p].mass) / math.Sqrt(sum)
	}
	for a, row := range m {
		for b := range row {
			row[b] *= scale[a] * scale[b]
		}
	}
}

// keepApart weakens the ties across a heading. It also stops the members of a split class
// from drifting to other classes, whose constructors and methods often look just like them.
func (m matrix) keepApart(pieces []piece) {
	for a := range pieces {
		for b := range pieces {
			p, q := &pieces[a], &pieces[b]
			isForeign := (p.fragment || q.fragment) && p.family != q.family && p.family != 0 && q.family != 0
			if isForeign || p.section != q.section && p.fragment && q.fragment {
				m[a][b] *= foreignWeight
			} else if p.section != q.section {
				m[a][b] *= sectionWeight
			}
		}
	}
}
