package prompts

// This file pairs the lines of two prompts, whatever their numbering.

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"irisd/internal/text/linediff"
	"irisd/irindex"
)

// A row is a line's worth of pieces, such as one declaration.
type row struct {
	pieces []piece
	// These three leave out numbering and layout.
	content string // the names and texts of the pieces
	shape   string // their names alone
	lead    string // the first value

	match *row // in the other prompt
	hunk  int  // the hunk of the diff that holds the row, from 1, or else 0
	moved bool
}

// isNumbering reports whether a piece changes when a declaration or a file is
// merely put before it.
func (p *piece) isNumbering() bool {
	return p.question > 0 && (p.Key == "id" || p.Key == "number" || p.Key == "members" || p.Key == "uses")
}

// isLayout reports whether a piece only punctuates the values around it.
func (p *piece) isLayout() bool { return p.question > 0 && p.Type == irindex.Static }

func isContent(p piece) bool { return !p.isLayout() && !p.isNumbering() }

func rowsOf(all []piece) []*row {
	var rows []*row
	for _, line := range linesOf(all) {
		r := &row{pieces: line}
		var content, shape strings.Builder
		for _, p := range line {
			if !isContent(p) {
				continue
			}
			content.WriteString(p.name + "\x00" + p.Text + "\x00")
			shape.WriteString(p.name + "\x00")
			if r.lead == "" && p.Type == irindex.Interpolation {
				r.lead = p.Text
			}
		}
		r.content = content.String()
		r.shape = shape.String()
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

// diffTexts returns the hunks of a diff, and then an empty one at the end, so that
// every equal stretch comes before some hunk.
func diffTexts(before, after []string) []lcs.Diff {
	end := lcs.Diff{Start: len(before), End: len(before), ReplStart: len(after), ReplEnd: len(after)}
	return append(linediff.Edits(before, after), end)
}

// align gives each row its match: an equal row in the same order, or else one
// anywhere, or else a similar row in its place.
func align(before, after []*row) {
	hunks := diffTexts(contents(before), contents(after))
	loose := map[string][]*row{}
	next := 0 // in before
	for n, h := range hunks {
		for i := next; i < h.Start; i++ {
			pair(before[i], after[i+h.ReplStart-h.Start])
		}
		for _, r := range before[h.Start:h.End] {
			r.hunk = n + 1
			loose[r.content] = append(loose[r.content], r)
		}
		for _, r := range after[h.ReplStart:h.ReplEnd] {
			r.hunk = n + 1
		}
		next = h.End
	}
	for _, r := range after {
		if equal := loose[r.content]; r.match == nil && len(equal) > 0 {
			pair(equal[0], r)
			r.moved = equal[0].hunk != r.hunk
			loose[r.content] = equal[1:]
		}
	}
	for _, h := range hunks {
		old := before[h.Start:h.End]
		current := after[h.ReplStart:h.ReplEnd]
		pairBest(old, current, func(a, b *row) float64 { return likeness(a.lead, b.lead) })
		pairBest(old, current, sameShape)
	}
}

func pair(a, b *row) {
	a.match = b
	b.match = a
}

// pairBest pairs each unmatched row with the one that scores best, if that scores
// at least a half. The pairs keep the order of both lists.
func pairBest(before, after []*row, score func(a, b *row) float64) {
	const window = 200
	for _, a := range before {
		if a.match != nil {
			continue
		}
		best := -1
		bestScore := 0.5
		for j := min(len(after), window) - 1; j >= 0; j-- {
			if s := score(a, after[j]); after[j].match == nil && s >= bestScore {
				best = j
				bestScore = s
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
	shortest := min(len(a), len(b))
	start, end := 0, 0
	for start < shortest && a[start] == b[start] {
		start++
	}
	for start+end < shortest && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	return float64(2*(start+end)) / float64(max(1, len(a)+len(b)))
}

// sameShape scores rows of the same elements as a match. That says nothing about
// declarations, which all have the same elements.
func sameShape(a, b *row) float64 {
	if a.shape == b.shape && !strings.HasPrefix(a.shape, "declarations.signature\x00") {
		return 1
	}
	return 0
}
