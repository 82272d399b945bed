package schema_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"irisd/llm/schema"
)

type members = map[string]any

// A generator makes random schemas, and values that are likely to fit one.
type generator struct {
	*rand.Rand
	// tame leaves out what few dialects can express.
	tame bool
}

var (
	names   = []string{"a", "type", "$ref", "x/y~", "any_of", "value"}
	scalars = []any{nil, true, false, -1, 0, 1, 2, 7, 1.5, "", "a", "b", "abc", "1", "null"}
)

func pick[T any](g generator, list ...T) T { return list[g.IntN(len(list))] }

func (g generator) oneIn(n int) bool { return g.IntN(n) == 0 }

func (g generator) document() members {
	root := g.object(3)
	if !g.tame && g.oneIn(6) {
		root = members{"allOf": []any{g.schema(3)}}
	}
	root["$defs"] = members{"leaf": g.scalar(), "a/b c": g.object(1)}
	return root
}

func (g generator) schema(depth int) any {
	if depth <= 0 {
		return g.scalar()
	}
	several := func() []any { return []any{g.schema(depth - 1), g.schema(depth - 1)} }
	kind := g.IntN(30)
	if g.tame && kind > 12 {
		return g.scalar()
	}
	switch kind {
	case 0, 1, 2, 3:
		return g.object(depth)
	case 4, 5, 6:
		return g.rarely(members{"type": "array", "items": g.schema(depth - 1)}, "minItems", 1, "minItems", 2, "maxItems", 1, "uniqueItems", true)
	case 7, 8:
		return g.rarely(members{"anyOf": several()}, "type", "string", "required", []any{"a"}, "oneOf", several())
	case 9:
		return members{pick(g, "oneOf", "allOf"): several()}
	case 10:
		return members{pick(g, "allOf", "anyOf", "oneOf"): []any{g.object(depth), g.object(depth)}}
	case 11, 12:
		ref := members{"$ref": pick(g, "#/$defs/leaf", "#/$defs/a~1b%20c")}
		return g.rarely(ref, "description", "d", "minimum", 1, "required", []any{"a"})
	case 13:
		return members{"type": "array", "items": members{"$ref": "#"}}
	case 14:
		return g.rarely(members{"type": "array", "prefixItems": several()}, "items", false, "items", g.scalar(), "minItems", 3, "maxItems", 1)
	case 15:
		return pick[any](g, true, false, members{"type": "object"}, members{"type": "object", "additionalProperties": g.schema(depth - 1)})
	}
	return g.scalar()
}

func (g generator) scalar() members {
	s := members{"type": pick[any](g, "string", "integer", "number", "boolean", []any{"string", "null"}, []any{"integer", "string"})}
	if g.oneIn(5) {
		s = pick(g, members{"const": pick(g, scalars...)}, members{"enum": []any{pick(g, scalars...), "b", pick[any](g, 3, 3, []any{1})}})
	}
	return g.rarely(s, "minimum", 1, "exclusiveMaximum", 2, "exclusiveMinimum", -0.5, "multipleOf", 2,
		"maxLength", 1, "pattern", "^a", "not", members{"const": 1})
}

func (g generator) object(depth int) members {
	properties, required := members{}, []any{}
	for _, i := range g.Perm(len(names))[:1+g.IntN(3)] {
		if properties[names[i]] = g.schema(depth - 1); g.oneIn(2) {
			required = append(required, names[i])
		}
	}
	return g.rarely(members{"type": "object", "properties": properties, "required": required},
		"additionalProperties", false, "additionalProperties", g.scalar(), "minProperties", 2,
		"patternProperties", members{"^a": g.scalar()}, "type", []any{"object", "null"})
}

// rarely may add to s one of the keywords, each of which is followed by a value.
func (g generator) rarely(s members, pairs ...any) members {
	if i := 2 * g.IntN(len(pairs)/2); !g.tame && g.oneIn(4) {
		s[pairs[i].(string)] = pairs[i+1]
	}
	return s
}

func (g generator) value(root members, s any, depth int) any {
	m, _ := s.(members)
	if depth > 8 {
		return nil
	}
	if ref, ok := m["$ref"].(string); ok {
		return g.value(root, root["$defs"].(members)[strings.TrimPrefix(ref, "#/$defs/")], depth)
	}
	if branches, ok := m["anyOf"].([]any); ok {
		return g.value(root, pick(g, branches...), depth)
	}
	if enum, ok := m["enum"].([]any); ok {
		return pick(g, enum...)
	}
	if value, ok := m["const"]; ok {
		return value
	}
	typeName := m["type"]
	if list, ok := typeName.([]any); ok {
		typeName = pick(g, list...)
	}
	switch typeName {
	case "object":
		value := members{}
		properties, _ := m["properties"].(members)
		required, _ := m["required"].([]any)
		for _, name := range slices.Sorted(maps.Keys(properties)) {
			if slices.Contains(required, any(name)) || g.oneIn(2) {
				value[name] = g.value(root, properties[name], depth+1)
			}
		}
		if m["additionalProperties"] != false && g.oneIn(3) {
			value[pick(g, names...)] = g.value(root, m["additionalProperties"], depth+1)
		}
		return value
	case "array":
		prefix, _ := m["prefixItems"].([]any)
		items := []any{}
		for _, item := range append(slices.Clone(prefix), m["items"], m["items"])[:g.IntN(len(prefix)+3)] {
			items = append(items, g.value(root, item, depth+2))
		}
		return items
	case "string":
		return pick(g, "", "a", "abc", "1", "null")
	case "integer", "number":
		return pick[any](g, -1, 0, 1, 2, 2, 7, 1.5)
	case "boolean":
		return g.oneIn(2)
	case "null":
		return nil
	}
	return pick(g, scalars...)
}

