package schema

import (
	"slices"
	"strings"
)

// wrappers are the members, in camel case, under which requests hold a schema.
// Those of an output format come before those of a tool.
var wrappers = []string{
	"responseFormat", "jsonSchema", "outputConfig", "outputFormat", "text", "format",
	"generationConfig", "config", "responseJsonSchema", "responseSchema", "schema",
	"tools", "functionDeclarations", "function", "inputSchema", "parametersJsonSchema", "parameters",
}

// unwrap returns the schema in a request, or in a part of one, and its pointer.
func unwrap(document any, at string) (any, string, error) {
	if tools, ok := document.([]any); ok && at != "" {
		if len(tools) != 1 {
			return nil, "", errorAt(at, "there are %d tools; give just one", len(tools))
		}
		return unwrap(tools[0], childPointer(at, "0"))
	}
	o := as[*object](document)
	if o == nil || isSchema(o) {
		return document, at, nil
	}
	for _, wrapper := range wrappers {
		for name, inner := range o.all() {
			if camelCase(name) == wrapper && (typeOf(inner) == "object" || typeOf(inner) == "array") {
				return unwrap(inner, childPointer(at, name))
			}
		}
	}
	known := func(name string) bool { return keywords[standardName(name)].holds != unknown }
	if o.get("type") == "json_object" || len(o.names) > 0 && !slices.ContainsFunc(o.names, known) {
		return nil, "", errorAt(at, "this holds no schema; give a JSON Schema, a response format, a tool or a generation config")
	}
	return document, at, nil
}

func isSchema(o *object) bool {
	return slices.Contains(allTypes, strings.ToLower(as[string](o.get("type")))) || typeOf(o.get("type")) == "array" ||
		slices.ContainsFunc([]string{"$schema", "$ref", "properties", "items", "anyOf", "oneOf", "allOf", "enum"}, o.has)
}
