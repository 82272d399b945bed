package schema

import (
	"slices"
	"strings"
)

// A shape is a subschema in a dialect, with what is needed to restore its
// values. Its subschemas are shapes too. A nil shape is one that no value fits.
type shape struct {
	object
	encoding encoding
	target   *shape          // what its $ref names
	absent   map[string]bool // the properties in which null stands for absence
	sources  []*node         // for a branch of a union, the nodes that it was translated from
}

// An encoding is how a shape represents the original's values, for a dialect that
// cannot describe them directly. Restore undoes it.
type encoding int

const (
	direct     encoding = iota
	asText              // a string that holds JSON
	asPairs             // an object as an array of keys and values
	asNumbered          // a tuple as an object
	asWrapped           // the root as the only property of an object
)

func shapeOf(pairs ...any) *shape { return &shape{object: *objectOf(pairs...)} }

func (s *shape) properties() *object { return as[*object](s.get("properties")) }

func (s *shape) branches() []*shape { return listOf[*shape](s.get("anyOf")) }

func (s *shape) choices() []any {
	if s.has("const") {
		return []any{s.get("const")}
	}
	return as[[]any](s.get("enum"))
}

// is reports whether s names a type, in any dialect's spelling.
func (s *shape) is(name string) bool {
	return strings.EqualFold(as[string](s.get("type")), name) || slices.Contains(listOf[string](s.get("type")), name)
}

func (s *shape) onlyNull() bool { return strings.EqualFold(as[string](s.get("type")), "null") }

// nullable reports whether s, or a branch of it, has the type null.
func (s *shape) nullable() bool {
	return s.is("null") || slices.ContainsFunc(s.branches(), (*shape).nullable)
}

// describe adds a line to the description, which the model reads.
func (s *shape) describe(line string) {
	s.set("description", joinLines(as[string](s.get("description")), line))
}

func joinLines(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + "\n" + second
}