// oracle validates with the library alone.
func oracle(t *testing.T, text []byte) func([]byte) bool {
	t.Helper()
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	must(t, compiler.AddResource("test://s/", decoded(t, text)))
	compiled, err := compiler.Compile("test://s/")
	must(t, err)
	return func(value []byte) bool { return compiled.Validate(decoded(t, value)) == nil }
}

func decoded(t *testing.T, text []byte) any {
	t.Helper()
	value, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	must(t, err)
	return value
}

// Only a warning that something is not enforced excuses an invalid answer.
func TestRestoredAnswersAreValid(t *testing.T) {
	var translations, silent, checked, changed int
	for seed := range uint64(500) {
		g := generator{rand.New(rand.NewPCG(seed, 1)), seed%2 == 0}
		original, _ := json.Marshal(g.document())
		s, err := schema.Parse(original)
		if err != nil {
			t.Fatalf("%s: %v", original, err)
		}
		valid := oracle(t, original)
		for _, to := range dialects {
			translation, err := s.Translate(to)
			if err != nil {
				if !strings.Contains(err.Error(), "no value can satisfy") {
					t.Errorf("%s to %s: %v", original, to, err)
				}
				continue
			}
			checkDialect(t, to, translation.JSON)
			if translations++; len(translation.Warnings) == 0 {
				silent++
			}
			if strings.Contains(fmt.Sprint(translation.Warnings), "is not enforced") {
				continue
			}
			standard := translation.JSON
			if to == schema.GeminiOpenAPI {
				standard = parse(t, string(standard)).JSON()
			}
			accepted, root := oracle(t, standard), decoded(t, standard).(members)
			for range 20 {
				answer, _ := json.Marshal(g.value(root, root, 0))
				if !accepted(answer) {
					continue
				}
				restored := translation.Restore(answer)
				if checked++; !bytes.Equal(answer, restored) {
					changed++
				}
				if !valid(restored) || s.Validate(restored) != nil {
					t.Fatalf("seed %d, %s\noriginal %s\nsent     %s\nanswer   %s\nrestored %s", seed, to, original, translation.JSON, answer, restored)
				}
			}
		}
	}
	t.Logf("%d translations, %d with no warning; %d answers checked, %d changed by Restore", translations, silent, checked, changed)
	if silent*2 < translations || checked < 10*silent || changed < checked/20 {
		t.Error("too few cases to prove anything")
	}
}

// checkDialect holds a translation against the providers' lists of keywords.
func checkDialect(t *testing.T, to schema.Dialect, text []byte) {
	t.Helper()
	allowed := strings.Fields("type title description properties required items anyOf enum format minItems " + map[schema.Dialect]string{
		schema.OpenAI:        "$ref $defs additionalProperties const pattern minimum maximum exclusiveMinimum exclusiveMaximum multipleOf maxItems",
		schema.Anthropic:     "$ref $defs additionalProperties const pattern default",
		schema.Gemini:        "$ref $defs additionalProperties minimum maximum maxItems prefixItems",
		schema.GeminiOpenAPI: "nullable propertyOrdering minimum maximum minLength maxLength pattern maxItems default",
	}[to])
	root, strict := decoded(t, text).(members), to == schema.OpenAI || to == schema.Anthropic
	var check func(any)
	check = func(value any) {
		s, _ := value.(members)
		properties, _ := s["properties"].(members)
		required, _ := s["required"].([]any)
		switch {
		case strict && root["type"] != "object",
			s["$ref"] != nil && len(s) > 1 && s["$defs"] == nil,
			s["anyOf"] != nil && s["type"] != nil,
			strict && properties != nil && s["additionalProperties"] != false,
			to == schema.OpenAI && len(required) != len(properties),
			to != schema.Gemini && s != nil && s["type"] == nil && s["anyOf"] == nil && s["$ref"] == nil:
			t.Fatalf("%s refuses %v in %s", to, s, text)
		}
		for keyword, held := range s {
			switch keyword {
			case "properties", "$defs":
				for _, sub := range held.(members) {
					check(sub)
				}
			case "anyOf", "prefixItems":
				for _, sub := range held.([]any) {
					check(sub)
				}
			case "items", "additionalProperties":
				check(held)
			}
			if !slices.Contains(allowed, keyword) {
				t.Fatalf("%s refuses %s in %s", to, keyword, text)
			}
		}
	}
	check(root)
}

func FuzzSchema(f *testing.F) {
	for _, c := range translations {
		f.Add(c.schema, c.answer)
	}
	for _, c := range standardForms {
		f.Add(c.written, `[1,{"a":null}]`)
	}
	f.Fuzz(func(t *testing.T, text, answer string) {
		s, err := schema.Parse([]byte(text))
		if err != nil {
			return
		}
		s.Validate([]byte(answer))
		for _, to := range dialects {
			if translation, err := s.Translate(to); err == nil {
				checkDialect(t, to, translation.JSON)
				if restored := translation.Restore([]byte(answer)); json.Valid(restored) != json.Valid([]byte(answer)) {
					t.Errorf("%s was restored as %s", answer, restored)
				}
			}
		}
	})
}
