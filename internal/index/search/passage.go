package search

import (
	"cmp"
	"math/bits"
	"slices"
	"strings"

	"irisd/internal/record"
)

// A conceptSet has a bit for each concept of a matcher.
type conceptSet uint64

// maxConcepts lets a set of concepts fit in a machine word.
const maxConcepts = 64

// A mention is the concepts that some text has: exact in the query's own form,
// and loose in any form.
type mention struct{ exact, loose conceptSet }

func (m mention) with(other mention) mention {
	return mention{m.exact | other.exact, m.loose | other.loose}
}

// each calls use with every concept mentioned, and what its form counts for.
func (m mention) each(use func(concept int, share float64)) {
	for rest := uint64(m.loose); rest != 0; rest &= rest - 1 {
		if i := bits.TrailingZeros64(rest); m.exact>>i&1 != 0 {
			use(i, 1)
		} else {
			use(i, variantShare)
		}
	}
}

// A matcher finds where in a file a query's concepts come together.
type matcher struct {
	weights []float64 // of each concept
	byTerm  map[term]mention
	byRun   map[string]mention // caches the mentions of each run of word bytes
}

// newMatcher looks for the most telling of the concepts that some file has. The
// query must have been ranked.
func newMatcher(q *query, among population) *matcher {
	m := &matcher{byTerm: map[term]mention{}, byRun: map[string]mention{}}
	concepts := slices.DeleteFunc(slices.Clone(q.concepts), func(c concept) bool { return !c.isFound })
	slices.SortStableFunc(concepts, func(a, b concept) int {
		return cmp.Compare(b.weight*b.idf[among], a.weight*a.idf[among])
	})
	for i, c := range concepts[:min(len(concepts), maxConcepts)] {
		m.weights = append(m.weights, c.weight*c.idf[among])
		for _, t := range c.forms {
			m.byTerm[t] = m.byTerm[t].with(mention{loose: 1 << i})
		}
		m.byTerm[c.forms[0]] = m.byTerm[c.forms[0]].with(mention{exact: 1 << i})
	}
	return m
}

func (m *matcher) mentionIn(text string) (all mention) {
	for run := range runs(text) {
		found, known := m.byRun[run]
		if !known {
			for _, t := range appendTerms(make([]term, 0, maxWords+1), run) {
				found = found.with(m.byTerm[t])
			}
			m.byRun[run] = found
		}
		all = all.with(found)
	}
	return all
}

// weigh adds up the weights of the concepts mentioned.
func (m *matcher) weigh(found mention) (sum float64) {
	found.each(func(i int, share float64) { sum += share * m.weights[i] })
	return sum
}

// lines returns what each line of a text mentions. Element 0 is line 1.
func (m *matcher) lines(text string) []mention {
	lines := make([]mention, 0, strings.Count(text, "\n")+1)
	for line := range strings.Lines(text) {
		lines = append(lines, m.mentionIn(line))
	}
	return lines
}

// The parameters of BM25 over a block, whose length is in lines.
const (
	blockSaturation, blockNorm = 0.8, 0.5
	usualBlockLines            = 100
)

// passage returns the BM25 score of some ranges of lines, taken as one text.
func (m *matcher) passage(lines []mention, ranges []record.Range) (score float64) {
	var counts [maxConcepts]float64
	length := 0.0
	for _, span := range ranges {
		for n := max(span[0], 1); n <= min(span[1], len(lines)); n++ {
			length++
			lines[n-1].each(func(i int, share float64) { counts[i] += share })
		}
	}
	for i, weight := range m.weights {
		score += weight * saturate(counts[i], blockSaturation, blockNorm, length/usualBlockLines)
	}
	return score
}

// closeness finds the two neighbouring lines in ranges that mention the most. It
// returns their weight and the number of the heavier one, or 0 if none mentions anything.
func (m *matcher) closeness(lines []mention, ranges ...record.Range) (best float64, line int) {
	for _, span := range ranges {
		var previous mention
		for n := max(span[0], 1); n <= min(span[1], len(lines)); n++ {
			current := lines[n-1]
			if weight := m.weigh(current.with(previous)); weight > best {
				best = weight
				line = n
				if m.weigh(previous) > m.weigh(current) {
					line--
				}
			}
			previous = current
		}
	}
	return best, line
}
