package schema

// This file translates constraints such as bounds and patterns.

import (
	"encoding/json"
	"math/big"
	"slices"
	"strings"
)

// structural lists the keywords that give a shape its structure.
var structural = []string{
	"type", "allOf", "anyOf", "oneOf", "items", "prefixItems",
	"properties", "required", "additionalProperties", "patternProperties",
}

// typed translates c for the values of one type.
func (t *translator) typed(c conjunction, typeName, at string) *shape {
	var s *shape
	switch typeName {
	case "object":
		s = t.object(c, at)
	case "array":
		s = t.array(c, at)
	default:
		s = t.ofType(typeName)
	}
	if s != nil {
		t.constrain(s, c, typeName)
	}
	return s
}

// anything translates a conjunction that says nothing of the type.
func (t *translator) anything(c conjunction, at string) *shape {
	s := &shape{}
	if t.to != Gemini {
		s = t.jsonText(at, string(t.to)+" needs a type for every value")
	}
	t.constrain(s, c, anyType)
	return s
}

// jsonText returns the shape of a string that holds JSON. It is the last resort
// for a value that the dialect cannot describe.
func (t *translator) jsonText(at, why string) *shape {
	t.warnUnenforced(at, "the form of this value", why+", so it becomes a string that holds JSON")
	s := t.ofType("string")
	s.encoding = asText
	s.describe("A value written as JSON text.")
	return s
}

// constrain gives s the constraints of c on a type, as keywords if it can, and
// otherwise in the description.
func (t *translator) constrain(s *shape, c conjunction, typeName string) {
	for _, n := range c.nodes() {
		for name, value := range n.all() {
			alreadyMet := s.encoding == asNumbered && (name == "minItems" || name == "maxItems")
			if alreadyMet || !appliesTo(name, value, typeName) {
				continue
			}
			keyword := name
			if typeName == "integer" && !t.to.takes(name, value) {
				keyword, value = inclusive(name, value)
			}
			if s.encoding == direct && t.to.takes(keyword, value) && tighten(s, keyword, value) {
				continue
			}
			if name == "minItems" && s.encoding == direct {
				s.set(name, json.Number("1")) // the most that Anthropic takes
			}
			t.moveToDescription(s, n, name)
		}
	}
}

// appliesTo reports whether a keyword constrains values of a type, other than by
// giving them their structure.
func appliesTo(name string, value any, typeName string) bool {
	if typeName == "integer" {
		typeName = "number"
	}
	switch on := keywords[name].on; {
	case slices.Contains(structural, name), name == "uniqueItems" && !as[bool](value):
		return false
	case name == "format":
		return typeName == "string" || typeName == "number"
	default:
		return on == typeName || on == anyType
	}
}

// moveToDescription moves one of n's keywords into the description of s.
func (t *translator) moveToDescription(s *shape, n *node, keyword string) {
	t.warnUnenforced(n.pointer(keyword), keyword, string(t.to)+" does not take it here, so it is moved to the description")
	t.describeKeyword(s, keyword, n.get(keyword))
}

func (t *translator) describeKeyword(s *shape, keyword string, value any) {
	s.describe(keyword + ": " + string(encode(value)))
	t.steps.spend(len(as[string](s.get("description"))) / bytesPerStep)
}

// tighten adds a constraint to s, and keeps the stricter of two bounds. It returns
// false if s has a different value that cannot be merged, such as another pattern.
func tighten(s *shape, keyword string, value any) bool {
	if !s.has(keyword) {
		s.set(keyword, value)
		return true
	}
	name := strings.ToLower(keyword)
	lower := strings.Contains(name, "min")
	upper := strings.Contains(name, "max")
	if !lower && !upper {
		return valueKey(s.get(keyword)) == valueKey(value)
	}
	if order := rational(value).Cmp(rational(s.get(keyword))); lower && order > 0 || upper && order < 0 {
		s.set(keyword, value)
	}
	return true
}

// inclusive rewrites an exclusive bound on integers.
func inclusive(keyword string, value any) (string, any) {
	if !strings.HasPrefix(keyword, "exclusive") {
		return keyword, value
	}
	bound := rational(value)
	floor := new(big.Int).Div(bound.Num(), bound.Denom())
	if keyword == "exclusiveMinimum" {
		return "minimum", json.Number(floor.Add(floor, big.NewInt(1)).String())
	}
	if bound.IsInt() {
		floor.Sub(floor, big.NewInt(1))
	}
	return "maximum", json.Number(floor.String())
}

// smallCount returns a count as an int, or maxSteps if it is larger.
func smallCount(value any) int {
	size, _ := rational(value).Float64()
	return int(min(size, maxSteps))
}
