package inspect

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"irisd/irindex"
)

// A row is a line's worth of pieces, such as one declaration.
type row struct {
	pieces []piece
	// content identifies the row, whatever its numbers. shape is the names in
	// it, and lead the first value that says something.
	content, shape, lead string

	twin  *row // in the other prompt
	hunk  int  // from 1, if the row is outside the common subsequence
	moved bool
}

// isNumbering reports whether a piece changes when a declaration or a file is
// merely put before it.
func (p *piece) isNumbering() bool {
	return p.question > 0 && (p.Key == "id" || p.Key == "number" || p.Key == "members" || p.Key == "uses")
}

// isLayout reports whether a piece only punctuates the values around it.
func (p *piece) isLayout() bool { return p.question > 0 && p.Type == irindex.Static }

func rowsOf(all []piece) []*row {
	var rows []*row
	for _, line := range lines(all) {
		r := &row{pieces: line}
		var content, shape strings.Builder
		for _, p := range line {
			if p.isNumbering() || p.isLayout() {
				continue
			}
			content.WriteString(p.name + "\x00" + p.Text + "\x00")
			shape.WriteString(p.name + "\x00")
			if r.lead == "" && p.Type == irindex.Interpolation {
				r.lead = p.Text
			}
		}
		r.content, r.shape = content.String(), shape.String()
		rows = append(rows, r)
	}
	return rows
}

func contents(rows []*row) []string {
	texts := make([]string, len(rows))
	for i, r := range rows {
		texts[i] = r.content
	}
	return texts
}

// align gives each row its twin: an equal row in the same order, or else one
// anywhere, or else a similar row in its place.
func align(before, after []*row) {
	hunks := lcs.DiffLines(contents(before), contents(after))
	loose := map[string][]*row{}
	i, j := 0, 0
	for n, h := range append(hunks, lcs.Diff{Start: len(before), End: len(before), ReplStart: len(after), ReplEnd: len(after)}) {
		for ; i < h.Start; i, j = i+1, j+1 {
			pair(before[i], after[j])
		}
		for ; i < h.End; i++ {
			before[i].hunk = n + 1
			loose[before[i].content] = append(loose[before[i].content], before[i])
		}
		for ; j < h.ReplEnd; j++ {
			after[j].hunk = n + 1
		}
	}
	for _, r := range after {
		if equal := loose[r.content]; r.twin == nil && len(equal) > 0 {
			pair(equal[0], r)
			r.moved, loose[r.content] = equal[0].hunk != r.hunk, equal[1:]
		}
	}
	for _, h := range hunks {
		old, current := before[h.Start:h.End], after[h.ReplStart:h.ReplEnd]
		pairBest(old, current, func(a, b *row) float64 { return likeness(a.lead, b.lead) })
		pairBest(old, current, sameShape)
	}
}

func pair(a, b *row) { a.twin, b.twin = b, a }

// pairBest pairs rows without a twin that score at least a half, in order.
func pairBest(before, after []*row, score func(a, b *row) float64) {
	const window = 200
	for _, a := range before {
		if a.twin != nil {
			continue
		}
		best, bestScore := -1, 0.5
		for j := min(len(after), window) - 1; j >= 0; j-- {
			if s := score(a, after[j]); after[j].twin == nil && s >= bestScore {
				best, bestScore = j, s
			}
		}
		if best >= 0 {
			pair(a, after[best])
			after = after[best+1:]
		}
	}
}

// likeness is the share of two texts that their common start and end make up.
func likeness(a, b string) float64 {
	shortest, start, end := min(len(a), len(b)), 0, 0
	for start < shortest && a[start] == b[start] {
		start++
	}
	for start+end < shortest && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return float64(2*(start+end)) / float64(max(1, len(a)+len(b)))
}

// sameShape takes rows of the same elements for twins, but for declarations,
// which all have one shape.
func sameShape(a, b *row) float64 {
	if a.shape == b.shape && !strings.HasPrefix(a.shape, "declarations.signature\x00") {
		return 1
	}
	return 0
}
