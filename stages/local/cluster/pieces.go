package cluster

import (
	"irisd/internal/record"
	"irisd/internal/text/lex"
	"irisd/stages/outline"
)

const (
	// maxPieces bounds every matrix. Beyond it, neighbours share a piece.
	maxPieces = 128
	// memberMass is the mass of a unit nested in a container that stays whole.
	// A unit that stands by itself in the source has 1.
	memberMass = 0.25
)

// A piece is a set of units that stay together.
type piece struct {
	lines int
	// mass counts the piece's units, with less for members.
	mass float64
	// code is set if the piece declares a function or a type.
	code bool
	// head is set for what is left of a container that was split.
	head bool
	// family names the container that the piece is or comes from, if any, and
	// fragment says that it was split.
	family   int
	fragment bool
}

// A layout is a file cut into pieces, which are numbered in source order.
type layout struct {
	*outline.File
	pieces      []piece
	pieceOfUnit []int // -1 for 0, which is no unit
	unitOfLine  []int
}

func cut(f *outline.File) *layout {
	l := &layout{File: f, unitOfLine: make([]int, f.Lines+1)}
	code := make([]bool, len(f.Decls)+1) // whether each unit has a function or a type
	first := []int{-1}                   // the declaration that opens each unit
	for i := range f.Decls {
		d := &f.Decls[i]
		if d.Unit == len(first) {
			first = append(first, i)
		}
		code[d.Unit] = code[d.Unit] || d.Kind == record.Function || d.Kind == record.Type
		for line := d.Top; d.Unit > 0 && line <= min(d.Bottom, f.Lines); line++ {
			l.unitOfLine[line] = d.Unit
		}
	}
	lines := l.codeLines(len(first))

	t := newTree(containers(f, first), lines, code)
	leader, split := t.leaders()
	family := t.families()
	l.numberPieces(leader)
	for unit := 1; unit < len(first); unit++ {
		p := &l.pieces[l.pieceOfUnit[unit]]
		p.lines += lines[unit]
		p.code = p.code || code[unit]
		p.head = p.head || split[unit]
		p.family = family[unit]
		p.fragment = split[p.family]
		switch {
		case leader[unit] == unit || f.Decls[first[unit]].Depth == 0:
			p.mass++
		case !split[leader[unit]]:
			p.mass += memberMass
		}
	}
	return l
}

// codeLines counts, for each unit, the lines on which a token of code begins.
// Comments, docstrings and blank lines add nothing to its size.
func (l *layout) codeLines(units int) []int {
	lines := make([]int, units)
	var line, lineEnd int
	for _, token := range l.Tokens {
		if int(token.Start) < lineEnd || token.Kind == lex.Comment {
			continue
		}
		line, lineEnd = l.advance(line, token)
		lines[l.unitOfLine[line]]++
	}
	return lines
}

// advance searches on from a line for the token's line. It returns that line and
// the offset of its end.
func (l *layout) advance(line int, to lex.Token) (int, int) {
	for line < l.Lines && l.Index.Start(line+1) <= int(to.Start) {
		line++
	}
	return line, l.Index.Start(line + 1)
}

// pieceOf returns the piece of a declaration, or -1 for an import.
func (l *layout) pieceOf(decl int) int {
	return l.pieceOfUnit[l.Decls[decl].Unit]
}

// numberPieces makes a piece for each leader, or for each run of leaders if
// there are too many.
func (l *layout) numberPieces(leader []int) {
	rank := make([]int, len(leader))
	count := 0
	for unit := 1; unit < len(leader); unit++ {
		if leader[unit] == unit {
			rank[unit] = count
			count++
		}
	}
	l.pieces = make([]piece, min(count, maxPieces))
	l.pieceOfUnit = make([]int, len(leader))
	l.pieceOfUnit[0] = -1
	for unit := 1; unit < len(leader); unit++ {
		l.pieceOfUnit[unit] = rank[leader[unit]] * len(l.pieces) / count
	}
}

func totalLines(pieces []piece) int {
	lines := 0
	for _, p := range pieces {
		lines += p.lines
	}
	return lines
}
