package schema

// This file translates objects and arrays.

import (
	"encoding/json"
	"slices"
	"strconv"
)

// object translates the structure of an object.
func (t *translator) object(c conjunction, at string) *shape {
	var names []string
	for _, n := range c.with("properties") {
		names = append(names, as[*object](n.get("properties")).names...)
	}
	required := c.required()
	names = distinct(append(names, required...))
	mandatory := map[string]bool{}
	for _, name := range required {
		mandatory[name] = true
	}
	patterned := c.with("patternProperties")
	if len(names) == 0 && t.to != Gemini && (!c.isClosed() || len(patterned) > 0) {
		return t.freeForm(c, at)
	}

	s := t.ofType("object")
	properties := &object{}
	s.absent = map[string]bool{}
	patterns := 0
	for _, n := range patterned {
		patterns += len(as[*object](n.get("patternProperties")).names) + n.size/bytesPerStep
	}
	for _, name := range names {
		if !t.steps.spend(len(c) + patterns) {
			return nil
		}
		nodes := c.property(name)
		optional := !mandatory[name]
		property := t.subschema(nodes, at)
		switch {
		case property == nil && !optional:
			return nil
		case property == nil:
			t.warnUnsatisfiable(nodes[0].at)
			continue
		case optional && (t.to == OpenAI || t.to == Anthropic && t.optional == anthropicOptional):
			property, s.absent[name] = t.makeRequired(property, nodes)
			required = append(required, name)
		case optional:
			t.optional++
		}
		properties.set(name, property)
	}
	if t.to == GeminiOpenAPI && len(properties.names) == 0 {
		return t.jsonText(at, string(t.to)+" has no object without properties")
	}
	s.set("properties", properties)
	if len(required) > 0 || t.to == OpenAI {
		s.set("required", arrayOf(required))
	}
	t.otherProperties(s, c, at)
	return s
}

// isClosed reports whether c forbids additional properties.
func (c conjunction) isClosed() bool {
	return slices.ContainsFunc(c.subschemas("additionalProperties"), func(n *node) bool { return n.isFalse })
}

// warnUnsatisfiable reports an optional property that no value can satisfy.
func (t *translator) warnUnsatisfiable(at string) {
	const why = "no value can satisfy it, so it is left out"
	if t.to.strict() {
		t.warn(at, why)
	} else {
		t.warnUnenforced(at, "the absence of this property", why)
	}
}

// makeRequired lets an optional property be null, for a dialect in which it must be
// required. It also reports whether null then means that the property is absent.
func (t *translator) makeRequired(s *shape, nodes []*node) (*shape, bool) {
	absent := !t.validator.accepts(nodes, nil, &t.checks)
	switch {
	case s.nullable() || s.target != nil && s.target.nullable():
		return s, absent
	case t.to == Anthropic && t.unions >= anthropicUnions:
		t.warn(nodes[0].at, "the property becomes required: %s takes at most %d optional properties and %d unions", t.to, anthropicOptional, anthropicUnions)
		return s, false
	case s.has("anyOf"):
		s.set("anyOf", append(as[[]any](s.get("anyOf")), t.ofType("null")))
		return s, absent
	}
	return t.typeList([]*shape{s, t.ofType("null")}, nodes[0].at), absent
}

// otherProperties translates the rules for the properties that s does not list.
func (t *translator) otherProperties(s *shape, c conjunction, at string) {
	rest := c.subschemas("additionalProperties")
	patterned := c.with("patternProperties")
	switch {
	case t.to.strict():
		s.set("additionalProperties", false)
		const narrowed = "%s takes only listed properties, so no others can be given"
		if len(rest) > 0 && !c.isClosed() {
			t.warn(rest[0].at, narrowed, t.to)
		}
		for _, n := range patterned {
			t.warn(n.pointer("patternProperties"), narrowed, t.to)
		}
	case t.to == GeminiOpenAPI || len(patterned) > 0:
		for _, n := range patterned {
			t.moveToDescription(s, n, "patternProperties")
		}
		for _, n := range c.with("additionalProperties") {
			if len(conjoin(as[*node](n.get("additionalProperties"))).constraining()) > 0 {
				t.moveToDescription(s, n, "additionalProperties")
			}
		}
	case len(rest) > 0:
		s.set("additionalProperties", orBoolean(t.subschema(rest, at)))
	}
	if t.to == GeminiOpenAPI {
		s.set("propertyOrdering", arrayOf(s.properties().names))
	}
}

