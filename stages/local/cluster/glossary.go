package cluster

import (
	"hash/maphash"
	"math/bits"
	"strings"

	"irisd/internal/text/words"
)

// A pieceSet has a bit for each piece.
type pieceSet [(maxPieces + 63) / 64]uint64

func only(piece int) (s pieceSet) {
	s[piece/64] = 1 << (piece % 64)
	return s
}

func (s *pieceSet) add(other pieceSet) {
	for i := range s {
		s[i] |= other[i]
	}
}

func (s *pieceSet) appendTo(pieces []int) []int {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			pieces = append(pieces, i*64+bits.TrailingZeros64(word))
		}
	}
	return pieces
}

// A glossary says which pieces have each term, in order of first sight.
//
// Every word of every file passes through one, so it is a bare hash table,
// which is cheaper than a map both to set up and to fill.
type glossary struct {
	slots  []int32 // an index into terms, plus 1; a power of two of them
	terms  []string
	pieces []pieceSet
}

// seed decides only where a term is kept, never the order of terms.
var seed = maphash.MakeSeed()

func newGlossary(size int) *glossary {
	return &glossary{make([]int32, 2<<bits.Len(uint(size))), make([]string, 0, size), make([]pieceSet, 0, size)}
}

func (g *glossary) add(term string, pieces pieceSet) {
	slot := g.slot(term)
	if *slot > 0 {
		g.pieces[*slot-1].add(pieces)
		return
	}
	g.terms = append(g.terms, term)
	g.pieces = append(g.pieces, pieces)
	*slot = int32(len(g.terms))
	if 2*len(g.terms) > len(g.slots) {
		g.slots = make([]int32, 4*len(g.slots))
		for i, term := range g.terms {
			*g.slot(term) = int32(i + 1)
		}
	}
}

// slot returns the slot that holds the term, or the empty one that would.
func (g *glossary) slot(term string) *int32 {
	for at := maphash.String(seed, term); ; at++ {
		if slot := &g.slots[at&uint64(len(g.slots)-1)]; *slot == 0 || g.terms[*slot-1] == term {
			return slot
		}
	}
}

func (g *glossary) addWords(text string, pieces pieceSet) {
	for word := range words.All(text) {
		if len(word) > 1 {
			g.add(word, pieces)
		}
	}
}

// stems returns the pieces that have each stem of the glossary's words.
func (g *glossary) stems() []pieceSet {
	stems := newGlossary(len(g.terms))
	for i, word := range g.terms {
		if word = strings.ToLower(word); !words.IsFiller(word) {
			stems.add(words.Stem(word), g.pieces[i])
		}
	}
	return stems.pieces
}
