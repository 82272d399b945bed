package schema

import (
	"encoding/json"
	"slices"
)

// upgrade rewrites the keywords of older drafts, before subschemas are read.
func (r *reader) upgrade(n *node) {
	before := slices.Clone(n.names)
	if r.oldDraft && n.has("$ref") {
		for _, name := range before {
			if keywords[name].on != "" {
				r.warnings = append(r.warnings, Warning{n.pointer(name), name + " is dropped: beside $ref, the schema's own draft ignores it"})
				n.remove(name)
			}
		}
	}
	if typeOf(n.get("id")) == "string" && !n.has("$id") && r.oldDraft {
		n.rename("id", "$id")
	}
	if tuple, ok := n.get("items").([]any); ok {
		n.rename("items", "prefixItems")
		if len(tuple) == 0 {
			n.remove("prefixItems")
		}
		if n.has("additionalItems") {
			n.rename("additionalItems", "items")
		}
	}
	if base, ok := n.get("allOf").(*object); ok && n.originalName["allOf"] == "extends" {
		n.set("allOf", []any{base})
	}
	upgradeBound(n, "minimum", "exclusiveMinimum")
	upgradeBound(n, "maximum", "exclusiveMaximum")
	upgradeRequired(n)
	upgradeDependencies(n)
	n.remove("additionalItems")
	n.remove("$recursiveAnchor")
	r.upgraded = r.upgraded || !slices.Equal(before, n.names)
}

// upgradeBound rewrites draft 4's flag for an exclusive bound.
func upgradeBound(n *node, bound, exclusive string) {
	if on, isFlag := n.get(exclusive).(bool); on && n.has(bound) {
		n.rename(bound, exclusive)
	} else if isFlag {
		n.remove(exclusive)
	}
}

// upgradeRequired gathers draft 3's flags on properties into a list.
func upgradeRequired(n *node) {
	if typeOf(n.get("required")) == "boolean" {
		n.remove("required")
	}
	for name, property := range as[*object](n.get("properties")).all() {
		if as[bool](as[*object](property).get("required")) {
			n.set("required", append(as[[]any](n.get("required")), name))
		}
	}
}

func upgradeDependencies(n *node) {
	for name, dependency := range as[*object](n.get("dependencies")).all() {
		keyword := "dependentSchemas"
		if typeOf(dependency) == "array" {
			keyword = "dependentRequired"
		}
		if as[*object](n.get(keyword)) == nil {
			n.set(keyword, &object{})
			n.originalName[keyword] = "dependencies"
		}
		as[*object](n.get(keyword)).set(name, dependency)
	}
	n.remove("dependencies")
}

// readOpenAPI rewrites the keywords that only Gemini's OpenAPI form has. The
// meaning of nullable is left to admitNull.
func readOpenAPI(n *node) {
	if properties := as[*object](n.get("properties")); properties != nil {
		properties.moveToFront(listOf[string](n.get("propertyOrdering")))
	}
	n.remove("propertyOrdering")
	n.remove("nullable")
	if n.get("format") == "enum" {
		n.remove("format")
	}
	if n.get("type") != "integer" && n.get("type") != "number" {
		return
	}
	// The OpenAPI form writes the numbers in an enum as strings.
	enum := as[[]any](n.get("enum"))
	for i, value := range enum {
		parsed, _ := parseJSON([]byte(as[string](value)))
		if number, ok := parsed.(json.Number); ok {
			enum[i] = number
		}
	}
}

// admitNull makes n accept null too, and returns the node that now holds its
// constraints.
func admitNull(n *node) *node {
	null := &node{object: *objectOf("type", "null"), at: n.pointer("nullable")}
	if slices.ContainsFunc([]string{"$ref", "allOf", "oneOf", "const", "not", "if"}, n.has) {
		inner := &node{at: n.at, originalName: n.originalName, size: n.size}
		for _, name := range slices.Clone(n.names) {
			if keywords[name].on != "" || name == "$ref" {
				inner.set(name, n.get(name))
				n.remove(name)
			}
		}
		n.set("anyOf", []any{inner, null})
		return inner
	}
	if n.has("type") {
		n.set("type", arrayOf(distinct(append(n.types(), "null"))))
	}
	if enum, ok := n.get("enum").([]any); ok && !slices.Contains(enum, nil) {
		n.set("enum", append(enum, nil))
	}
	if branches, ok := n.get("anyOf").([]any); ok {
		n.set("anyOf", append(branches, null))
	}
	return n
}
