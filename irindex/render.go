package irindex

import (
	"slices"
	"unicode/utf8"

	"github.com/google/uuid"
)

// Render returns the prompt's IR, with one text chunk. Ids are random, and a
// prompt that appears twice gets two sets of them. Empty elements stay in the
// tree and have no span.
func (p *Prompt) Render() *IR {
	r := renderer{chunkID: uuid.New(), spans: []span{}, templates: map[uintptr]*location{}}
	rootID := uuid.New()
	root := tree{PromptID: rootID, Children: r.children(p, rootID, []string{})}
	return &IR{document{
		ID:         uuid.New(),
		Source:     root,
		Chunks:     []chunk{{Type: "text", ID: r.chunkID, Text: p.String()}},
		ChunkIndex: map[uuid.UUID]int{r.chunkID: 0},
		SourceMap:  r.spans,
	}}
}

// A renderer walks a prompt in reading order, laying spans end to end.
type renderer struct {
	chunkID   uuid.UUID
	offset    int
	spans     []span
	templates map[uintptr]*location
}

func (r *renderer) children(p *Prompt, parent uuid.UUID, path []string) []any {
	if p == nil {
		p = new(Prompt)
	}
	at := r.template(p.caller[0])
	children := make([]any, 0, 2*len(p.slots)+1)
	next := func(k kind, key any) node {
		return node{Type: k, ID: uuid.New(), ParentID: parent, Key: key, Index: len(children), Location: at}
	}
	static := func(text string) staticElement {
		n := next(kindStatic, len(children)/2)
		r.cover(n, text, path)
		return staticElement{n, text}
	}
	for _, s := range p.slots {
		children = append(children, static(s.before))
		children = append(children, r.element(s, field{node: next(s.kind, s.key), Expression: s.key}, path))
	}
	return append(children, static(p.tail))
}

func (r *renderer) element(s slot, f field, path []string) any {
	if s.kind == kindInterpolation {
		if s.from != nil {
			f.Location = s.from.location()
		}
		r.cover(f.node, s.value, path)
		return valueElement{f, s.value}
	}
	path = append(slices.Clip(path), s.key) // spans keep the slice, so siblings must not share its end
	trees := make([]tree, len(s.inner))
	for i, inner := range s.inner {
		trees[i] = tree{PromptID: uuid.New(), Children: r.children(inner, f.ID, path)}
	}
	if s.kind == kindNested {
		return nestedElement{f, trees[0]}
	}
	return listElement{field: f, Items: trees}
}

// cover gives a leaf the next stretch of the text.
func (r *renderer) cover(leaf node, text string, path []string) {
	if text == "" {
		return
	}
	start := r.offset
	r.offset += utf8.RuneCountInString(text)
	r.spans = append(r.spans, span{
		Start: start, End: r.offset, Key: leaf.Key, Path: path,
		Type: leaf.Type, ChunkID: r.chunkID, ElementID: leaf.ID,
	})
}

func (r *renderer) template(caller uintptr) *location {
	at, ok := r.templates[caller]
	if !ok {
		at = templateLocation(caller)
		r.templates[caller] = at
	}
	return at
}
