package schema

// This file translates anyOf, oneOf, enum and const.

import (
	"fmt"
	"slices"
	"strings"
)

// distribute translates a union, with the rest of its conjunction in each branch.
func (t *translator) distribute(union term, rest conjunction) *shape {
	var shapes []*shape
	var branches []conjunction
	for _, n := range listOf[*node](union.get(union.keyword)) {
		branch := slices.Concat(rest, conjoin(n))
		s := t.shape(branch, n.at)
		if s == nil {
			continue
		}
		s.sources = branch.nodes()
		shapes = append(shapes, s)
		branches = append(branches, branch.expanded())
	}
	at := union.pointer(union.keyword)
	if union.keyword == "oneOf" && !t.exclusive(branches) {
		t.warnUnenforced(at, "matching only one branch", "oneOf becomes anyOf, and the branches may overlap")
	}
	return t.union(shapes, at)
}

// withSources records in each shape that it was translated from c.
func withSources(c conjunction, shapes []*shape) []*shape {
	for _, s := range shapes {
		if s != nil {
			s.sources = c.nodes()
		}
	}
	return shapes
}

// exclusive reports whether no value can satisfy two of the branches. It returns
// false if comparing them all would use over a quarter of the remaining steps.
func (t *translator) exclusive(branches []conjunction) bool {
	size := 0
	for _, branch := range branches {
		size += branch.steps()
	}
	if size*len(branches) > int(t.steps)/4 {
		return false
	}
	t.steps.spend(size * len(branches))
	for i, a := range branches {
		for _, b := range branches[:i] {
			if !a.excludes(b) && !b.excludes(a) {
				return false
			}
		}
	}
	return true
}

// union returns a shape that accepts what any of shapes does.
func (t *translator) union(shapes []*shape, at string) *shape {
	shapes = slices.DeleteFunc(shapes, func(s *shape) bool { return s == nil })
	others := slices.DeleteFunc(slices.Clone(shapes), (*shape).onlyNull)
	switch {
	case len(shapes) == 0:
		return nil
	case len(shapes) == 1 || len(others) == 0:
		return shapes[0]
	case t.to == GeminiOpenAPI && len(others) < len(shapes):
		s := t.union(others, at)
		s.set("nullable", true)
		return s
	case t.to == Anthropic && t.unions >= anthropicUnions:
		t.warn(at, "only the first alternative is kept: %s takes at most %d unions", t.to, anthropicUnions)
		return others[0]
	}
	t.unions++
	return shapeOf("anyOf", arrayOf(shapes))
}

// typeList is like union, but writes a type or null as a list of types for OpenAI.
func (t *translator) typeList(shapes []*shape, at string) *shape {
	if t.to != OpenAI || len(shapes) != 2 || slices.Contains(shapes, nil) {
		return t.union(shapes, at)
	}
	s, null := shapes[0], shapes[1]
	if s.onlyNull() {
		s, null = null, s
	}
	name, single := s.get("type").(string)
	if !single || !null.onlyNull() || s.has("const") || s.has("enum") && t.enumValues >= openAIEnumValues {
		return t.union(shapes, at)
	}
	s.set("type", []any{name, "null"})
	if s.has("enum") {
		s.set("enum", append(slices.Clone(s.choices()), nil))
		t.enumValues++
	}
	return s
}

// enum translates a conjunction that has an enum or a const. Values that break its
// other constraints are left out, so those constraints need no translation.
func (t *translator) enum(c conjunction, choices []any, list term) *shape {
	// Values need no check against the node that lists them, unless it has other constraints.
	isOther := func(name string) bool {
		return name == "$ref" || keywords[name].on != "" && name != "type" && name != list.keyword
	}
	checked := slices.DeleteFunc(c.nodes(), func(n *node) bool { return n == list.node && !slices.ContainsFunc(n.names, isOther) })
	groups := &object{}
	types := c.types()
	fractions := slices.ContainsFunc(choices, func(v any) bool { return typeOf(v) == "number" })
	for _, value := range choices {
		name := typeOf(value)
		if !allows(types, name) || !t.validator.accepts(checked, value, &t.checks) {
			continue
		}
		if name == "integer" && (fractions || !slices.Contains(types, name)) {
			name = "number"
		}
		groups.set(name, append(as[[]any](groups.get(name)), value))
	}
	var shapes []*shape
	for name, values := range groups.all() {
		shapes = append(shapes, t.choice(name, as[[]any](values), list))
	}
	return t.typeList(withSources(c, shapes), list.pointer(list.keyword))
}

// choice returns the shape of some values of one type.
func (t *translator) choice(typeName string, values []any, list term) *shape {
	s := t.ofType(typeName)
	at := list.pointer(list.keyword)
	encoded := make([]string, len(values))
	for i, value := range values {
		encoded[i] = string(encode(value))
	}
	switch {
	case typeName == "null", typeName == "boolean" && len(distinct(encoded)) == 2:
		return s
	case typeName == "boolean" && !t.to.strict():
		t.warnUnenforced(at, list.keyword, string(t.to)+" lists no booleans, so it is moved to the description")
		t.describeKeyword(s, "const", values[0])
		return s
	case typeName == "object", typeName == "array":
		t.warn(at, "%s lists only scalars, so each %s becomes a string that holds its JSON", t.to, typeName)
		s = t.ofType("string")
		values = arrayOf(encoded)
		s.encoding = asText
	case typeName != "string" && t.to == GeminiOpenAPI:
		s.set("format", "enum")
		values = arrayOf(encoded)
	}
	switch {
	case list.keyword == "const" && t.to.strict():
		s.set("const", values[0])
	case t.to == OpenAI && t.enumValues+len(values) > openAIEnumValues:
		t.warnUnenforced(at, "enum", fmt.Sprintf("openai takes at most %d values in all, so it is moved to the description", openAIEnumValues))
		t.describeKeyword(s, "enum", values)
	default:
		t.enumValues += len(values)
		s.set("enum", values)
	}
	return s
}

func (t *translator) ofType(name string) *shape {
	if t.to == GeminiOpenAPI {
		name = strings.ToUpper(name)
	}
	return shapeOf("type", name)
}
