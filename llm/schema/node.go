package schema

import (
	"iter"
	"strconv"
	"strings"
)

// A node is a subschema, in the terms of draft 2020-12. Where its keywords hold
// subschemas, those are nodes too.
type node struct {
	object
	// A boolean schema has no keywords, and false is never satisfied.
	boolean, never bool
	target         *node   // of its $ref
	same           []*node // the subschemas that apply to the same value, its target too

	at       string            // its pointer in the original
	spelling map[string]string // the original names of renamed keywords
	path     string            // its pointer in the standard form
	size     int               // roughly its bytes, less its subschemas
	endless  bool              // it leads to recursion
}

func (n *node) json() any {
	if n.boolean {
		return !n.never
	}
	return &n.object
}

// pointer locates one of n's keywords in the original.
func (n *node) pointer(keyword string) string {
	if name, ok := n.spelling[keyword]; ok {
		keyword = name
	}
	return below(n.at, keyword)
}

func (n *node) rename(from, to string) {
	n.set(to, n.get(from))
	n.remove(from)
	n.spelling[to] = from
}

// under yields the subschemas of a keyword, by their pointers relative to it.
func (n *node) under(keyword string) iter.Seq2[string, *node] {
	return func(yield func(string, *node) bool) {
		switch value := n.get(keyword).(type) {
		case *node:
			yield("", value)
		case []any:
			for i, member := range value {
				if sub, ok := member.(*node); ok && !yield("/"+strconv.Itoa(i), sub) {
					return
				}
			}
		case *object:
			for name, member := range value.all() {
				if sub, ok := member.(*node); ok && !yield(below("", name), sub) {
					return
				}
			}
		}
	}
}

// applied returns the subschemas that apply to the same value as n does, and
// those that apply to its parts.
func (n *node) applied() (same, parts []*node) {
	if n.target != nil {
		same = append(same, n.target)
	}
	for _, name := range n.names {
		k := keywords[name]
		if k.on == "" || k.holds < oneSchema {
			continue
		}
		for _, sub := range n.under(name) {
			if k.on == anyType || name == "dependentSchemas" {
				same = append(same, sub)
			} else {
				parts = append(parts, sub)
			}
		}
	}
	return same, parts
}

// A content is the kind of value that a keyword holds.
type content int

const (
	unknown content = iota
	anything
	text
	flag
	number
	count
	values
	texts
	oneSchema
	schemaList
	schemaMap
)

// A keyword constrains values of the type that it is on. Annotations are on none.
type keyword struct {
	holds content
	on    string
}

const anyType = "any"

var allTypes = []string{"object", "array", "string", "number", "integer", "boolean", "null"}

var keywords = map[string]keyword{
	"$schema": {text, ""}, "$id": {text, ""}, "$comment": {text, ""}, "$ref": {text, ""},
	"$anchor": {text, ""}, "$dynamicAnchor": {text, ""}, "$defs": {schemaMap, ""}, "definitions": {schemaMap, ""},
	"title": {text, ""}, "description": {text, ""}, "default": {anything, ""}, "examples": {anything, ""},
	"nullable": {flag, ""}, "propertyOrdering": {texts, ""},

	"type": {anything, anyType}, "enum": {values, anyType}, "const": {anything, anyType},
	"allOf": {schemaList, anyType}, "anyOf": {schemaList, anyType}, "oneOf": {schemaList, anyType},
	"not": {oneSchema, anyType}, "if": {oneSchema, anyType}, "then": {oneSchema, anyType}, "else": {oneSchema, anyType},
	"format": {text, anyType},

	"minLength": {count, "string"}, "maxLength": {count, "string"}, "pattern": {text, "string"},

	"minimum": {number, "number"}, "maximum": {number, "number"}, "multipleOf": {number, "number"},
	"exclusiveMinimum": {number, "number"}, "exclusiveMaximum": {number, "number"},

	"items": {oneSchema, "array"}, "prefixItems": {schemaList, "array"}, "additionalItems": {oneSchema, ""},
	"minItems": {count, "array"}, "maxItems": {count, "array"}, "uniqueItems": {flag, "array"},
	"contains": {oneSchema, "array"}, "minContains": {count, "array"}, "maxContains": {count, "array"},
	"unevaluatedItems": {oneSchema, "array"},

	"properties": {schemaMap, "object"}, "required": {texts, "object"}, "additionalProperties": {oneSchema, "object"},
	"patternProperties": {schemaMap, "object"}, "propertyNames": {oneSchema, "object"},
	"minProperties": {count, "object"}, "maxProperties": {count, "object"},
	"dependentRequired": {anything, "object"}, "dependentSchemas": {schemaMap, "object"}, "dependencies": {anything, ""},
	"unevaluatedProperties": {oneSchema, "object"},
}

// standardName returns the keyword that a name stands for, or else the name.
func standardName(name string) string {
	switch name {
	case "ref", "$dynamicRef", "$recursiveRef":
		return "$ref"
	case "defs":
		return "$defs"
	case "divisibleBy":
		return "multipleOf"
	case "extends":
		return "allOf"
	}
	if camel := camelCase(name); keywords[camel].holds != unknown {
		return camel
	}
	return name
}

func camelCase(name string) string {
	words := strings.Split(name, "_")
	for i, word := range words {
		if i > 0 && word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}

// property returns the schema that n lists for a property, or nil.
func (n *node) property(name string) *node {
	return as[*node](as[*object](n.get("properties")).get(name))
}

// item returns the schema that n gives to the item at an index, or nil.
func (n *node) item(i int) *node {
	if prefix := as[[]any](n.get("prefixItems")); i < len(prefix) {
		return as[*node](prefix[i])
	}
	return as[*node](n.get("items"))
}
