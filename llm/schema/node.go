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
	// A boolean schema is just true or false. No value satisfies false.
	boolean, isFalse bool
	target           *node   // what its $ref names
	inPlace          []*node // the subschemas that apply to the same value, including target

	at           string            // its pointer in the original
	originalName map[string]string // the original names of renamed keywords
	path         string            // its pointer in the standard form
	size         int               // roughly its size in bytes, without its subschemas
	recursive    bool              // it leads to recursion
}

func (n *node) json() any {
	if n.boolean {
		return !n.isFalse
	}
	return &n.object
}

// pointer locates one of n's keywords in the original.
func (n *node) pointer(keyword string) string {
	if name, ok := n.originalName[keyword]; ok {
		keyword = name
	}
	return childPointer(n.at, keyword)
}

func (n *node) rename(from, to string) {
	n.set(to, n.get(from))
	n.remove(from)
	n.originalName[to] = from
}

// subschemasOf yields the subschemas of a keyword, by their pointers relative to it.
func (n *node) subschemasOf(keyword string) iter.Seq2[string, *node] {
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
				if sub, ok := member.(*node); ok && !yield(childPointer("", name), sub) {
					return
				}
			}
		}
	}
}

// applied returns the subschemas that apply to the same value as n does, and
// those that apply to its parts.
func (n *node) applied() (inPlace, parts []*node) {
	if n.target != nil {
		inPlace = append(inPlace, n.target)
	}
	for _, name := range n.names {
		k := keywords[name]
		holdsSchemas := k.holds >= oneSchema
		if k.on == "" || !holdsSchemas {
			continue
		}
		for _, sub := range n.subschemasOf(name) {
			if k.on == anyType || name == "dependentSchemas" {
				inPlace = append(inPlace, sub)
			} else {
				parts = append(parts, sub)
			}
		}
	}
	return inPlace, parts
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

// A keyword has the kind of value that it holds, and the JSON type that it
// constrains. That type is "" for an annotation.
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
