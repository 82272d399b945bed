package irindex

import (
	"crypto/sha256"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/google/uuid"
)

// Render returns the IR of a request. Each message is one chunk. A lone message
// is the root of the tree, and several are the items of a list with the key
// "messages".
//
// Ids look random but follow from the seed, so use a seed for one request only.
// A prompt that appears twice gets two sets of them. Empty elements stay in the
// tree and have no span.
func Render(seed string, messages ...*Prompt) *IR {
	r := renderer{
		ir:        &IR{chunks: []chunk{}, elements: map[string]*Element{}},
		ids:       rand.NewChaCha8(sha256.Sum256([]byte(seed))),
		templates: templates{},
	}
	doc := &document{ID: r.id(), Source: tree{PromptID: r.id()}, ChunkIndex: map[string]int{}}
	if len(messages) == 1 {
		doc.Source.Children = r.children(messages[0], doc.Source.PromptID, []string{})
		r.endChunk()
	} else {
		r.messages = new(Prompt).List("messages", messages)
		doc.Source.Children = r.children(r.messages, doc.Source.PromptID, []string{})
	}
	doc.Chunks = r.ir.chunks
	doc.SourceMap = make([]mapping, len(r.ir.spans))
	for i, c := range doc.Chunks {
		doc.ChunkIndex[c.ID] = i
	}
	for i, s := range r.ir.spans {
		doc.SourceMap[i] = mapping{
			Start: s.Start, End: s.End, Key: s.Key, Path: s.Path, Type: s.Type,
			Chunk: s.Chunk, ChunkID: doc.Chunks[s.Chunk].ID, ElementID: s.ElementID,
		}
	}
	r.ir.doc = doc
	return r.ir
}

// A renderer walks a prompt in reading order, laying spans end to end.
type renderer struct {
	ir        *IR
	ids       *rand.ChaCha8
	templates templates
	messages  *Prompt // the root, if it only lists the messages

	text   strings.Builder // of the open chunk
	offset int             // its length in code points
}

func (r *renderer) id() string {
	return uuid.Must(uuid.NewRandomFromReader(r.ids)).String() // ChaCha8 never fails
}

func (r *renderer) children(p *Prompt, parent string, path []string) []any {
	if p == nil {
		p = new(Prompt)
	}
	at := r.templates.locate(p)
	children := make([]any, 0, 2*len(p.slots)+1)
	next := func(t Type, key any) node {
		return node{Type: t, ID: r.id(), ParentID: parent, Key: key, Index: len(children), Location: at}
	}
	add := func(n node, doc any) {
		children = append(children, doc)
		r.ir.elements[n.ID] = &Element{ID: n.ID, ParentID: parent, Type: n.Type, Key: n.Key, Index: n.Index, Location: n.Location, doc: doc}
	}
	static := func(text string) {
		n := next(Static, len(children)/2)
		r.cover(n, text, path)
		add(n, staticElement{n, text})
	}
	for _, s := range p.slots {
		static(s.before)
		n := next(s.kind, s.key)
		if s.from != nil {
			n.Location = s.from.location()
		}
		add(n, r.element(s, field{node: n, Expression: s.key}, path, p == r.messages))
	}
	static(p.tail)
	return children
}

func (r *renderer) element(s slot, f field, path []string, listsMessages bool) any {
	if s.kind == Interpolation {
		r.cover(f.node, s.value, path)
		return valueElement{f, s.value}
	}
	path = slices.Concat(path, []string{s.key})
	trees := make([]tree, len(s.inner))
	for i, inner := range s.inner {
		trees[i] = tree{PromptID: r.id(), Children: r.children(inner, f.ID, path)}
		if listsMessages {
			r.endChunk()
		}
	}
	if s.kind == NestedPrompt {
		return nestedElement{f, trees[0]}
	}
	return listElement{field: f, Items: trees}
}

// cover adds a leaf's text to the open chunk, with a span for it.
func (r *renderer) cover(leaf node, text string, path []string) {
	if text == "" {
		return
	}
	start := r.offset
	r.offset += utf8.RuneCountInString(text)
	r.text.WriteString(text)
	r.ir.spans = append(r.ir.spans, Span{
		Chunk: len(r.ir.chunks), Start: start, End: r.offset, Text: text,
		ElementID: leaf.ID, Type: leaf.Type, Key: leaf.Key, Path: path, Location: leaf.Location,
	})
}

func (r *renderer) endChunk() {
	r.ir.chunks = append(r.ir.chunks, chunk{Type: "text", ID: r.id(), Index: len(r.ir.chunks), Text: new(r.text.String())})
	r.text.Reset()
	r.offset = 0
}