// orBoolean returns s, or the boolean schema that means the same.
func orBoolean(s *shape) any {
	if s == nil || len(s.names) == 0 {
		return s != nil
	}
	return s
}

// freeForm translates an object with arbitrary keys, for a dialect in which every
// object must list its properties.
func (t *translator) freeForm(c conjunction, at string) *shape {
	rest := c.subschemas("additionalProperties")
	patterned := c.with("patternProperties")
	if len(patterned) == 0 && len(conjoin(rest...).constraining()) > 0 {
		if value := t.subschema(rest, at); value != nil {
			t.warn(rest[0].at, "%s has no free-form objects, so this one becomes an array of keys and values", t.to)
			s := t.ofType("array")
			s.set("items", t.closedObject("key", t.ofType("string"), "value", value))
			s.encoding = asPairs
			return s
		}
	}
	s := t.jsonText(at, string(t.to)+" has no free-form objects")
	t.describeKeyword(s, "type", "object")
	for _, keyword := range []string{"patternProperties", "additionalProperties"} {
		for _, n := range c.with(keyword) {
			t.describeKeyword(s, keyword, n.get(keyword))
		}
	}
	return s
}

// closedObject returns an object with exactly the given properties, which are
// alternating names and shapes.
func (t *translator) closedObject(pairs ...any) *shape {
	s := t.ofType("object")
	properties := objectOf(pairs...)
	s.set("properties", properties)
	s.set("required", arrayOf(properties.names))
	if t.to == GeminiOpenAPI {
		s.set("propertyOrdering", arrayOf(properties.names))
	} else {
		s.set("additionalProperties", false)
	}
	return s
}

// array translates the structure of an array.
func (t *translator) array(c conjunction, at string) *shape {
	var positions, least int
	most := maxSteps
	for _, n := range c.nodes() {
		positions = max(positions, len(as[[]any](n.get("prefixItems"))))
		if n.has("minItems") {
			least = max(least, smallCount(n.get("minItems")))
		}
		if n.has("maxItems") {
			most = min(most, smallCount(n.get("maxItems")))
		}
	}
	numbered := positions > 0 && t.to != Gemini
	if numbered {
		positions = min(max(positions, least), most)
	}
	var prefix []any
	for i := range positions {
		item := t.subschema(c.item(i), at)
		if item == nil {
			break
		}
		prefix = append(prefix, item)
	}
	if numbered && len(prefix) > 0 {
		return t.numbered(prefix, least, c.with("prefixItems")[0].pointer("prefixItems"))
	}
	s := t.ofType("array")
	if len(prefix) > 0 {
		s.set("prefixItems", prefix)
	}
	if len(prefix) == positions && !numbered {
		if items := t.subschema(c.item(positions), at); items != nil {
			s.set("items", items)
			return s
		}
	}
	if least > len(prefix) {
		return nil
	}
	return t.capped(s, len(prefix), at)
}

// capped limits an array to length items, because no further item can be valid.
func (t *translator) capped(s *shape, length int, at string) *shape {
	if length == 0 {
		s.set("items", t.ofType("string")) // the dialects need items even in an empty array
	}
	limit := json.Number(strconv.Itoa(length))
	if t.to.takes("maxItems", limit) {
		s.set("maxItems", limit)
	} else {
		t.warnUnenforced(at, "that the array is empty", string(t.to)+" does not take maxItems, so it is moved to the description")
		t.describeKeyword(s, "maxItems", limit)
	}
	return s
}

// numbered translates a tuple for a dialect that has none.
func (t *translator) numbered(items []any, least int, at string) *shape {
	if len(items) < least {
		return nil
	}
	t.warn(at, "%s has no tuples, so this one becomes an object of exactly %d numbered properties", t.to, len(items))
	var pairs []any
	for i, item := range items {
		pairs = append(pairs, strconv.Itoa(i), item)
	}
	s := t.closedObject(pairs...)
	s.encoding = asNumbered
	return s
}
