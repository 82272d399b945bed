package schema_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"irisd/llm/schema"
)

var dialects = []schema.Dialect{schema.OpenAI, schema.Anthropic, schema.Gemini, schema.GeminiOpenAPI}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func parse(t *testing.T, text string) *schema.Schema {
	t.Helper()
	s, err := schema.Parse([]byte(text))
	must(t, err)
	return s
}

// series joins n uses of a format, which takes a number and the next one.
func series(n int, format string) string {
	parts := make([]string, n)
	for i := range parts {
		parts[i] = strings.NewReplacer("THIS", fmt.Sprint(i), "NEXT", fmt.Sprint(i+1)).Replace(format)
	}
	return strings.Join(parts, ",")
}

var standardForms = []struct{ written, want string }{
	{`{"type":"OBJECT","properties":{"max_items":{"type":"ARRAY","max_items":"3","items":null},"b":{"type":"STRING","nullable":true}},"property_ordering":["b"]}`,
		`{"type":"object","properties":{"b":{"type":["string","null"]},"max_items":{"type":"array","maxItems":3}}}`},
	{`{"type":"INTEGER","format":"enum","enum":["1","2"],"nullable":true}`, `{"type":["integer","null"],"enum":[1,2,null]}`},
	{`{"ref":"#/defs/a","nullable":true,"defs":{"a":{}}}`, `{"$defs":{"a":{}},"anyOf":[{"$ref":"#/$defs/a"},{"type":"null"}]}`},
	{`{"$schema":"http://json-schema.org/draft-04/schema#","minimum":1.0,"exclusiveMinimum":true}`,
		`{"$schema":"https://json-schema.org/draft/2020-12/schema","exclusiveMinimum":1.0}`},
	{`{"items":[{"type":"null"},{"$ref":"#/items/0"}],"additionalItems":false}`,
		`{"prefixItems":[{"type":"null"},{"$ref":"#/prefixItems/0"}],"items":false}`},
	{`{"dependencies":{"a":["b"],"c":false}}`, `{"dependentRequired":{"a":["b"]},"dependentSchemas":{"c":false}}`},
	{`{"properties":{"a":{"required":true}}}`, `{"properties":{"a":{}},"required":["a"]}`},
	{`{"$id":"urn:a","items":{"$ref":"#x"},"$defs":{"é":{"$anchor":"x"}}}`, `{"$id":"urn:a","items":{"$ref":"#/$defs/%C3%A9"},"$defs":{"é":{}}}`},
	{`{"$ref":"b.json","$defs":{"b":{"$id":"b.json"}}}`, `{"$ref":"#/$defs/b","$defs":{"b":{}}}`},
	{`{"$ref":"#/components/a","components":{"a":true}}`, `{"$ref":"#/$defs/a","components":{"a":true},"$defs":{"a":true}}`},
	{`{"response_format":{"type":"json_schema","json_schema":{"name":"n","schema":{"type":"null"}}}}`, `{"type":"null"}`},
	{`{"text":{"format":{"type":"json_schema","schema":{"type":"null"}}}}`, `{"type":"null"}`},
	{`{"tools":[{"type":"function","function":{"description":"d","parameters":{"type":"null"}}}]}`, `{"type":"null"}`},
	{`{"generationConfig":{"responseSchema":{"type":"NULL"}}}`, `{"type":"null"}`},
}

func TestStandardForm(t *testing.T) {
	for _, c := range standardForms {
		if got := string(parse(t, c.written).JSON()); got != c.want {
			t.Errorf("%s\n got %s\nwant %s", c.written, got, c.want)
		}
	}
}

func TestUnusableSchemas(t *testing.T) {
	file := filepath.Join(t.TempDir(), "other.json")
	must(t, os.WriteFile(file, []byte(`{}`), 0o600))
	chain := func(n int, link string) string {
		return fmt.Sprintf(`{"$ref":"#/$defs/0","$defs":{%s,"%d":{"type":"null"}}}`, series(n, `"THIS":`+link), n)
	}
	const next = `{"$ref":"#/$defs/NEXT","description":"d"}`
	for _, c := range []struct{ schema, want string }{
		{``, "ends too soon"},
		{"{\n\"type\":}", "line 2"},
		{`{} {}`, "text follows"},
		{`[]`, "must be an object or a boolean"},
		{`{"type":"json_object"}`, "holds no schema"},
		{`{"tools":[{},{}]}`, "2 tools"},
		{`{"properties":{"a":{"type":"text"}}}`, `/properties/a/type: "text" is not a type`},
		{`{"required":"a"}`, "an array of strings"},
		{`{"pattern":"("}`, "/pattern"},
		{`{"minimum":1e999999999}`, "out of range"},
		{`{"$ref":"#/$defs/a"}`, "names nothing"},
		{`{"$ref":"file://` + filepath.ToSlash(file) + `"}`, "never loaded"},
		{`{"anyOf":[{"$ref":"#"}]}`, "cycle"},
		{`{"allOf":[{"type":"string"},{"type":"null"}]}`, "no value can satisfy"},
		{strings.Repeat(`{"items":`, 10_000), "levels deep"},
		{`{"title":"` + strings.Repeat("a", 1<<20) + `"}`, "1 MiB"},
		{`{"properties":{` + series(10_000, `"THIS":{}`) + `}}`, "10000 subschemas"},
		{chain(40, `{"allOf":[`+next+`,`+next+`]}`), "references expand"},
		{chain(40, `{"properties":{"a":`+next+`,"b":`+next+`}}`), "grows too large"},
		{chain(300, next), "chain"},
		{`{"allOf":[` + series(40, `{"anyOf":[{"minimum":THIS},{"maximum":THIS}]}`) + `]}`, "grows too large"},
		{strings.Repeat(`{"properties":{"a":`, 11) + "{}" + strings.Repeat("}}", 11), "11 levels of objects"},
	} {
		s, err := schema.Parse([]byte(c.schema))
		if err == nil {
			_, err = s.Translate(schema.OpenAI)
		}
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%.80s: got %v, want %q", c.schema, err, c.want)
		}
	}
}

func TestValidate(t *testing.T) {
	const object = `{"properties":{"a/b":{"items":{"maximum":1}},"p":{"pattern":"^(?!x)"}},"required":["c"]}`
	for _, c := range []struct {
		schema, answer string
		want           []string
	}{
		{object, `{"c":1,"p":"y"}`, nil},
		{object, `{"p":"x","a/b":[1,1.0000000000000000001]}`, []string{" required", "/a~1b/1 maximum", "/p pattern"}},
		{object, `{"c":`, []string{" "}},
		{`{"anyOf":[{"items":{"$ref":"#"}},{"items":{"$ref":"#"}}],"type":"array"}`, strings.Repeat("[", 60) + "1" + strings.Repeat("]", 60), []string{" "}},
	} {
		var got []string
		for _, p := range parse(t, c.schema).Validate([]byte(c.answer)) {
			got = append(got, p.Pointer+" "+p.Keyword)
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.answer, got, c.want)
		}
	}
}
