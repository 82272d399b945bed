package irindex

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"reflect"
	"slices"
	"strings"

	"irisd/internal/text/decode"
)

const (
	maxSize     = 128 << 20 // bytes in a document
	maxDepth    = 1000      // prompts around a prompt
	maxProblems = 1000      // listed in one error
)

var errTooDeep = fmt.Errorf("prompts are nested more than %d deep", maxDepth)

// Parse reads an IR document, and refuses one whose tree, chunks and source
// map disagree. The error has a line for each problem, and if there are several
// it is their [errors.Join].
//
// The document may be in any encoding that a source file may. It may take up to
// 128 MiB and nest prompts up to 1,000 deep. Unknown fields are kept, and so are
// empty spans and the gaps that [IR.CheckTiling] reports.
func Parse(data []byte) (*IR, error) {
	value, err := readJSON(data)
	if err != nil {
		return nil, err
	}
	p := parser{ir: &IR{doc: value, elements: map[string]*Element{}}, appearances: map[place]int{}, spanCounts: map[place]int{}}
	if doc := p.shaped(value, documentShape, "top level"); doc != nil {
		if root := p.shaped(doc["source_prompt"], promptShape, "source_prompt"); root != nil {
			p.children(root, scope{parent: root.text("prompt_id")}, "source_prompt")
		}
		if p.tooDeep {
			return nil, errTooDeep
		}
		chunks := p.chunks(doc.list("chunks"), asObject(doc["chunk_id_to_index"]))
		p.sourceMap(doc.list("source_map"), chunks)
	}
	if err := p.err(); err != nil {
		return nil, err
	}
	return p.ir, nil
}

func readJSON(data []byte) (value any, err error) {
	if len(data) > maxSize {
		return nil, fmt.Errorf("too large: an IR may take up to %d MiB", maxSize>>20)
	}
	text, _, err := decode.Text(data)
	if err != nil {
		return nil, fmt.Errorf("not JSON: %w", err)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	err = decoder.Decode(&value)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		if strings.Contains(syntax.Error(), "max depth") {
			return nil, fmt.Errorf("nested too deeply: an IR may nest prompts up to %d deep", maxDepth)
		}
		before := text[:min(max(0, int(syntax.Offset)-1), len(text))]
		return nil, fmt.Errorf("not JSON: line %d: %w", 1+strings.Count(before, "\n"), err)
	}
	switch {
	case errors.Is(err, io.EOF):
		return nil, errors.New("not JSON: it is empty")
	case err != nil:
		return nil, fmt.Errorf("not JSON: %w", err)
	case strings.Trim(text[decoder.InputOffset():], " \t\n") != "":
		return nil, errors.New("not JSON: more follows the first value")
	}
	return value, nil
}

// A parser checks a document while it builds the IR.
type parser struct {
	problems
	ir      *IR
	tooDeep bool

	paths table[step]
	// leaves are the elements that render to something. Each needs as many spans
	// as it has appearances, since a prompt may be embedded twice.
	leaves                  []place
	appearances, spanCounts map[place]int
}

// A step is a path with one more key. Paths are numbered, so that deep ones are
// cheap to compare. The empty path is 0.
type step struct {
	path int
	key  string
}

func (p *parser) extend(path int, key string) int { return 1 + p.paths.number(step{path, key}) }

// A place is an element under one path.
type place struct {
	id   string
	path int
}

// A scope is what surrounds a prompt.
type scope struct {
	parent      string
	path, depth int
}

func (p *parser) children(prompt object, in scope, owner string) {
	if in.depth > maxDepth {
		p.tooDeep = true
		return
	}
	children := prompt.list("children")
	p.need(len(children)%2 == 1, owner, "children must begin and end with a static")
	for i, child := range children {
		where := childOf(owner, i)
		o := p.tagged(child, elementShapes, where)
		if o == nil {
			continue
		}
		e := p.element(o, i, in, where)
		if e.Type != NestedPrompt && e.Type != List {
			continue
		}
		inside := scope{parent: e.ID, path: p.extend(in.path, o.text("key")), depth: in.depth + 1}
		if e.Type == NestedPrompt {
			p.children(o, inside, where)
			continue
		}
		for n, value := range o.list("children") {
			if item := p.shaped(value, promptShape, childOf(where, n)); item != nil {
				p.children(item, inside, childOf(where, n))
			}
		}
	}
}

// childOf names a place in the tree, by its last steps if it is deep.
func childOf(owner string, index int) string {
	const longest = 200
	if len(owner) > longest {
		_, rest, _ := strings.Cut(owner, "].")
		owner = "…" + rest
	}
	return fmt.Sprintf("%s.children[%d]", owner, index)
}

func (p *parser) element(o object, index int, in scope, where string) *Element {
	e := &Element{ID: o.text("id"), ParentID: o.text("parent_id"), Type: Type(o.text("type")), Key: o.key(), Index: o.number("index"), doc: o}
	p.need(e.ParentID == in.parent, where, "parent_id should be %s", in.parent)
	p.need(e.Index == index, where, "index should be %d", index)
	p.need((e.Type == Static) == (index%2 == 0), where, "statics belong at even positions, and nothing else does")
	if e.Type == Static {
		p.need(e.Key == index/2, where, "the static's key should be %d", index/2)
	} else {
		p.need(e.Key != "", where, "key is empty")
		p.need(slices.Contains([]any{nil, "s", "r", "a"}, o["conversion"]), where, "unknown conversion %s", brief{o["conversion"]})
	}
	if o["source_location"] != nil {
		at := p.shaped(o["source_location"], locationShape, where+".source_location")
		e.Location = &Location{
			Filename: at.text("filename"), Filepath: at.text("filepath"), Hash: at.text("hash"),
			Line: at.number("line"), EndLine: at.number("end_line"),
		}
	}

	first := p.ir.elements[e.ID]
	if first == nil {
		first = e
		p.ir.elements[e.ID] = e
	} else {
		// An element that appears twice may differ only in its parent.
		moved := maps.Clone(first.object())
		moved["parent_id"] = e.ParentID
		p.need(reflect.DeepEqual(moved, o), where, "id %s also names a different element", e.ID)
	}
	here := place{e.ID, in.path}
	p.appearances[here]++
	if p.appearances[here] == 1 && first.needsSpan() {
		p.leaves = append(p.leaves, here)
	}
	return e
}

// object returns the JSON of an element that was parsed.
func (e *Element) object() object { return e.doc.(object) }

func (e *Element) needsSpan() bool {
	return e.Type == Image || (e.Type == Static || e.Type == Interpolation) && e.object().text("value") != ""
}
