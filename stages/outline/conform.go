package outline

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/record"
)

// conform gives what a language found the shape that all later steps rely on,
// whatever a broken tree led it to: declarations lie within a text of the given
// size, in order, each member inside its container, with names of one short line.
func (f *rawFile) conform(size int) {
	text := span{0, size}
	f.Package, f.Docstring = oneLine(f.Package, maxName), f.Docstring.within(text)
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
		if d.Depth = len(open); d.Depth > 0 {
			d.Whole = d.Whole.within(open[d.Depth-1].Whole)
		}
		if d.Kind != record.Import {
			open = append(open, d)
		}
		d.conform(text)
	}
}

// conform fits the parts of a declaration to its whole.
func (d *rawDecl) conform(text span) {
	d.NameAt = min(max(d.NameAt, d.Whole.Start), d.Whole.End-1)
	d.Head = cmp.Or(d.Head.within(text), span{d.Whole.Start, d.Whole.Start})
	d.Docstring = d.Docstring.within(d.Whole)
	if d.Group = d.Group.within(text); d.Whole.within(d.Group) == (span{}) {
		d.Group = span{}
	}
	d.Name, d.Owner = oneLine(d.Name, maxName), oneLine(d.Owner, maxName)
	// One field more than a signature shows says that there are more.
	d.Fields = d.Fields[:min(len(d.Fields), maxFields+1)]
	for i, field := range d.Fields {
		d.Fields[i] = oneLine(field, maxValue)
	}
}

// within returns the part of s that is in outer, or the zero span if none is.
func (s span) within(outer span) span {
	if s = (span{max(s.Start, outer.Start), min(s.End, outer.End)}); s.Start < s.End {
		return s
	}
	return span{}
}

// oneLine cuts text to limit bytes, and joins its lines.
func oneLine(text string, limit int) string {
	if text = shorten(text, limit, false); strings.Contains(text, "\n") {
		return strings.Join(strings.Fields(text), " ")
	}
	return text
}
