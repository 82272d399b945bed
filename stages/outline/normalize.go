package outline

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/record"
)

// normalize makes sure of what all later steps rely on, even if the syntax tree
// was broken: the declarations lie within a text of the given size, they are in
// order, each member is inside its container, and each name is one short line.
func (f *rawFile) normalize(size int) {
	text := span{0, size}
	f.Package = oneLine(f.Package, maxName)
	f.Docstring = f.Docstring.within(text)
	f.Decls = slices.DeleteFunc(f.Decls, func(d rawDecl) bool { return d.Whole.within(text) == span{} })
	slices.SortStableFunc(f.Decls, func(a, b rawDecl) int { return cmp.Compare(a.Whole.Start, b.Whole.Start) })

	var open []*rawDecl
	for i := range f.Decls {
		d := &f.Decls[i]
		d.Whole = d.Whole.within(text)
		open = open[:min(len(open), max(0, d.Depth))]
		for len(open) > 0 && open[len(open)-1].Whole.End <= d.Whole.Start {
			open = open[:len(open)-1]
		}
		d.Depth = len(open)
		if d.Depth > 0 {
			d.Whole = d.Whole.within(open[d.Depth-1].Whole)
		}
		if d.Kind != record.Import {
			open = append(open, d)
		}
		d.normalize(text)
	}
}

// normalize fits the parts of a declaration to its whole.
func (d *rawDecl) normalize(text span) {
	d.NameAt = min(max(d.NameAt, d.Whole.Start), d.Whole.End-1)
	d.Head = cmp.Or(d.Head.within(text), span{d.Whole.Start, d.Whole.Start})
	d.Docstring = d.Docstring.within(d.Whole)
	d.Group = d.Group.within(text)
	if d.Whole.within(d.Group) == (span{}) {
		d.Group = span{}
	}
	d.Name = oneLine(d.Name, maxName)
	d.Owner = oneLine(d.Owner, maxName)
	// Keep one field more than a signature shows, so that it can end in "…".
	d.Fields = d.Fields[:min(len(d.Fields), maxFields+1)]
	for i, field := range d.Fields {
		d.Fields[i] = oneLine(field, maxValue)
	}
}

// within returns the part of s that is in outer, or the zero span if none is.
func (s span) within(outer span) span {
	common := span{max(s.Start, outer.Start), min(s.End, outer.End)}
	if common.Start < common.End {
		return common
	}
	return span{}
}

// oneLine cuts text to limit bytes, and joins its lines.
func oneLine(text string, limit int) string {
	text = shorten(text, limit, false)
	if strings.Contains(text, "\n") {
		return singleSpaced(text)
	}
	return text
}
