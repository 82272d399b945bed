package search

import (
	"math/bits"
	"strings"

	"irisd/internal/record"
)

// A conceptSet has a bit for each concept of a question.
type conceptSet uint64

// A mention holds the concepts that some text has as they were asked for, and
// those that it has in any form.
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
			use(i, relativeShare)
		}
	}
}

// A reader finds where in a file a question's concepts come together.
type reader struct {
	concepts []concept
	byTerm   map[term]mention
	byRun    map[string]mention // remembers what was worked out from byTerm
}

func newReader(q *question) *reader {
	r := &reader{concepts: q.concepts, byTerm: map[term]mention{}, byRun: map[string]mention{}}
	for i, c := range q.concepts {
		for _, t := range c.forms {
			r.byTerm[t] = r.byTerm[t].with(mention{loose: 1 << i})
		}
		r.byTerm[c.forms[0]] = r.byTerm[c.forms[0]].with(mention{exact: 1 << i})
	}
	return r
}

func (r *reader) mentionIn(text string) (all mention) {
	for run := range runs(text) {
		m, known := r.byRun[run]
		if !known {
			for _, t := range appendTerms(make([]term, 0, maxWords+1), run) {
				m = m.with(r.byTerm[t])
			}
			r.byRun[run] = m
		}
		all = all.with(m)
	}
	return all
}

// weigh adds up the weights of the concepts mentioned.
func (r *reader) weigh(m mention) (sum float64) {
	m.each(func(i int, share float64) { sum += share * r.concepts[i].weight })
	return sum
}

// lines returns what each line of a text mentions. Element 0 is line 1.
func (r *reader) lines(text string) []mention {
	lines := make([]mention, 0, strings.Count(text, "\n")+1)
	for line := range strings.Lines(text) {
		lines = append(lines, r.mentionIn(line))
	}
	return lines
}

// The parameters of BM25 over a block, whose length is in lines.
const (
	blockSaturation, blockNorm = 0.8, 0.5
	usualBlockLines            = 100
)

// passage scores some ranges of lines.
func (r *reader) passage(lines []mention, ranges []record.Range) (score float64) {
	var counts [maxConcepts]float64
	length := 0.0
	for _, span := range ranges {
		for n := max(span[0], 1); n <= min(span[1], len(lines)); n++ {
			length++
			lines[n-1].each(func(i int, share float64) { counts[i] += share })
		}
	}
	for i, c := range r.concepts {
		score += c.weight * saturate(counts[i], blockSaturation, blockNorm, length/usualBlockLines)
	}
	return score
}

// closeness is the most weight that two neighbouring lines of some ranges hold.
// It also returns the weightier of the two, or 0 if no line mentions anything.
func (r *reader) closeness(lines []mention, ranges ...record.Range) (best float64, line int) {
	for _, span := range ranges {
		var previous mention
		for n := max(span[0], 1); n <= min(span[1], len(lines)); n++ {
			current := lines[n-1]
			if weight := r.weigh(current.with(previous)); weight > best {
				if best, line = weight, n; r.weigh(previous) > r.weigh(current) {
					line--
				}
			}
			previous = current
		}
	}
	return best, line
}
