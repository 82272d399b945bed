package fakellm

import (
	"encoding/json"
	"io"
	"net/http"
	"strings"
	"testing"
)

func TestRequests(t *testing.T) {
	const hello = `"messages":[{"role":"user","content":"hello"}]`
	server := New(t, func(c Call) Response { return Response{Text: c.User + " yourself"} })
	for _, tc := range []struct {
		key, body string
		status    int
		want      string
	}{
		{Key, `{"model":"m",` + hello + `}`, 200, `"prompt_tokens":2`},
		{"wrong", `{"model":"m",` + hello + `}`, 401, "invalid_api_key"},
		{Key, `{` + hello + `}`, 400, "model parameter"},
		{Key, `{"model":"m"}`, 400, "'messages' is empty"},
		{Key, `{"model":"m","messages":[{"role":"user"}]}`, 400, "must be a string"},
		{Key, `{"model":"m","colour":1,` + hello + `}`, 400, "colour"},
		{Key, `{"model":"o3","max_tokens":5,` + hello + `}`, 400, "max_completion_tokens"},
		{Key, `{"model":"m","response_format":{"type":"json_schema","json_schema":{"name":"a b"}},` + hello + `}`, 400, "must match"},
	} {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, server.URL+"/chat/completions", strings.NewReader(tc.body))
		if err != nil {
			t.Fatal(err)
		}
		req.Header.Set("Authorization", "Bearer "+tc.key)
		res, err := http.DefaultClient.Do(req)
		if err != nil {
			t.Fatal(err)
		}
		body, err := io.ReadAll(res.Body)
		res.Body.Close()
		if err != nil || res.StatusCode != tc.status || !strings.Contains(string(body), tc.want) {
			t.Errorf("%s: got %d %s, %v; want %d with %s", tc.body, res.StatusCode, body, err, tc.status, tc.want)
		}
	}
	if calls := server.Calls(); len(calls) != 1 {
		t.Errorf("recorded %d calls, want only the accepted one", len(calls))
	}
}

func TestStrictSchemas(t *testing.T) {
	holding := func(property string) string {
		return `{"type":"object","properties":{"p":` + property + `},"required":["p"],"additionalProperties":false}`
	}
	deep := `{"type":"string"}`
	for range maxDepth {
		deep = holding(deep)
	}
	for _, schema := range []string{
		deep,
		holding(`{"type":["string","null"],"format":"uuid"}`),
		holding(`{"type":"array","items":{"anyOf":[{"$ref":"#"},{"type":"integer","minimum":1}]}}`),
	} {
		if err := checkStrict(json.RawMessage(schema)); err != nil {
			t.Errorf("%s: %v", schema, err)
		}
	}
	for want, schema := range map[string]string{
		"the root":               `{"type":"array","items":{"type":"string"}}`,
		"#/properties/p: 'addit": holding(`{"type":"object"}`),
		"'required' lacks 'q'":   holding(`{"type":"object","properties":{"q":{"type":"string"}},"additionalProperties":false}`),
		"more than the prop":     holding(`{"type":"object","required":["q"],"additionalProperties":false}`),
		"'items' is missing":     holding(`{"type":"array"}`),
		"'type' is missing":      holding(`{}`),
		"'int' is not a type":    holding(`{"type":"int"}`),
		"'oneOf' is not":         holding(`{"oneOf":[]}`),
		"'uri' is not":           holding(`{"type":"string","format":"uri"}`),
		"name a schema":          holding(`{"$ref":"#/$defs/gone"}`),
		"levels deep":            holding(deep),
	} {
		if err := checkStrict(json.RawMessage(schema)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", schema, err, want)
		}
	}
}

func TestOtherProtocolsReject(t *testing.T) {
	message := func(model, more string) string {
		return `{"model":"` + model + `","max_tokens":9,"messages":[{"role":"user","content":"hi"}],` + more + `}`
	}
	format := func(schema string) string {
		return message("m", `"output_config":{"format":{"type":"json_schema","schema":`+schema+`}}`)
	}
	generate := func(config string) string {
		return `{"contents":[{"role":"user","parts":[{"text":"hi"}]}],"generationConfig":{"responseMimeType":"application/json",` + config + `}}`
	}
	for p, cases := range map[protocol]map[string]string{
		anthropic{}: {
			"max_tokens":           `{"model":"m","messages":[{"role":"user","content":"hi"}]}`,
			"the role":             `{"model":"m","max_tokens":9,"messages":[{"role":"system","content":"hi"}]}`,
			"temperature":          message("claude-opus-5", `"temperature":0`),
			"not supported for":    message("claude-opus-5-5", `"tool_choice":{"type":"tool","name":"a"}`),
			"'minimum'":            format(`{"type":"integer","minimum":1}`),
			"additionalProperties": format(`{"type":"object"}`),
			"recursive":            format(`{"type":"array","items":{"$ref":"#"}}`),
		},
		gemini{}: {
			"the role":             `{"contents":[{"role":"assistant","parts":[{"text":"hi"}]}]}`,
			"both":                 generate(`"responseSchema":{},"responseJsonSchema":{}`),
			"beside '$ref'":        generate(`"responseJsonSchema":{"$ref":"#","title":"a"}`),
			"additionalProperties": generate(`"responseSchema":{"type":"OBJECT","additionalProperties":false}`),
			"hold strings":         generate(`"responseSchema":{"type":"INTEGER","enum":[1]}`),
		},
	} {
		for want, body := range cases {
			if _, err := p.parse("m", []byte(body)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%s: got %v, want %q", body, err, want)
			}
		}
	}
}
