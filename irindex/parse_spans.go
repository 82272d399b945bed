package irindex

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// A target is a well-formed chunk, and the spans that point into it.
type target struct {
	object
	offsets []int // in bytes, of each code point and of the end; nil for an image
	extents []extent
}

// An extent is the range of the span at a position in the source map.
type extent struct{ start, end, position int }

// chunks returns a target for each chunk, or nil where it is malformed.
func (p *parser) chunks(list []any, lookup object) []*target {
	targets, strays := make([]*target, len(list)), maps.Clone(lookup)
	for i, value := range list {
		where := fmt.Sprintf("chunks[%d]", i)
		o := p.tagged(value, chunkShapes, where)
		if o == nil {
			continue
		}
		c, t := chunk{ID: o.text("id")}, &target{object: o}
		p.need(o.number("chunk_index") == i, where, "chunk_index should be %d", i)
		p.need(anInteger.fits(lookup[c.ID]) && lookup.number(c.ID) == i, "chunk_id_to_index", "%s should map to %d", c.ID, i)
		delete(strays, c.ID)
		if o.text("type") == "text" {
			c.Text = new(o.text("text"))
			for offset := range *c.Text {
				t.offsets = append(t.offsets, offset)
			}
			t.offsets = append(t.offsets, len(*c.Text))
		}
		targets[i], p.ir.chunks = t, append(p.ir.chunks, c)
	}
	for _, id := range slices.Sorted(maps.Keys(strays)) {
		p.need(false, "chunk_id_to_index", "%s names no valid chunk", brief{id})
	}
	return targets
}

func (p *parser) sourceMap(list []any, targets []*target) {
	for position, value := range list {
		where := fmt.Sprintf("source_map[%d]", position)
		o := p.shaped(value, spanShape, where)
		if o == nil {
			continue
		}
		s := Span{
			Chunk: o.number("chunk_index"), Start: o.number("start"), End: o.number("end"),
			ElementID: o.text("element_id"), Type: Type(o.text("element_type")), Key: o.key(), Path: []string{},
		}
		for _, key := range o.list("path") {
			if key, ok := key.(string); ok {
				s.Path = append(s.Path, key)
			}
		}
		if !p.need(len(s.Path) == len(o.list("path")), where, "path must hold only strings") ||
			!p.need(s.Chunk >= 0 && s.Chunk < len(targets) && targets[s.Chunk] != nil, where, "chunk_index names no valid chunk") {
			continue
		}
		t := targets[s.Chunk]
		p.need(o.text("chunk_id") == t.text("id"), where, "chunk_id and chunk_index disagree")
		p.span(&s, t, where)
		if 0 <= s.Start && s.Start <= s.End {
			t.extents = append(t.extents, extent{s.Start, s.End, position})
		}
		p.ir.spans = append(p.ir.spans, s)
	}
	for _, t := range targets {
		if t != nil {
			p.overlaps(t.extents)
		}
	}
	for _, leaf := range p.leaves {
		got, want := p.spanCounts[leaf], p.appearances[leaf]
		p.need(got == want, "element "+leaf.id, "has %d spans, and should have %d", got, want)
	}
}

// span checks a span against its element and its chunk, and completes it.
func (p *parser) span(s *Span, t *target, where string) {
	isText, size := t.offsets != nil, len(t.offsets)-1
	fits := isText && p.need(0 <= s.Start && s.Start <= s.End && s.End <= size, where, "[%d,%d) is not within %d code points", s.Start, s.End, size)
	p.need(isText || s.Start == 0 && s.End == 1, where, "an image's span must be [0,1)")
	e := p.ir.elements[s.ElementID]
	if !p.need(e != nil, where, "element_id %s is not in source_prompt", s.ElementID) {
		return
	}
	s.Location = e.Location
	here := place{id: e.ID}
	for _, key := range s.Path {
		here.path = 1 + p.paths.number(step{here.path, key})
	}
	p.spanCounts[here]++
	p.need(s.Key == e.Key, where, "key should be %s", brief{e.Key})
	p.need(s.Type == e.Type, where, "element_type should be %s", e.Type)
	p.need(p.appearances[here] > 0, where, "path %s does not lead to the element", brief{s.Path})

	switch {
	case !isText && e.Type == Image:
		p.need(reflect.DeepEqual(t.object["image_data"], e.object()["image_data"]), where, "the image differs from the element's")
	case !isText || e.Type != Static && e.Type != Interpolation:
		p.need(false, where, "an element of type %s has no span in a chunk of type %s", e.Type, t.text("type"))
	case fits:
		s.Text = t.text("text")[t.offsets[s.Start]:t.offsets[s.End]]
		p.spanText(s.Text, e, where)
	}
}

func (p *parser) spanText(text string, e *Element, where string) {
	o := e.object()
	value, isValue := o.text("value"), e.Type == Interpolation
	// Python's repr and ascii rewrite a value, in ways that are not checked.
	converted := isValue && (o.text("conversion") == "r" || o.text("conversion") == "a")
	same := text == value || isValue && text == value+closingTag(o.text("render_hints"))
	p.need(same || converted, where, "text %s differs from value %s", brief{text}, brief{value})
	p.need(text != "" || isValue && !converted, where, "only an empty interpolation may have an empty span")
}

// closingTag returns what an xml hint adds to the span of an interpolation.
func closingTag(hints string) (closing string) {
	for hint := range strings.SplitSeq(hints, ":") {
		if tag, ok := strings.CutPrefix(strings.TrimSpace(hint), "xml="); ok {
			closing = "\n</" + strings.TrimSpace(tag) + ">"
		}
	}
	return closing
}

func (p *parser) overlaps(extents []extent) {
	slices.SortStableFunc(extents, func(a, b extent) int { return cmp.Or(cmp.Compare(a.start, b.start), cmp.Compare(a.end, b.end)) })
	var furthest extent
	for _, e := range extents {
		if e.start < furthest.end {
			p.need(false, fmt.Sprintf("source_map[%d]", e.position), "overlaps source_map[%d] at %d", furthest.position, e.start)
		}
		if e.end > furthest.end {
			furthest = e
		}
	}
}
