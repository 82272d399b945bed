package cluster

import (
	"math"
	"math/bits"
	"strings"

	"irisd/internal/lex"
	"irisd/internal/words"
)

// maxProse is how many bytes of a comment or string are read. Its start
// names the subject; the rest may be megabytes of data.
const maxProse = 400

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
type glossary struct {
	index  map[string]int
	terms  []string
	pieces []pieceSet
}

func newGlossary(size int) *glossary {
	return &glossary{make(map[string]int, size), make([]string, 0, size), make([]pieceSet, 0, size)}
}

func (g *glossary) add(term string, pieces pieceSet) {
	if i, known := g.index[term]; known {
		g.pieces[i].add(pieces)
		return
	}
	g.index[term] = len(g.terms)
	g.terms = append(g.terms, term)
	g.pieces = append(g.pieces, pieces)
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

// nameTerms returns the pieces that have each word in a declared name.
func (l *layout) nameTerms() []pieceSet {
	names := newGlossary(min(len(l.Decls), 1024))
	for i := range l.Decls {
		if p := l.pieceOf(i); p >= 0 {
			names.addWords(l.Decls[i].Name, only(p))
		}
	}
	return names.stems()
}

// textTerms returns the pieces that have each identifier, and each word of an
// identifier, a comment or a string.
func (l *layout) textTerms() []pieceSet {
	size := min(l.Lines/2, 1024)
	identifiers, prose := newGlossary(size), newGlossary(size)
	line, lineEnd, p := 0, 0, -1
	for _, token := range l.Tokens {
		if int(token.Start) >= lineEnd {
			line, lineEnd = l.advance(line, token)
			p = l.pieceOfUnit[l.unitOfLine[line]]
		}
		switch {
		case p < 0:
		case token.Kind == lex.Identifier:
			identifiers.add(token.Text(l.Text), only(p))
		case token.Kind == lex.Comment || token.Kind == lex.String:
			text := token.Text(l.Text)
			prose.addWords(text[:min(len(text), maxProse)], only(p))
		}
	}
	for i, identifier := range identifiers.terms {
		prose.addWords(identifier, identifiers.pieces[i])
	}
	return append(identifiers.pieces, prose.stems()...)
}

// tieByTerms adds to each tie the cosine of the two pieces' terms, times
// weight. A term counts for more the fewer pieces have it.
func (m matrix) tieByTerms(terms []pieceSet, weight float64) {
	n := len(m)
	rarity := make([]float64, n+1)
	for count := 1; count <= n; count++ {
		idf := math.Log(float64(n+1) / float64(count))
		rarity[count] = idf * idf
	}
	shared := newMatrix(n)
	pieces := make([]int, 0, n)
	for i := range terms {
		pieces = terms[i].appendTo(pieces[:0])
		for k, a := range pieces {
			for _, b := range pieces[:k+1] {
				shared[a][b] += rarity[len(pieces)]
			}
		}
	}
	for a := range n {
		for b := range a {
			if shared[a][b] > 0 {
				m.tie(a, b, weight*shared[a][b]/math.Sqrt(shared[a][a]*shared[b][b]))
			}
		}
	}
}
