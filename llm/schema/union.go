package schema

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
		shapes, branches = append(shapes, s), append(branches, branch.expanded())
	}
	at := union.pointer(union.keyword)
	if union.keyword == "oneOf" && !t.exclusive(branches) {
		t.loosen(at, "matching only one branch", "oneOf becomes anyOf, and the branches may overlap")
	}
	return t.union(shapes, at)
}

// from notes that each of shapes translates c.
func from(c conjunction, shapes []*shape) []*shape {
	for _, s := range shapes {
		if s != nil {
			s.sources = c.nodes()
		}
	}
	return shapes
}

// exclusive says that no value satisfies two of the branches. It gives up on a
// union that would use much of the budget.
func (t *translator) exclusive(branches []conjunction) bool {
	size := 0
	for _, branch := range branches {
		for _, term := range branch {
			size += 1 + term.size/bytesPerStep
		}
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

// enum translates a conjunction that lists its values. Those that fail its other
// constraints are left out, so the list says everything.
func (t *translator) enum(c conjunction, choices []any, list term) *shape {
	// The list need not be checked against itself.
	checked := slices.DeleteFunc(c.nodes(), func(n *node) bool {
		return n == list.node && !slices.ContainsFunc(n.names, func(name string) bool {
			return name == "$ref" || keywords[name].on != "" && name != "type" && name != list.keyword
		})
	})
	groups, types := &object{}, c.types()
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
	return t.typeList(from(c, shapes), list.pointer(list.keyword))
}

// choice returns the shape of some values of one type.
func (t *translator) choice(typeName string, values []any, list term) *shape {
	s, at := t.ofType(typeName), list.pointer(list.keyword)
	spelt := make([]string, len(values))
	for i, value := range values {
		spelt[i] = string(encode(value))
	}
	switch {
	case typeName == "null", typeName == "boolean" && len(distinct(spelt)) == 2:
		return s
	case typeName == "boolean" && !t.to.strict():
		t.loosen(at, list.keyword, string(t.to)+" lists no booleans, so it is moved to the description")
		t.mention(s, "const", values[0])
		return s
	case typeName == "object", typeName == "array":
		t.warn(at, "%s lists only scalars, so each %s becomes a string that holds its JSON", t.to, typeName)
		s, values = t.ofType("string"), arrayOf(spelt)
		s.form = asText
	case typeName != "string" && t.to == GeminiOpenAPI:
		s.set("format", "enum")
		values = arrayOf(spelt)
	}
	switch {
	case list.keyword == "const" && t.to.strict():
		s.set("const", values[0])
	case t.to == OpenAI && t.enumValues+len(values) > openAIEnumValues:
		t.loosen(at, "enum", fmt.Sprintf("openai takes at most %d values in all, so it is moved to the description", openAIEnumValues))
		t.mention(s, "enum", values)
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
