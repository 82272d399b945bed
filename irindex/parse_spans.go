package irindex

// This file checks the chunks and the source map against the tree.

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// A parsedChunk is a well-formed chunk, and the spans that point into it.
type parsedChunk struct {
	object
	offsets []int // in bytes, of each code point and of the end; nil for an image
	extents []extent
}

// An extent is the range of the span at a position in the source map.
type extent struct{ start, end, position int }

// chunks checks the chunks. It returns nil in place of each that is malformed.
func (p *parser) chunks(list []any, lookup object) []*parsedChunk {
	chunks := make([]*parsedChunk, len(list))
	strays := maps.Clone(lookup)
	for i, value := range list {
		where := fmt.Sprintf("chunks[%d]", i)
		o := p.tagged(value, chunkShapes, where)
		if o == nil {
			continue
		}
		c := chunk{ID: o.text("id")}
		parsed := &parsedChunk{object: o}
		p.need(o.number("chunk_index") == i, where, "chunk_index should be %d", i)
		p.need(anInteger.fits(lookup[c.ID]) && lookup.number(c.ID) == i, "chunk_id_to_index", "%s should map to %d", c.ID, i)
		delete(strays, c.ID)
		if o.text("type") == "text" {
			c.Text = new(o.text("text"))
			for offset := range *c.Text {
				parsed.offsets = append(parsed.offsets, offset)
			}
			parsed.offsets = append(parsed.offsets, len(*c.Text))
		}
		chunks[i] = parsed
		p.ir.chunks = append(p.ir.chunks, c)
	}
	for _, id := range slices.Sorted(maps.Keys(strays)) {
		p.need(false, "chunk_id_to_index", "%s names no valid chunk", brief{id})
	}
	return chunks
}

func (p *parser) sourceMap(list []any, chunks []*parsedChunk) {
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
		onlyStrings := len(s.Path) == len(o.list("path"))
		hasChunk := s.Chunk >= 0 && s.Chunk < len(chunks) && chunks[s.Chunk] != nil
		if !p.need(onlyStrings, where, "path must hold only strings") || !p.need(hasChunk, where, "chunk_index names no valid chunk") {
			continue
		}
		parsed := chunks[s.Chunk]
		p.need(o.text("chunk_id") == parsed.text("id"), where, "chunk_id and chunk_index disagree")
		p.span(&s, parsed, where)
		if 0 <= s.Start && s.Start <= s.End {
			parsed.extents = append(parsed.extents, extent{start: s.Start, end: s.End, position: position})
		}
		p.ir.spans = append(p.ir.spans, s)
	}
	for _, parsed := range chunks {
		if parsed != nil {
			p.overlaps(parsed.extents)
		}
	}
	for _, leaf := range p.leaves {
		got := p.spanCounts[leaf]
		want := p.appearances[leaf]
		p.need(got == want, "element "+leaf.id, "has %d spans, and should have %d", got, want)
	}
}

// span checks a span against its element and its chunk, and completes it.
func (p *parser) span(s *Span, parsed *parsedChunk, where string) {
	isText := parsed.offsets != nil
	size := len(parsed.offsets) - 1
	fits := 0 <= s.Start && s.Start <= s.End && s.End <= size
	p.need(!isText || fits, where, "[%d,%d) is not within %d code points", s.Start, s.End, size)
	p.need(isText || s.Start == 0 && s.End == 1, where, "an image's span must be [0,1)")
	e := p.ir.elements[s.ElementID]
	if !p.need(e != nil, where, "element_id %s is not in source_prompt", s.ElementID) {
		return
	}
	s.Location = e.Location
	here := place{id: e.ID}
	for _, key := range s.Path {
		here.path = p.extend(here.path, key)
	}
	p.spanCounts[here]++
	p.need(s.Key == e.Key, where, "key should be %s", brief{e.Key})
	p.need(s.Type == e.Type, where, "element_type should be %s", e.Type)
	p.need(p.appearances[here] > 0, where, "path %s does not lead to the element", brief{s.Path})

	switch {
	case !isText && e.Type == Image:
		p.need(reflect.DeepEqual(parsed.object["image_data"], e.object()["image_data"]), where, "the image differs from the element's")
	case !isText || e.Type != Static && e.Type != Interpolation:
		p.need(false, where, "an element of type %s has no span in a chunk of type %s", e.Type, parsed.text("type"))
	case fits:
		s.Text = parsed.text("text")[parsed.offsets[s.Start]:parsed.offsets[s.End]]
		p.spanText(s.Text, e, where)
	}
}

func (p *parser) spanText(text string, e *Element, where string) {
	o := e.object()
	value := o.text("value")
	isValue := e.Type == Interpolation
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
