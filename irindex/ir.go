package irindex

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"sort"
	"sync"
	"unicode/utf8"
)

// An IR is a rendered prompt: its tree, its chunks, and the spans that link the
// two. Its JSON is the intermediate representation of t-prompts, with hash and
// end_line added to the source location of a quoted value.
//
// It comes from [Render] or [Parse], and is safe for concurrent use. Lists of
// spans are in the order of the source map unless stated. The caller may change
// such a list, but not the paths and locations in it, which are shared.
type IR struct {
	doc      any // marshals to the document
	chunks   []chunk
	spans    []Span
	elements map[string]*Element

	once    sync.Once
	indices indices
}

// A Span is the part of a chunk that one element produced.
type Span struct {
	// Start and End are half-open, and 0 and 1 for an image.
	Chunk int `json:"chunk_index"`
	Start int `json:"start"`
	End   int `json:"end"`

	ElementID string `json:"element_id"`
	Type      Type   `json:"element_type"`
	// Key is an int for a static, and otherwise a string. Path lists the keys
	// of the nested prompts and lists around the element, outermost first.
	Key  any      `json:"key"`
	Path []string `json:"path"`

	Text     string    `json:"text"`
	Location *Location `json:"source_location"`
}

// An Element is a node of the prompt's tree.
type Element struct {
	ID, ParentID string
	Type         Type
	Key          any // as in a Span
	Index        int // among its siblings
	Location     *Location

	doc any
}

// MarshalJSON writes the element as the document has it, with all below it.
func (e Element) MarshalJSON() ([]byte, error) { return json.Marshal(e.doc) }

// MarshalJSON writes the IR document.
func (ir *IR) MarshalJSON() ([]byte, error) { return json.Marshal(ir.doc) }

// indices hold positions in the list of spans.
type indices struct {
	byElement, byKey map[string][]int
	// These two have a list for each chunk, sorted by start. The second leaves
	// out empty spans, which would mislead a binary search.
	byChunk, filled [][]int
}

// index builds the indices on first use, since most IRs are only printed.
func (ir *IR) index() *indices {
	x := &ir.indices
	ir.once.Do(func() {
		x.byElement = map[string][]int{}
		x.byKey = map[string][]int{}
		x.byChunk = make([][]int, len(ir.chunks))
		for i, s := range ir.spans {
			x.byElement[s.ElementID] = append(x.byElement[s.ElementID], i)
			x.byChunk[s.Chunk] = append(x.byChunk[s.Chunk], i)
			if key, ok := s.Key.(string); ok && s.Type == Interpolation {
				x.byKey[key] = append(x.byKey[key], i)
			}
		}
		isEmpty := func(i int) bool { return ir.spans[i].Start == ir.spans[i].End }
		for _, list := range x.byChunk {
			slices.SortStableFunc(list, func(i, j int) int { return cmp.Compare(ir.spans[i].Start, ir.spans[j].Start) })
			x.filled = append(x.filled, slices.DeleteFunc(slices.Clone(list), isEmpty))
		}
	})
	return x
}

func (ir *IR) pick(positions []int) []Span {
	spans := make([]Span, len(positions))
	for i, position := range positions {
		spans[i] = ir.spans[position]
	}
	return spans
}

// Texts returns the text of each chunk, which is empty for an image.
func (ir *IR) Texts() []string {
	texts := make([]string, len(ir.chunks))
	for i, c := range ir.chunks {
		if c.Text != nil {
			texts[i] = *c.Text
		}
	}
	return texts
}

// Spans returns the whole source map.
func (ir *IR) Spans() []Span { return slices.Clone(ir.spans) }

// At returns the span that holds an offset in a chunk. There is none in a gap
// or out of range.
func (ir *IR) At(chunk, offset int) (Span, bool) {
	if chunk < 0 || chunk >= len(ir.chunks) {
		return Span{}, false
	}
	list := ir.index().filled[chunk]
	i := sort.Search(len(list), func(i int) bool { return ir.spans[list[i]].End > offset })
	if i == len(list) || ir.spans[list[i]].Start > offset {
		return Span{}, false
	}
	return ir.spans[list[i]], true
}

// Element finds an element by its id. A prompt that is embedded twice may
// repeat its ids, and then the first is returned.
func (ir *IR) Element(id string) (Element, bool) {
	if e := ir.elements[id]; e != nil {
		return *e, true
	}
	return Element{}, false
}

// ByElement returns the spans of an element. A container has none.
func (ir *IR) ByElement(id string) []Span { return ir.pick(ir.index().byElement[id]) }

// ByKey returns the spans of the interpolations with a key, at any depth.
func (ir *IR) ByKey(key string) []Span { return ir.pick(ir.index().byKey[key]) }

// ByChunk returns the spans of a chunk, in the order of their starts.
func (ir *IR) ByChunk(chunk int) []Span {
	if chunk < 0 || chunk >= len(ir.chunks) {
		return []Span{}
	}
	return ir.pick(ir.index().byChunk[chunk])
}

// CheckTiling reports each stretch of a chunk that no span covers, in an error
// like that of [Parse]. An IR from [Render] has no such gap.
func (ir *IR) CheckTiling() error {
	var found problems
	for c, list := range ir.index().filled {
		where := fmt.Sprintf("chunks[%d]", c)
		size := 1 // of an image
		if text := ir.chunks[c].Text; text != nil {
			size = utf8.RuneCountInString(*text)
		}
		covered := 0
		for _, s := range append(ir.pick(list), Span{Start: size}) {
			found.need(s.Start == covered, where, "no span covers [%d,%d)", covered, s.Start)
			covered = s.End
		}
	}
	return found.err()
}
