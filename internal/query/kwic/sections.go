package kwic

import (
	"cmp"
	"math"

	"irisd/concordance"
)

// A Section is a group of a view, or all its lines if it has no groups.
type Section struct {
	// Label is empty only in a view without groups.
	Label string
	// Measures are described by the view's Grouping.ColumnInfo.
	Measures map[string]any
	// Depth counts the clusters around this one. Size counts its lines, with
	// those of the clusters inside it.
	Depth, Size int
	// Lines are those to show, and Hidden counts the rest of the group's own.
	Lines      []int
	Hidden     int
	Prototypes []int
}

// Sections lists the view's groups in reading order. It keeps at most each lines of
// a group, and at most limit lines in all. For either, 0 means no limit.
func (r *Result) Sections(each, limit int) []Section {
	sections := []Section{{Size: r.Selected(), Lines: r.View.Ordering}}
	if r.View.Grouping != nil {
		sections = groupSections(r.View)
	}
	each = cmp.Or(each, math.MaxInt)
	limit = cmp.Or(limit, math.MaxInt)
	for i := range sections {
		s := &sections[i]
		shown := min(len(s.Lines), each, limit)
		s.Hidden = len(s.Lines) - shown
		s.Lines = s.Lines[:shown]
		limit -= shown
		if limit == 0 {
			return sections[:i+1]
		}
	}
	return sections
}

func groupSections(view *concordance.View) (sections []Section) {
	grouped := map[int]bool{}
	for _, g := range view.Grouping.All() {
		for _, id := range g.LineIDs {
			grouped[id] = true
		}
		sections = append(sections, Section{
			Label: cmp.Or(g.Label, "(none)"), Measures: g.Info,
			Depth: g.Depth, Size: len(g.Members()), Lines: g.LineIDs, Prototypes: g.Prototypes,
		})
	}
	rest := Section{Label: "(in no group)"}
	for _, id := range view.Ordering {
		if !grouped[id] {
			rest.Lines = append(rest.Lines, id)
		}
	}
	rest.Size = len(rest.Lines)
	if rest.Size > 0 {
		sections = append(sections, rest)
	}
	return sections
}
