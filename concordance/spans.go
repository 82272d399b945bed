package concordance

import (
	"slices"
	"strings"
)

// A TokenSpan marks tokens that an algorithm used. Start and End index the
// line's tokens, and are inclusive. Each algorithm has its own Category.
type TokenSpan struct {
	LineID          int      `json:"line_id"`
	Start           int      `json:"start_id_in_line"`
	End             int      `json:"end_id_in_line"`
	Category        string   `json:"category"`
	Weight          float64  `json:"weight"`
	TokensAttribute string   `json:"tokens_attribute,omitempty"`
	Values          []string `json:"values,omitempty"`
}

// marks are the spans of one algorithm, ordered by line and then by token.
// Their values are looked up only for a view.
type marks struct {
	attribute attribute // zero if the spans carry no values
	spans     []span
}

// A span covers tokens lo up to, but not including, hi.
type span struct {
	line, lo, hi int
	weight       float64
}

// visibleMarks cuts the marks of n and its ancestors down to the selected
// lines, and counts the spans. An algorithm with none left is dropped.
func (n *Node) visibleMarks(selected []bool) (visible []marks, spans int) {
	for ; n != nil; n = n.parent {
		for _, m := range n.highlight {
			m.spans = slices.DeleteFunc(slices.Clone(m.spans), func(s span) bool { return !selected[s.line] })
			if len(m.spans) > 0 {
				visible = append(visible, m)
				spans += len(m.spans)
			}
		}
	}
	return visible, spans
}

// tokenSpans merges the algorithms' spans, line by line.
func (n *Node) tokenSpans(selected []bool) []TokenSpan {
	visible, count := n.visibleMarks(selected)
	if count == 0 {
		return nil
	}
	categories := make([]string, len(visible))
	for i := range categories {
		categories[i] = strings.Repeat(string(rune('A'+i%26)), 1+i/26)
	}
	all := make([]TokenSpan, 0, count)
	for _, line := range n.selected {
		first := len(all)
		for i := range visible {
			for m := &visible[i]; len(m.spans) > 0 && m.spans[0].line == line; m.spans = m.spans[1:] {
				s := m.spans[0]
				shown := TokenSpan{LineID: line, Start: s.lo, End: s.hi - 1, Category: categories[i], Weight: s.weight}
				if m.attribute.of != nil {
					shown.TokensAttribute = m.attribute.name
					shown.Values = m.attribute.values(line, s.lo, s.hi)
				}
				all = append(all, shown)
			}
		}
		slices.SortStableFunc(all[first:], func(a, b TokenSpan) int { return a.Start - b.Start })
	}
	return all
}
