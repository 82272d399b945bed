package cluster

import (
	"iter"
	"math"

	"irisd/internal/text/lex"
)

// maxProse is how many bytes of a comment or string are read. Its start
// names the subject; the rest may be megabytes of data.
const maxProse = 200

// tieByVocabulary ties the pieces that have the same words, in their text and in their names.
func (l *layout) tieByVocabulary(m matrix) {
	v := vocabularies.Get().(*vocabulary)
	defer vocabularies.Put(v)
	m.tieByTerms(l.textTerms(v), textWeight)
	m.tieByTerms(l.nameTerms(v), nameWeight)
}

// nameTerms returns the pieces that have each word in a declared name or its
// owner's. The result is valid until v is used again.
func (l *layout) nameTerms(v *vocabulary) []term {
	v.words.reset()
	for i := range l.Decls {
		if p := l.pieceOf(i); p >= 0 {
			v.words.addWords(l.Decls[i].Name, only(p))
			v.words.addWords(l.Decls[i].Owner, only(p))
		}
	}
	return v.stemWords()
}

// textTerms returns the pieces that have each identifier, and each word of an
// identifier, a comment or a string. The result is valid until v is used again.
func (l *layout) textTerms(v *vocabulary) []term {
	v.identifiers.reset()
	v.words.reset()
	for unit, tokens := range l.tokensByUnit() {
		if l.pieceOfUnit[unit] < 0 {
			continue
		}
		piece := only(l.pieceOfUnit[unit])
		for _, token := range tokens {
			switch token.Kind {
			case lex.Identifier:
				v.identifiers.add(token.Text(l.Text), piece)
			case lex.Comment, lex.String:
				text := token.Text(l.Text)
				v.words.addWords(text[:min(len(text), maxProse)], piece)
			default:
			}
		}
	}
	for _, identifier := range v.identifiers.terms {
		v.words.addWords(identifier.text, identifier.pieces)
	}
	v.identifiers.terms = append(v.identifiers.terms, v.stemWords()...)
	return v.identifiers.terms
}

// tokensByUnit yields each run of lines that one unit has, as the tokens that begin there.
func (l *layout) tokensByUnit() iter.Seq2[int, []lex.Token] {
	return func(yield func(int, []lex.Token) bool) {
		rest := l.Tokens
		for line := 1; line <= l.Lines; line++ {
			unit := l.unitOfLine[line]
			if line < l.Lines && l.unitOfLine[line+1] == unit {
				continue
			}
			after := l.TokensFrom(l.Index.Start(line + 1))
			if !yield(unit, rest[:len(rest)-len(after)]) {
				return
			}
			rest = after
		}
	}
}

// tieByTerms adds to each tie the cosine of the two pieces' terms, times
// weight. A term counts for more the fewer pieces have it.
func (m matrix) tieByTerms(terms []term, weight float64) {
	n := len(m)
	rarity := make([]float64, n+1)
	for count := 1; count <= n; count++ {
		idf := math.Log(float64(n+1) / float64(count))
		rarity[count] = idf * idf
	}
	shared := newMatrix(n)
	pieces := make([]int, 0, n)
	for i := range terms {
		pieces = terms[i].pieces.appendTo(pieces[:0])
		worth := rarity[len(pieces)]
		for k, a := range pieces {
			row := shared[a]
			for _, b := range pieces[:k+1] {
				row[b] += worth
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
