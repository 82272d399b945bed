// Package wording writes, with no model, a file's intent and its blocks' labels and
// descriptions from its names and comments, and a folder's summary from its
// children's names and intents.
//
// The text depends on the file's content alone. It repeats what the author wrote and
// understands none of it: a misleading name or a stale comment gives a misleading
// result. Names are read as English.
package wording

import (
	"irisd/internal/record"
	"irisd/stages/outline"
)

// Describe describes the file and each group of unit numbers, in their order. No
// two labels are equal. The intent and the descriptions end in a full stop.
// Components and notebooks are regrouped by their own parts first.
func Describe(f *outline.File, groups [][]int) record.Answer {
	switch {
	case f.Traits().Component:
		return describeComponent(f, groups)
	case f.Traits().Notebook:
		return describeNotebook(f, groups)
	default:
		return describeCode(f, groups)
	}
}

func describeCode(f *outline.File, groups [][]int) record.Answer {
	s := newSource(f, groups)
	answer := record.Answer{Groups: make([]record.Group, len(groups))}
	s.nameGroups()
	for i, units := range groups {
		g := s.groups[i]
		answer.Groups[i] = record.Group{Label: g.topic.label, Description: s.description(g), Units: units}
	}
	if code, kept := withoutOwnTests(f, groups); len(kept) > 0 {
		s = newSource(code, kept)
		s.nameGroups()
	}
	answer.Intent = s.intent()
	return answer
}

// Label names one group of unit numbers by what tells it from the rest of the
// file. It takes time in proportion to the file.
func Label(f *outline.File, units []int) string {
	s := newSource(f, [][]int{units})
	return s.respell(s.topic(s.groups[0], nil)).label
}
