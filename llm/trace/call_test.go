package trace

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"irisd/llm"
)

func TestOnlyAToolThatMustBeCalledIsASchema(t *testing.T) {
	const (
		s        = `{"type":"object"}`
		chat     = `{"type":"function","function":{"name":"a","parameters":` + s + `}}`
		plain    = `{"name":"a","parameters":` + s + `}`
		claude   = `{"name":"a","input_schema":` + s + `}`
		other    = `{"name":"b","parameters":{"type":"array"}}`
		declared = `"tools":[{"function_declarations":[{"name":"a","parameters":{"type":"OBJECT"}},` + other + `]}],`
	)
	for parameters, forced := range map[string]bool{
		`"tools":[` + other + `,` + chat + `],"tool_choice":{"type":"function","function":{"name":"a"}}`:     true,
		`"tools":[` + other + `,` + plain + `],"tool_choice":{"type":"function","name":"a"}`:                 true,
		`"functions":[` + plain + `],"function_call":{"name":"a"}`:                                           true,
		`"tools":[` + chat + `],"tool_choice":"required"`:                                                    true,
		`"tools":[` + claude + `],"tool_choice":{"type":"any"}`:                                              true,
		declared + `"tool_config":{"function_calling_config":{"mode":"ANY","allowed_function_names":["a"]}}`: true,
		declared + `"tool_config":{"function_calling_config":{"mode":"ANY"}}`:                                false,
		`"tools":[` + chat + `,` + other + `],"tool_choice":"required"`:                                      false,
		`"tools":[` + chat + `],"tool_choice":"auto"`:                                                        false,
		`"tools":[` + chat + `]`: false,
		`"tools":[` + chat + `],"tool_choice":{"type":"tool","name":"absent"}`:             false,
		`"tools":[{"type":"web_search","name":"web_search"}],"tool_choice":{"type":"any"}`: false,
	} {
		got := readCall(&span{attributes: attributes{keyParameters: "{" + parameters + "}"}})
		if forced && (string(got.Schema) != s || got.SchemaName != "a") || !forced && got.Schema != nil {
			t.Errorf("%s gave %q: %s", parameters, got.SchemaName, got.Schema)
		}
	}
}

