package concordance

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A vector lists only the terms whose weight is not 0. Its Euclidean length is 1,
// unless it has no terms.
type vector []component

type component struct {
	term   int
	weight float64
}

func (v vector) dot(dense []float64) (sum float64) {
	for _, c := range v {
		sum += c.weight * dense[c.term]
	}
	return sum
}

func (v vector) addTo(dense []float64, times float64) {
	for _, c := range v {
		dense[c.term] += c.weight * times
	}
}

func (v vector) squaredLength() float64 { return float64(min(len(v), 1)) }

// tfidf returns the vectors of the run's lines, indexed by line id, and the
// number of terms.
func tfidf(r *run) (vectors []vector, terms int) {
	a := r.attribute("tokens_attribute")
	w := r.checkedWindow()
	excluded := setOf(r.texts("exclude_values_list"), keepCase)
	excludedBy := a
	if r.has("exclude_values_attribute") {
		excludedBy = r.attribute("exclude_values_attribute")
	}
	words := vocabulary{ids: map[string]int{}, splits: map[string][]int{}}
	vectors = make([]vector, len(r.lines))
	var found []int
	for _, line := range r.node.selected {
		found = found[:0]
		for i := range w.tokens(&r.lines[line]) {
			if !excluded[excludedBy.of(line, i)] {
				found = append(found, words.terms(a.of(line, i))...)
			}
		}
		vectors[line] = countTerms(found)
	}

	linesWith := make([]float64, len(words.ids))
	for _, v := range vectors {
		for _, c := range v {
			linesWith[c.term]++
		}
	}
	for _, v := range vectors {
		length := 0.0
		for i, c := range v {
			v[i].weight *= 1 + math.Log(float64(1+len(r.node.selected))/(1+linesWith[c.term]))
			length += v[i].weight * v[i].weight
		}
		for i := range v {
			v[i].weight /= math.Sqrt(length)
		}
	}
	return vectors, len(words.ids)
}

func countTerms(terms []int) vector {
	slices.Sort(terms)
	v := make(vector, 0, len(terms))
	for i, term := range terms {
		if i == 0 || term != terms[i-1] {
			v = append(v, component{term: term})
		}
		v[len(v)-1].weight++
	}
	return v
}

// A vocabulary numbers terms: lower-cased runs of two or more word characters.
type vocabulary struct {
	ids    map[string]int
	splits map[string][]int
}

func (v vocabulary) terms(token string) []int {
	terms, known := v.splits[token]
	if known {
		return terms
	}
	isBreak := func(c rune) bool { return c != '_' && !unicode.IsLetter(c) && !unicode.IsNumber(c) }
	for word := range strings.FieldsFuncSeq(strings.ToLower(token), isBreak) {
		if utf8.RuneCountInString(word) < 2 {
			continue
		}
		if _, ok := v.ids[word]; !ok {
			v.ids[word] = len(v.ids)
		}
		terms = append(terms, v.ids[word])
	}
	v.splits[token] = terms
	return terms
}
