// Package irindex builds prompts that remember where their text came from.
//
// A [Prompt] is a tree of template text and keyed values. Rendering it gives
// an [IR], in which every code point of the text belongs to exactly one
// element, and every element names a line of a template or of a quoted file.
// Nothing is trimmed, escaped or inserted; only invalid UTF-8, which JSON
// cannot carry, is replaced by U+FFFD.
//
// [Parse] reads an IR that was made elsewhere, in which some text may belong
// to no element. Offsets count code points throughout.
package irindex

import (
	"cmp"
	"runtime"
	"slices"
	"strings"
)

// A Prompt is a structured prompt. Its building methods append to it and
// return it, so that calls chain. Keys may repeat; an empty key is replaced by
// the element's type.
//
// A prompt may be part of many others, but not of itself. Once built, it is
// safe for concurrent use.
type Prompt struct {
	caller [1]uintptr // of New; its file and line are costly, so they are looked up late
	stored *Location  // stands in for caller in a prompt that was unmarshalled
	slots  []slot
	tail   string // the static text after the last slot
}

// A slot is a non-static element with the static text before it. The format wants
// statics and other elements to alternate, and slots cannot do otherwise.
type slot struct {
	before string
	kind   Type
	key    string
	value  string    // of an interpolation
	from   *Origin   // of a quoted value
	inner  []*Prompt // a list's items, or the one nested prompt
}

// A Type is a kind of element, as the IR spells it.
type Type string

// The types of element. Only the first three have spans, and only an IR from
// [Parse] has images.
const (
	Static        Type = "static"
	Interpolation Type = "interpolation"
	Image         Type = "image"
	NestedPrompt  Type = "nested_prompt"
	List          Type = "list"
)

// An Origin is the place in a file that a value was taken from. Lines count
// from 1 and are inclusive; 0 stands for no line in particular.
type Origin struct {
	Path, Hash         string // Path is separated by slashes
	StartLine, EndLine int
}

// New returns an empty prompt, whose template is located at the call.
func New() *Prompt {
	p := new(Prompt)
	runtime.Callers(2, p.caller[:])
	return p
}

// Text appends template text.
func (p *Prompt) Text(static string) *Prompt {
	p.tail += valid(static)
	return p
}

// Value appends a computed value.
func (p *Prompt) Value(key, value string) *Prompt {
	return p.add(slot{kind: Interpolation, key: key, value: valid(value)})
}

// Quote appends a value that was taken from a file.
func (p *Prompt) Quote(key, value string, from Origin) *Prompt {
	return p.add(slot{kind: Interpolation, key: key, value: valid(value), from: &from})
}

// Nest appends another prompt, by reference. A nil prompt counts as empty.
func (p *Prompt) Nest(key string, inner *Prompt) *Prompt {
	return p.add(slot{kind: NestedPrompt, key: key, inner: []*Prompt{inner}})
}

// List appends prompts with nothing between them. A nil item counts as empty.
func (p *Prompt) List(key string, items []*Prompt) *Prompt {
	return p.add(slot{kind: List, key: key, inner: slices.Clone(items)})
}

func (p *Prompt) add(s slot) *Prompt {
	s.key = cmp.Or(valid(s.key), string(s.kind))
	s.before = p.tail
	p.tail = ""
	p.slots = append(p.slots, s)
	return p
}

// String returns the prompt's text, which is that of its chunks, joined.
func (p *Prompt) String() string {
	size := 0
	p.eachText(func(text string) { size += len(text) })
	var b strings.Builder
	b.Grow(size)
	p.eachText(func(text string) { b.WriteString(text) })
	return b.String()
}

func (p *Prompt) eachText(visit func(string)) {
	if p == nil {
		return
	}
	for i := range p.slots {
		s := &p.slots[i]
		visit(s.before)
		visit(s.value)
		for _, inner := range s.inner {
			inner.eachText(visit)
		}
	}
	visit(p.tail)
}

// valid replaces invalid UTF-8. Each piece is mended on its own, since two broken
// halves could otherwise join into one code point and shift every later span.
func valid(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
