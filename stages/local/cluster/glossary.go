package cluster

import (
	"hash/maphash"
	"math/bits"
	"strings"
	"sync"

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

func (s *pieceSet) has(piece int) bool { return s[piece/64]>>(piece%64)&1 == 1 }

func (s *pieceSet) appendTo(pieces []int) []int {
	for i, word := range s {
		for ; word != 0; word &= word - 1 {
			pieces = append(pieces, i*64+bits.TrailingZeros64(word))
		}
	}
	return pieces
}

// A term is a text that is told from others by its hash. At 64 bits, chance makes no two in a file equal.
type term struct {
	text   string
	hash   uint64
	pieces pieceSet // those that have it
}

var termSeed = maphash.MakeSeed()

// A glossary lists terms in order of first sight. It is a hash table of its own because
// nearly every token comes here, and a map that has grown is costly to clear for a small file.
type glossary struct {
	terms []term
	slots []int32 // 0, or 1 more than an index into terms
}

// reset empties the glossary, and keeps its memory.
func (g *glossary) reset() {
	clear(g.terms)
	g.terms = g.terms[:0]
	g.resize(1024)
}

// resize sets the number of slots, which is a power of two.
func (g *glossary) resize(size int) {
	g.slots = append(g.slots[:0], make([]int32, size)...)
	for i := range g.terms {
		*g.slot(g.terms[i].hash) = int32(i + 1)
	}
}

// slot returns the slot that has a hash, or else the free one where it belongs.
func (g *glossary) slot(hash uint64) *int32 {
	for at := int(hash); ; at++ {
		slot := &g.slots[at&(len(g.slots)-1)]
		if *slot == 0 || g.terms[*slot-1].hash == hash {
			return slot
		}
	}
}

// add notes that some pieces have a term.
func (g *glossary) add(text string, pieces pieceSet) {
	hash := maphash.String(termSeed, text)
	slot := g.slot(hash)
	if *slot > 0 {
		g.terms[*slot-1].pieces.add(pieces)
		return
	}
	g.terms = append(g.terms, term{text, hash, pieces})
	*slot = int32(len(g.terms))
	if 4*len(g.terms) > len(g.slots) {
		g.resize(4 * len(g.slots))
	}
}

// addWords notes that some pieces have the words of a text.
func (g *glossary) addWords(text string, pieces pieceSet) {
	for word := range words.All(text) {
		if len(word) > 1 {
			g.add(word, pieces)
		}
	}
}

// A vocabulary holds a file's terms.
type vocabulary struct {
	identifiers, words, stems glossary
}

// vocabularies go from file to file, or their tables would be a third of all that the analyst allocates.
var vocabularies = sync.Pool{New: func() any { return new(vocabulary) }}

// stemWords returns the stems of the vocabulary's words.
func (v *vocabulary) stemWords() []term {
	v.stems.reset()
	for _, word := range v.words.terms {
		if lower := strings.ToLower(word.text); !words.IsFiller(lower) {
			v.stems.add(words.Stem(lower), word.pieces)
		}
	}
	return v.stems.terms
}
