package concordance

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// A schema lists the attributes and offsets that a step may name.
type schema struct {
	lineNames, tokenNames []string
	first, last           int  // the range of offsets
	open                  bool // any name is valid, since there are no lines or declared attributes
}

func schemaOf(lines []Line, declared []string) (*schema, error) {
	if err := checkMatches(lines); err != nil {
		return nil, err
	}
	s := schema{open: len(lines)+len(declared) == 0}
	ofLines := map[string]any{"line_id": nil}
	for _, name := range declared {
		ofLines[name] = nil
	}
	ofTokens := map[string]any{"word": nil, "kind": nil, "offset": nil, "id_in_line": nil, "line_id": nil}
	for _, l := range lines {
		maps.Copy(ofLines, l.Meta)
		for i := range l.Tokens {
			if more := l.Tokens[i].More; more != nil {
				maps.Copy(ofTokens, more)
			}
		}
		s.first, s.last = min(s.first, l.offset(0)), max(s.last, l.offset(len(l.Tokens)-1))
	}
	s.lineNames = slices.Sorted(maps.Keys(ofLines))
	s.tokenNames = slices.Sorted(maps.Keys(ofTokens))
	return &s, nil
}

// meta returns a line's attribute, or nil if the line lacks it.
func (t *tree) meta(line int, name string) any {
	if name == "line_id" {
		return line
	}
	return t.lines[line].Meta[name]
}

// An attribute is a property of tokens. Its function returns the value of token i
// of a line, as text.
type attribute struct {
	name string
	of   func(line, i int) string
}

func (t *tree) tokenAttribute(name string) attribute {
	a := attribute{name: name}
	switch name {
	case "word":
		a.of = func(line, i int) string { return t.lines[line].Tokens[i].Word }
	case "kind":
		a.of = func(line, i int) string { return t.lines[line].Tokens[i].Kind }
	case "offset":
		a.of = func(line, i int) string { return strconv.Itoa(t.lines[line].offset(i)) }
	case "id_in_line":
		a.of = func(_, i int) string { return strconv.Itoa(i) }
	case "line_id":
		a.of = func(line, _ int) string { return strconv.Itoa(line) }
	default:
		a.of = func(line, i int) string { return text(t.lines[line].Tokens[i].More[name]) }
	}
	return a
}

func (a attribute) values(line, lo, hi int) []string {
	values := make([]string, hi-lo)
	for i := range values {
		values[i] = a.of(line, lo+i)
	}
	return values
}

// valueAt joins a line's tokens at an offset. It is empty if there are none.
func (t *tree) valueAt(a attribute, line, offset int) string {
	lo, hi := t.lines[line].between(offset, offset)
	if hi-lo == 1 {
		return a.of(line, lo)
	}
	return strings.Join(a.values(line, lo, hi), " ")
}

// text returns the form in which a value is compared and shown. Booleans are
// spelled as in Python, because FlexiConc's are.
func text(v any) string {
	switch v := v.(type) {
	case nil:
		return ""
	case string:
		return v
	case float64:
		return strconv.FormatFloat(v, 'f', -1, 64)
	case bool:
		if v {
			return "True"
		}
		return "False"
	}
	return fmt.Sprint(v)
}

func texts(values []any) []string {
	all := make([]string, len(values))
	for i, v := range values {
		all[i] = text(v)
	}
	return all
}

// number accepts the numbers of JSON and Go's int.
func number(v any) (float64, bool) {
	if n, ok := v.(int); ok {
		return float64(n), true
	}
	n, ok := v.(float64)
	return n, ok
}
