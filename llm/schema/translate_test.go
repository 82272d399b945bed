package schema_test

import (
	"slices"
	"strings"
	"testing"

	"irisd/llm/schema"
	"irisd/stages/question"
)

const tree = `{"type":"object","properties":{"kids":{"type":"array","items":{"$ref":"#"}}},"required":["kids"]}`

var translations = []struct {
	name             string
	to               schema.Dialect
	schema, want     string // want is a part of the translation
	warnings         []string
	answer, restored string
}{
	{"optional", schema.OpenAI, `{"type":"object","properties":{"z":{"type":"string","enum":["a"]},"type":{"type":["number","null"],"minimum":1.50}}}`,
		`{"type":"object","properties":{"z":{"type":["string","null"],"enum":["a",null]},"type":{"type":["number","null"],"minimum":1.50}},"required":["z","type"],"additionalProperties":false}`,
		nil, `{"z":null,"type":null}`, `{"type":null}`},
	{"root", schema.Anthropic, `{"type":"array","description":"Some.","minItems":2,"items":{"type":"string","pattern":"\\ba"}}`,
		`"value":{"type":"array","description":"Some.\nminItems: 2","minItems":1,`, []string{"/items/pattern", "/minItems", ""}, `{"value":["a"]}`, `["a"]`},
	{"siblings", schema.Gemini, `{"type":"array","items":{"$ref":"#/definitions/a~1b","maximum":5},"definitions":{"a/b":{"type":"integer","maximum":9,"exclusiveMinimum":0}}}`,
		`{"type":"array","items":{"maximum":5,"type":"integer","minimum":1}}`, nil, `[ 1 ]`, `[ 1 ]`},
	{"siblings in draft 7", schema.Gemini, `{"$schema":"http://json-schema.org/draft-07/schema#","$ref":"#/definitions/a","maximum":5,"definitions":{"a":{"type":"integer"}}}`,
		`{"type":"integer"}`, []string{"/maximum"}, `6`, `6`},
	{"tagged union", schema.OpenAI, `{"type":"object","required":["k"],"oneOf":[{"properties":{"k":{"const":1},"v":{"type":"string"}}},{"properties":{"k":{"const":2},"v":{"type":"null"}}}]}`,
		`"anyOf":[`, []string{""}, `{"value":{"k":2,"v":null}}`, `{"k":2,"v":null}`},
	{"nullable branches", schema.OpenAI, `{"anyOf":[{"type":["string","null"]},{"type":["integer","null"]}]}`,
		`{"anyOf":[{"type":["string","null"]},{"type":["integer","null"]}]}`, []string{""}, `{"value":null}`, `null`},
	{"impossible branch", schema.OpenAI, `{"type":"object","properties":{"o":{"anyOf":[{"not":{}},{"type":"string"}]}}}`,
		`{"o":{"type":["string","null"]}}`, nil, `{"o":"123"}`, `{"o":"123"}`},
	{"overlap", schema.Gemini, `{"oneOf":[{"type":"integer"},{"type":"number"}]}`, `{"anyOf":[`, []string{"/oneOf"}, `1.5`, `1.5`},
	{"map", schema.GeminiOpenAPI, `{"type":"object","additionalProperties":{"type":["integer","null"]}}`,
		`"value":{"type":"INTEGER","nullable":true}},"required":["key","value"],"propertyOrdering":["key","value"]`,
		[]string{"/additionalProperties"}, `[{"key":"z","value":1},{"key":"a","value":null}]`, `{"z":1,"a":null}`},
	{"free form", schema.GeminiOpenAPI, `{"type":"object"}`, `"type":"STRING"`, []string{""}, `"{\"a\":1.0}"`, `{"a":1.0}`},
	{"tuple", schema.OpenAI, `{"type":"array","items":[{"type":"string"},{"type":"integer"}]}`,
		`"required":["0","1"]`, []string{"/items"}, `{"1":2,"0":"a"}`, `["a",2]`},
	{"recursion", schema.OpenAI, tree, `"items":{"$ref":"#/$defs/root"}`, nil, `{"kids":[]}`, `{"kids":[]}`},
	{"optional recursion", schema.Gemini, `{"type":"object","properties":{"next":{"$ref":"#"}}}`, `"$ref"`, nil, `{}`, `{}`},
	{"required recursion", schema.Gemini, tree, `JSON text`, []string{"/properties/kids/items"}, `{"kids":[]}`, `{"kids":[]}`},
	{"no recursion", schema.Anthropic, tree, `JSON text`, []string{"/properties/kids/items"},
		`{"kids":[{"kids":[{"kids":["{\"kids\":[]}"]}]}]}`, `{"kids":[{"kids":[{"kids":[{"kids":[]}]}]}]}`},
	{"many optional", schema.Anthropic, `{"type":"object","properties":{` + series(41, `"THIS":{"type":"string"}`) + `}}`,
		`"23":{"type":"string"},"24":{"anyOf":[`, []string{"/properties/40"}, `{"24":null,"40":""}`, `{"40":""}`},
	{"long enum", schema.OpenAI, `{"type":"object","properties":{"a":{"enum":[` + series(1001, `THIS`) + `]}}}`,
		`enum: [0,1,`, []string{"/properties/a/enum"}, `{"a":1}`, `{"a":1}`},
}

func TestTranslate(t *testing.T) {
	for _, c := range translations {
		t.Run(c.name, func(t *testing.T) {
			got, err := parse(t, c.schema).Translate(c.to)
			must(t, err)
			if !strings.Contains(string(got.JSON), c.want) {
				t.Errorf("\n got %s\nwant %s", got.JSON, c.want)
			}
			if !slices.EqualFunc(got.Warnings, c.warnings, func(w schema.Warning, at string) bool { return w.Pointer == at }) {
				t.Errorf("got warnings %q, want them at %q", got.Warnings, c.warnings)
			}
			if restored := string(got.Restore([]byte(c.answer))); restored != c.restored {
				t.Errorf("restored %s, want %s", restored, c.restored)
			}
		})
	}
}

func TestOwnSchemas(t *testing.T) {
	for stage := range question.Stages {
		question := question.Question{Stage: stage, Units: []int{1, 2, 3}}
		for _, own := range []string{string(stage.Schema()), string(question.TightSchema())} {
			for _, to := range dialects {
				got, err := parse(t, own).Translate(to)
				must(t, err)
				checkDialect(t, to, got.JSON)
				if to == schema.OpenAI && (string(got.JSON) != own || len(got.Warnings) > 0) {
					t.Errorf("%s\nbecame\n%s\n%v", own, got.JSON, got.Warnings)
				}
			}
		}
	}
}
