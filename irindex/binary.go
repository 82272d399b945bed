package irindex

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"
)

// The binary form of a prompt is below. Numbers are unsigned varints, but for
// those marked ±, which are signed. A name is a position in names.
//
//	version    1
//	names      count, then each one's length and bytes: keys, paths and hashes
//	templates  count, then each one's path (a name) and line
//	files      count, then each one's path and hash (names)
//	size       the length of tree
//	tree       a prompt
//	text       every static and value, in reading order, in one run
//
//	prompt     template from 1, or 0; count; the slots; length of the last static
//	slot       length of the static before it; tag; key (a name); and by tag
//	  0 value    length
//	  1 quote    length; file; ± first line less the last quote's; ± last less first
//	  2 nested   a prompt
//	  3 list     count; the prompts
const binaryVersion = 1

const (
	tagValue = iota
	tagQuote
	tagNested
	tagList
)

// MarshalBinary writes the prompt compactly, with its templates' locations.
// Equal prompts give equal bytes, which later versions will go on reading. It
// fails only if prompts are nested more than 1,000 deep.
func (p *Prompt) MarshalBinary() ([]byte, error) {
	e := encoder{callers: templates{}}
	if err := e.prompt(p, 0); err != nil {
		return nil, err
	}
	data := appendNumbers(nil, binaryVersion, len(e.names.rows))
	for _, name := range e.names.rows {
		data = append(appendNumbers(data, len(name)), name...)
	}
	for _, pairs := range [][][2]int{e.templates.rows, e.files.rows} {
		data = appendNumbers(data, len(pairs))
		for _, pair := range pairs {
			data = appendNumbers(data, pair[:]...)
		}
	}
	data = append(appendNumbers(data, len(e.tree)), e.tree...)
	return append(data, e.text...), nil
}

func appendNumbers(data []byte, numbers ...int) []byte {
	for _, n := range numbers {
		data = binary.AppendUvarint(data, uint64(n))
	}
	return data
}

// A table numbers values in the order in which they first appear.
type table[T comparable] struct {
	rows    []T
	numbers map[T]int
}

func (t *table[T]) number(row T) int {
	n, ok := t.numbers[row]
	if !ok {
		if t.numbers == nil {
			t.numbers = map[T]int{}
		}
		n = len(t.rows)
		t.rows = append(t.rows, row)
		t.numbers[row] = n
	}
	return n
}

type encoder struct {
	callers          templates
	names            table[string]
	templates, files table[[2]int]
	tree, text       []byte
	line             int
}

func (e *encoder) put(numbers ...int) { e.tree = appendNumbers(e.tree, numbers...) }

func (e *encoder) putText(text string) {
	e.put(len(text))
	e.text = append(e.text, text...)
}

func (e *encoder) prompt(p *Prompt, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	if p == nil {
		p = new(Prompt)
	}
	template := 0
	if at := e.callers.locate(p); at != nil {
		template = 1 + e.templates.number([2]int{e.names.number(at.Filepath), at.Line})
	}
	e.put(template, len(p.slots))
	for i := range p.slots {
		e.slot(&p.slots[i])
		for _, inner := range p.slots[i].inner {
			if err := e.prompt(inner, depth+1); err != nil {
				return err
			}
		}
	}
	e.putText(p.tail)
	return nil
}

func (e *encoder) slot(s *slot) {
	e.putText(s.before)
	key := e.names.number(s.key)
	switch {
	case s.kind == NestedPrompt:
		e.put(tagNested, key)
	case s.kind == List:
		e.put(tagList, key, len(s.inner))
	case s.from == nil:
		e.put(tagValue, key)
		e.putText(s.value)
	default:
		e.put(tagQuote, key)
		e.putText(s.value)
		e.put(e.files.number([2]int{e.names.number(s.from.Path), e.names.number(s.from.Hash)}))
		e.tree = binary.AppendVarint(e.tree, int64(s.from.StartLine-e.line))
		e.tree = binary.AppendVarint(e.tree, int64(s.from.EndLine-s.from.StartLine))
		e.line = s.from.StartLine
	}
}

