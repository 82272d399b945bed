package schema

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
		s = t.text(at, string(t.to)+" needs a type for every value")
	}
	t.constrain(s, c, anyType)
	return s
}

// text returns the shape of last resort, for a value that the dialect cannot
// describe.
func (t *translator) text(at, why string) *shape {
	t.loosen(at, "the form of this value", why+", so it becomes a string that holds JSON")
	s := t.ofType("string")
	s.form = asText
	s.describe("A value written as JSON text.")
	return s
}

// constrain gives s the constraints of c on a type, as keywords if it can, and
// otherwise in the description.
func (t *translator) constrain(s *shape, c conjunction, typeName string) {
	for _, n := range c.nodes() {
		for name, value := range n.all() {
			if !bearsOn(name, value, typeName) || s.form == asNumbered && (name == "minItems" || name == "maxItems") {
				continue
			}
			kept, bound := name, value
			if typeName == "integer" && !t.to.takes(name, value) {
				kept, bound = inclusive(name, value)
			}
			if s.form == direct && t.to.takes(kept, bound) && tighten(s, kept, bound) {
				continue
			}
			if name == "minItems" && s.form == direct {
				s.set(name, json.Number("1")) // the most that Anthropic takes
			}
			t.drop(s, n, name)
		}
	}
}

// bearsOn says that a keyword, which is not structural, can fail a value of a type.
func bearsOn(name string, value any, typeName string) bool {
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

// drop moves one of n's keywords into the description of s.
func (t *translator) drop(s *shape, n *node, keyword string) {
	t.loosen(n.pointer(keyword), keyword, string(t.to)+" does not take it here, so it is moved to the description")
	t.mention(s, keyword, n.get(keyword))
}

func (t *translator) mention(s *shape, keyword string, value any) {
	s.describe(keyword + ": " + string(encode(value)))
	t.steps.spend(len(as[string](s.get("description"))) / bytesPerStep)
}

// tighten adds a constraint to s, unless one keyword cannot say both it and what
// s has already.
func tighten(s *shape, keyword string, value any) bool {
	if !s.has(keyword) {
		s.set(keyword, value)
		return true
	}
	name := strings.ToLower(keyword)
	lower, upper := strings.Contains(name, "min"), strings.Contains(name, "max")
	if !lower && !upper {
		return identity(s.get(keyword)) == identity(value)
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