func TestTheRequestStandsInForCutParameters(t *testing.T) {
	got := readCall(&span{attributes: attributes{
		keyParameters: `{"output_config":{"for`,
		keyInput: `{"model":"claude-x","temperature":0,"system":[{"type":"text","text":"Be brief."}],
			"messages":[{"role":"user","content":"Hello"}],"output_config":{"format":{"schema":{"type":"object"}}}}`,
	}})
	if got.Provider != anthropic || got.Schema == nil || got.System != "Be brief." || got.Messages[0].Text != "Hello" ||
		*got.Temperature != 0 || len(got.Warnings) != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestAnOversizedSchemaIsLeftOutWithAWarning(t *testing.T) {
	deep := strings.Repeat(`{"items":`, 3000) + "{}" + strings.Repeat("}", 3000)
	got := readCall(&span{attributes: attributes{keyProvider: "google", keyParameters: `{"response_json_schema":` + deep + `}`}})
	if got.Schema != nil || len(got.Warnings) != 1 {
		t.Errorf("got the warnings %q", got.Warnings)
	}
}

func TestAnAttributeOfTooManyValuesIsIgnored(t *testing.T) {
	got := readCall(&span{attributes: attributes{keyParameters: `{"messages":[` + strings.Repeat(`"a",`, maxValues) + `"a"]}`}})
	if got.Messages != nil || len(got.Warnings) != 1 {
		t.Errorf("got %d messages and the warnings %q", len(got.Messages), got.Warnings)
	}
}

func TestProvidersAreNamedWhicheverCloudServes(t *testing.T) {
	for _, test := range [][4]string{
		{"azure", "openai", "my-deployment", openAI},
		{"azure", "", "my-deployment", openAI},
		{"google", "vertexai", "gemini-3", gemini},
		{"google", "vertexai", "claude-haiku-5-5@2026", anthropic},
		{"aws", "", "us.anthropic.claude-haiku-5-5", anthropic},
		{"deepseek", "openai", "deepseek-chat", openAI},
		{"", "", "gpt-6-luna", openAI},
		{"mistralai", "", "codestral", "mistralai"},
		{"", "", "qwen", ""},
	} {
		if got := providerOf(attributes{keyProvider: test[0], keySystem: test[1]}, test[2]); got != test[3] {
			t.Errorf("%q gave %q", test, got)
		}
	}
}

func TestGeminiKeysAreRestored(t *testing.T) {
	for _, test := range []struct{ recorded, answer, want string }{
		{ // a property that is named like a keyword
			`{"properties":{"max_items":{"max_items":1},"min_length":{}},"required":["max_items","minLength"]}`, "",
			`{"properties":{"max_items":{"maxItems":1},"minLength":{}},"required":["max_items","minLength"]}`,
		},
		{
			`{"$defs":{"h_t_t_p_error":{"any_of":[{}]}},"items":{"$ref":"#/$defs/HTTPError"}}`, "",
			`{"$defs":{"HTTPError":{"anyOf":[{}]}},"items":{"$ref":"#/$defs/HTTPError"}}`,
		},
		{ // an optional property, which only the answer names
			`{"properties":{"user_id":{}},"default":{"user_id":1,"any_of":2}}`, `{"userID":1}`,
			`{"properties":{"userID":{}},"default":{"userID":1,"any_of":2}}`,
		},
		{ // one capital shows that no key was changed
			`{"properties":{"file_path":{}},"minProperties":1}`, `{"filePath":1}`,
			`{"properties":{"file_path":{}},"minProperties":1}`,
		},
	} {
		c := Call{Output: test.answer}
		if got := c.restoreKeys(parse(test.recorded)); got != test.want || c.Warnings != nil {
			t.Errorf("got %s and %q, want %s", got, c.Warnings, test.want)
		}
	}
	var c Call
	c.restoreKeys(parse(`{"properties":{"file_path":{"max_length":9}}}`))
	if len(c.Warnings) != 1 || !strings.HasSuffix(c.Warnings[0], ": file_path") {
		t.Errorf("a name that nothing confirms gave %q", c.Warnings)
	}
}

func TestMessagesAreOrderedAndJoined(t *testing.T) {
	a := attributes{}
	for key, value := range map[string]string{
		"0.message.role": "developer", "0.message.content": "Be brief.",
		"10.message.role": "tool", "10.message.content": "42",
		"2.message.role": "model", "2.message.tool_calls.0.tool_call.function.name": "count",
		"1.message.role": "user",
		"1.message.contents.10.message_content.text": "last",
		"1.message.contents.2.message_content.text":  "first",
		"1.message.contents.3.message_content.type":  "image",
	} {
		a["llm.input_messages."+key] = value
	}
	got := readCall(&span{attributes: a})
	want := []llm.Message{{Role: "user", Text: "first\nlast"}, {Role: "assistant", Text: "count()"}, {Role: "user", Text: "42"}}
	if got.System != "Be brief." || !reflect.DeepEqual(got.Messages, want) || len(got.Warnings) != 3 {
		t.Errorf("got %q, %q and the warnings %q", got.System, got.Messages, got.Warnings)
	}
}

func TestNestedSpansAreOneCall(t *testing.T) {
	kinds := map[byte]attributes{
		'L': {keyKind: "LLM"}, 'G': {"gen_ai.operation.name": "chat"}, 'T': {keyKind: "TOOL"}, 'H': {"http.route": "/"},
	}
	// A span is its id, which begins with its kind, and its parent's.
	for tree, want := range map[string]string{
		"G1<L1 L1":          "L1",
		"G1<H1 H1<L1 L1":    "L1",
		"G1 L1<G1":          "L1",
		"G1 G2":             "G1 G2",
		"L1 L2<L1 L3<L1":    "L2 L3",
		"L1 T1<L1 L2<T1":    "L1 L2",
		"L1<L2 L2<L1":       "L1",
		"L1<H1 H1<H1 L2<L2": "L1 L2",
	} {
		var spans []*span
		for word := range strings.FieldsSeq(tree) {
			id, parent, _ := strings.Cut(word, "<")
			spans = append(spans, &span{id: id, parentID: parent, attributes: kinds[id[0]]})
		}
		var got []string
		for _, s := range modelSpans(spans) {
			got = append(got, s.id)
		}
		if !slices.Equal(got, strings.Fields(want)) {
			t.Errorf("%s gave %s, want %s", tree, got, want)
		}
	}
}
