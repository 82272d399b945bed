package irindex

// This file checks that each object of a document has its fields, of their types.

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"irisd/internal/text/lazy"
)

// problems collects what is wrong with a document.
type problems struct {
	listed []error
	count  int
}

// need notes a problem unless ok, which it returns.
func (p *problems) need(ok bool, where, format string, args ...any) bool {
	if !ok {
		p.count++
		if p.count <= maxProblems {
			p.listed = append(p.listed, fmt.Errorf("%s: %s", where, fmt.Sprintf(format, args...)))
		}
	}
	return ok
}

func (p *problems) err() error {
	if more := p.count - len(p.listed); more > 0 {
		return errors.Join(append(p.listed, fmt.Errorf("and %d more problems", more))...)
	}
	return errors.Join(p.listed...)
}

// brief shows the start of a value in a message. It is a Stringer, so that checks
// which pass do not pay for the formatting.
type brief struct{ value any }

func (b brief) String() string {
	text, _ := json.Marshal(b.value) // it came from JSON
	if short := fmt.Sprintf("%.70s", text); len(short) < len(text) {
		return short + "…"
	}
	return string(text)
}

// An object is a JSON object. Its accessors give zero for a field that is missing
// or of another type.
type object map[string]any

func asObject(value any) object {
	o, _ := value.(map[string]any)
	return o
}

func (o object) text(name string) string {
	s, _ := o[name].(string)
	return s
}

func (o object) list(name string) []any {
	l, _ := o[name].([]any)
	return l
}

// number clamps an integer that is out of the range of int.
func (o object) number(name string) int {
	digits, _ := o[name].(json.Number)
	n, _ := strconv.Atoi(string(digits))
	return n
}

// key returns the key of an element or a span: a string or an int.
func (o object) key() any {
	if key, ok := o["key"].(string); ok {
		return key
	}
	return o.number("key")
}

// A form is a test of a JSON value, with its name for messages.
type form struct {
	name string
	fits func(any) bool
}

func is[T any](value any) bool {
	_, ok := value.(T)
	return ok
}

func (f form) or(g form) form {
	return form{f.name + " or " + g.name, func(v any) bool { return f.fits(v) || g.fits(v) }}
}

var (
	uuidPattern = lazy.Regexp(`^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)

	aString   = form{"a string", is[string]}
	anArray   = form{"an array", is[[]any]}
	anObject  = form{"an object", is[map[string]any]}
	null      = form{"null", func(v any) bool { return v == nil }}
	anInteger = form{"an integer", func(v any) bool {
		n, ok := v.(json.Number)
		return ok && !strings.ContainsAny(string(n), ".eE")
	}}
	anID = form{"a UUID in lower case", func(v any) bool {
		s, _ := v.(string)
		return uuidPattern().MatchString(s)
	}}
)

// A shape lists the fields that an object must have. It may have others.
type shape []struct {
	name string
	form form
}

func (s shape) with(more shape) shape { return slices.Concat(s, more) }

var (
	documentShape = shape{{"ir_id", anID}, {"source_prompt", anObject}, {"chunks", anArray}, {"chunk_id_to_index", anObject}, {"source_map", anArray}}
	promptShape   = shape{{"prompt_id", anID}, {"children", anArray}}
	locationShape = shape{{"filename", aString}, {"filepath", aString.or(null)}, {"line", anInteger.or(null)}}
	pictureShape  = shape{{"base64_data", aString}, {"format", aString}, {"width", anInteger}, {"height", anInteger}, {"mode", aString}}
	spanShape     = shape{
		{"start", anInteger}, {"end", anInteger}, {"key", aString.or(anInteger)}, {"path", anArray},
		{"element_type", aString}, {"chunk_index", anInteger}, {"chunk_id", anID}, {"element_id", anID},
	}
	chunkShapes = map[string]shape{
		"text":  {{"id", anID}, {"chunk_index", anInteger}, {"text", aString}},
		"image": {{"id", anID}, {"chunk_index", anInteger}, {"image_data", anObject}},
	}

	nodeShape  = shape{{"id", anID}, {"parent_id", anID}, {"index", anInteger}, {"source_location", anObject.or(null)}}
	fieldShape = nodeShape.with(shape{
		{"key", aString}, {"expression", aString}, {"conversion", aString.or(null)}, {"format_spec", aString}, {"render_hints", aString},
	})
	elementShapes = map[string]shape{
		string(Static):        nodeShape.with(shape{{"key", anInteger}, {"value", aString}}),
		string(Interpolation): fieldShape.with(shape{{"value", aString}}),
		string(NestedPrompt):  fieldShape.with(promptShape),
		string(List):          fieldShape.with(shape{{"separator", aString}, {"children", anArray}}),
		string(Image):         fieldShape.with(shape{{"image_data", anObject}}),
	}
)

// shaped returns a value as an object of a shape, or notes why not and returns
// nil.
func (p *problems) shaped(value any, want shape, where string) object {
	o := asObject(value)
	before := p.count
	if !p.need(o != nil, where, "not an object") {
		return nil
	}
	for _, f := range want {
		if got, ok := o[f.name]; !ok || !f.form.fits(got) {
			p.need(ok, where, "missing field %s", f.name)
			p.need(!ok, where, "%s is not %s: %s", f.name, f.form.name, brief{got})
		}
	}
	if p.count > before {
		return nil
	}
	return o
}

// tagged is like shaped, for an object whose type decides its shape.
func (p *problems) tagged(value any, shapes map[string]shape, where string) object {
	o := p.shaped(value, shape{{"type", aString}}, where)
	if o == nil {
		return nil
	}
	want, known := shapes[o.text("type")]
	if !p.need(known, where, "unknown type %s", brief{o["type"]}) || p.shaped(value, want, where) == nil {
		return nil
	}
	if o.text("type") == string(Image) {
		p.picture(o["image_data"], where+".image_data")
	}
	return o
}

func (p *problems) picture(value any, where string) {
	o := p.shaped(value, pictureShape, where)
	if o == nil {
		return
	}
	p.need(o.number("width") > 0 && o.number("height") > 0, where, "the size is not positive")
	encoded := o.text("base64_data")
	_, err := base64.StdEncoding.DecodeString(encoded)
	p.need(err == nil && !strings.ContainsAny(encoded, "\r\n"), where, "base64_data is not base64")
	p.need(encoded != "", where, "base64_data is empty")
}
