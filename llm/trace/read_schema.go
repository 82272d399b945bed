package trace

// This file finds a call's output schema, which each provider keeps elsewhere.

import (
	"bytes"
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"irisd/llm/schema"
)

// A foundSchema is an output schema as a span has it.
type foundSchema struct {
	form, name string
	schema     gjson.Result
	openAPI    bool // whether it may be in Gemini's OpenAPI form
}

// schemaPlaces lists where requests hold an output schema, and its name.
var schemaPlaces = []struct{ form, schema, name string }{
	{formNative, "response_format.json_schema.schema", "response_format.json_schema.name"}, // OpenAI's chat
	{formNative, "text.format.schema", "text.format.name"},                                 // OpenAI's responses
	{formNative, "output_config.format.schema", ""},                                        // Anthropic
	{formNative, "output_format.schema", ""},                                               // Anthropic's beta
	{formNative, "response_json_schema", ""},                                               // Gemini
	{formNative, "responseJsonSchema", ""},
	{formOpenAPI, "response_schema", ""},
	{formOpenAPI, "responseSchema", ""},
	{formNative, "response_format.schema", "response_format.name"}, // llama.cpp
	{formNative, "response_format.response_schema", ""},            // LiteLLM
	{formNative, "structured_outputs.json", ""},                    // vLLM
	{formNative, "guided_json", ""},
}

func findSchema(a attributes, r request) foundSchema {
	var lost foundSchema // a schema that was sent, but recorded as its class's name
	for _, place := range schemaPlaces {
		value := r.get(place.schema)
		if inner := parse(value.Str); inner.IsObject() {
			value = inner
		}
		found := foundSchema{form: place.form, schema: value, openAPI: place.form == formOpenAPI}
		if place.name != "" {
			found.name = r.get(place.name).Str
		}
		if value.IsObject() {
			return found
		} else if value.Exists() {
			lost = found
		}
	}
	if format := r.get("format"); format.Get("properties").IsObject() { // Ollama
		return foundSchema{form: formNative, schema: format}
	}
	if tool, forced := forcedTool(a, r); forced {
		return tool
	}
	switch class := r.get("response_format", "text_format", "output_format"); {
	case lost.form != "":
		return lost
	case a[keyPromptSchema] != "":
		return foundSchema{form: formJSON, schema: parse(a[keyPromptSchema])}
	case r.get("response_format.type", "text.format.type").Str == "json_object",
		r.get("response_mime_type", "responseMimeType").Str == "application/json":
		return foundSchema{form: formJSON}
	case class.Str != "" && class.Str != "text", class.Get("type").Str == "json_schema", a["gen_ai.output.type"] == "json":
		return foundSchema{form: formNative}
	}
	return foundSchema{}
}

// forcedTool finds the tool that the model had no choice but to call. Only such
// a tool's parameters are an output schema.
func forcedTool(a attributes, r request) (tool foundSchema, forced bool) {
	choice := r.get("tool_choice", "toolChoice", "toolConfig.toolChoice", "function_call",
		"tool_config.function_calling_config", "toolConfig.functionCallingConfig")
	mode := strings.ToLower(cmp.Or(choice.Str, field(choice, "allowed_tools.mode", "mode", "type").Str))
	name := field(choice, "function.name", "tool.name", "name", "toolName").Str
	tools := offeredTools(a, r)
	if mode == "any" || mode == "required" || choice.Get("any").Exists() {
		allowed := field(choice, "allowed_function_names", "allowedFunctionNames", "allowed_tools.tools", "tools").Array()
		switch {
		case len(allowed) == 1:
			name = cmp.Or(allowed[0].Str, field(allowed[0], "function.name", "name").Str)
		case len(tools) == 1:
			name = tools[0].name
		}
	}
	// LangChain gives a tool's bare name as the choice.
	i := slices.IndexFunc(tools, func(t foundSchema) bool { return t.name != "" && t.name == cmp.Or(name, choice.Str) })
	if i < 0 {
		return foundSchema{form: formTool, name: name}, name != ""
	}
	// A provider's own tool, such as web search, has no parameters.
	return tools[i], tools[i].schema.Exists()
}

func offeredTools(a attributes, r request) (tools []foundSchema) {
	var definitions []gjson.Result
	items, _ := a.list("llm.tools")
	for _, item := range items {
		definitions = append(definitions, parse(item["tool.json_schema"]))
	}
	// The request's own list stands in if an attribute is missing or was cut.
	listed := r.get("tools", "functions", "toolConfig.tools").Array()
	someCut := slices.ContainsFunc(definitions, func(d gjson.Result) bool { return !d.Exists() })
	if len(listed) > len(definitions) || someCut && len(listed) > 0 {
		definitions = listed
	}
	for _, definition := range definitions {
		functions := field(definition, "function_declarations", "functionDeclarations", "function", "toolSpec").Array()
		if len(functions) == 0 {
			functions = []gjson.Result{definition}
		}
		for _, f := range functions {
			parameters := field(f, "input_schema", "inputSchema.json", "inputSchema", "parameters_json_schema", "parametersJsonSchema", "parameters")
			kind := parameters.Get("type").Str
			openAPI := kind != strings.ToLower(kind) // that form writes its types in capitals
			tools = append(tools, foundSchema{form: formTool, name: f.Get("name").Str, schema: parameters, openAPI: openAPI})
		}
	}
	return tools
}

// adoptSchema sets the call's schema to what was sent, as standard JSON Schema.
func (c *Call) adoptSchema(found foundSchema) {
	text := found.schema.Raw
	switch {
	case found.form == "" || found.form == formJSON && text == "":
		return
	case !found.schema.IsObject():
		c.warn("a schema was sent, but the span does not hold it")
		return
	case len(text) > maxSchemaBytes || measure(text).depth > maxSchemaDepth:
		c.warn("the schema is left out: it is larger than %d MiB or deeper than %d levels", maxSchemaBytes>>20, maxSchemaDepth)
		return
	case c.Provider == gemini:
		text = c.restoreKeys(found.schema)
	}
	if found.openAPI {
		parsed, err := schema.Parse([]byte(text))
		if err != nil {
			c.warn("the schema is left out: %v", err)
			return
		}
		text = string(parsed.JSON())
	}
	var compact bytes.Buffer
	if json.Compact(&compact, []byte(text)) == nil {
		c.Schema = compact.Bytes()
	}
}