var errDamaged = errors.New("it is damaged or cut short")

// UnmarshalBinary replaces the prompt with one that MarshalBinary wrote. On an
// error it leaves the prompt as it was.
func (p *Prompt) UnmarshalBinary(data []byte) error {
	d := decoder{rest: data}
	if version := d.number(); d.err == nil && version != binaryVersion {
		return fmt.Errorf("cannot read a stored prompt of version %d; it is damaged, or from a newer release", version)
	}
	d.tables()
	size := d.count()
	d.text = string(d.rest[size:])
	d.rest = d.rest[:size]
	decoded := d.prompt(0)
	d.need(len(d.rest) == 0 && d.text == "")
	if d.err != nil {
		return fmt.Errorf("cannot read a stored prompt: %w", d.err)
	}
	*p = *decoded
	return nil
}

// A decoder keeps its first error. After that it reads only zeros, which ends every loop.
type decoder struct {
	rest      []byte
	text      string
	err       error
	names     []string
	templates []*Location
	files     []Origin
	line      int
}

func (d *decoder) need(ok bool) bool {
	if !ok && d.err == nil {
		d.err = errDamaged
	}
	return d.err == nil
}

func (d *decoder) number() int {
	n, size := binary.Uvarint(d.rest)
	if !d.need(size > 0 && n <= math.MaxInt) {
		return 0
	}
	d.rest = d.rest[size:]
	return int(n)
}

func (d *decoder) signed() int {
	n, size := binary.Varint(d.rest)
	if !d.need(size > 0) {
		return 0
	}
	d.rest = d.rest[size:]
	return int(n)
}

// count reads how many things follow. Each takes at least a byte, which bounds it.
func (d *decoder) count() int {
	if n := d.number(); d.need(n <= len(d.rest)) {
		return n
	}
	return 0
}

// times calls read as often as a count says, or until it fails.
func (d *decoder) times(read func()) {
	for n := d.count(); n > 0 && d.err == nil; n-- {
		read()
	}
}

// row reads a position in a table, and returns what is there.
func row[T any](d *decoder, rows []T) (found T) {
	if n := d.number(); d.need(n < len(rows)) {
		found = rows[n]
	}
	return found
}

// piece reads a length, and takes that much from the text.
func (d *decoder) piece() (piece string) {
	if n := d.number(); d.need(n <= len(d.text)) {
		piece = d.text[:n]
		d.text = d.text[n:]
	}
	return piece
}

func (d *decoder) tables() {
	d.times(func() {
		n := d.count()
		d.names = append(d.names, string(d.rest[:n]))
		d.rest = d.rest[n:]
	})
	d.templates = []*Location{nil}
	d.times(func() { d.templates = append(d.templates, templateAt(row(d, d.names), d.number())) })
	d.times(func() { d.files = append(d.files, Origin{Path: row(d, d.names), Hash: row(d, d.names)}) })
}

// prompt reads a prompt. It uses the building methods, so that even damaged data
// gives valid UTF-8 and no empty key.
func (d *decoder) prompt(depth int) *Prompt {
	if depth > maxDepth {
		d.err = errTooDeep
	}
	p := &Prompt{stored: row(d, d.templates)}
	d.times(func() {
		p.Text(d.piece())
		tag := d.number()
		key := row(d, d.names)
		switch tag {
		case tagValue:
			p.Value(key, d.piece())
		case tagQuote:
			value := d.piece()
			from := row(d, d.files)
			d.line += d.signed()
			from.StartLine = d.line
			from.EndLine = d.line + d.signed()
			p.Quote(key, value, from)
		case tagNested:
			p.Nest(key, d.prompt(depth+1))
		case tagList:
			var items []*Prompt
			d.times(func() { items = append(items, d.prompt(depth+1)) })
			p.List(key, items)
		default:
			d.need(false)
		}
	})
	return p.Text(d.piece())
}
