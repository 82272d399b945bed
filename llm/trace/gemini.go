package trace

import (
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// Gemini's Python instrumentor turns every key of a request to snake case: a
// schema's keywords, but also the names of its properties and definitions. It
// leaves values alone, so the names live on in "required", in the order of
// properties, in references and in the answer.

// spellings maps a folded name to the ways in which it was seen written.
type spellings map[string][]string

func fold(name string) string { return separators.Replace(strings.ToLower(name)) }

var separators = strings.NewReplacer("_", "", "-", "", " ", "")

func (s spellings) add(name string) {
	const most = 8
	if seen := s[fold(name)]; len(seen) < most && !slices.Contains(seen, name) {
		s[fold(name)] = append(seen, name)
	}
}

// restore returns the spelling that key had. Only a name with a capital can
// have been changed.
func (s spellings) restore(key string) (name string, known bool) {
	name = key
	for _, seen := range s[fold(key)] {
		if seen == key {
			return key, true
		} else if !known && seen != strings.ToLower(seen) {
			name = seen
			known = true
		}
	}
	return name, known
}

var keywords = func() spellings {
	s := spellings{}
	for keyword := range strings.FieldsSeq(`anyOf oneOf allOf additionalProperties additionalItems patternProperties
		propertyNames propertyOrdering prefixItems unevaluatedItems unevaluatedProperties dependentRequired
		dependentSchemas minItems maxItems uniqueItems minContains maxContains minLength maxLength minProperties
		maxProperties exclusiveMinimum exclusiveMaximum multipleOf contentEncoding contentMediaType contentSchema
		readOnly writeOnly $dynamicRef $dynamicAnchor`) {
		s.add(keyword)
	}
	return s
}()

// A restorer rewrites one schema.
type restorer struct {
	properties, definitions spellings
	changed                 bool
	unconfirmed             []string // optional properties that may have been changed
}

// restoreKeys returns a schema with its keys as they were sent.
func (c *Call) restoreKeys(schema gjson.Result) string {
	r := restorer{properties: spellings{}, definitions: spellings{}}
	intact := false // a capital in any key shows that none was changed
	walk(schema, func(key string, value gjson.Result) {
		intact = intact || key != strings.ToLower(key)
		if key == "$ref" || key == "ref" {
			for step := range strings.SplitSeq(value.Str, "/") {
				if name, err := url.PathUnescape(step); err == nil {
					r.definitions.add(pointerEscapes.Replace(name))
				}
			}
		}
		addListed(r.properties, value)
	})
	if intact {
		return schema.Raw
	}
	if measure(c.Output).depth <= maxSchemaDepth {
		walk(parse(c.Output), func(key string, _ gjson.Result) { r.properties.add(key) })
	}
	text := r.schema(schema)
	if r.changed && len(r.unconfirmed) > 0 {
		c.warn("the instrumentor turned names to snake case; these may have been written otherwise: %.200s", strings.Join(r.unconfirmed, ", "))
	}
	return text
}

var pointerEscapes = strings.NewReplacer("~1", "/", "~0", "~")

// walk visits every member and item within a value.
func walk(value gjson.Result, visit func(key string, value gjson.Result)) {
	if value.Type != gjson.JSON {
		return
	}
	value.ForEach(func(key, inner gjson.Result) bool {
		visit(key.Str, inner)
		walk(inner, visit)
		return true
	})
}

// addListed adds the names of properties that a schema holds as values.
func addListed(names spellings, schema gjson.Result) {
	if !schema.IsObject() {
		return
	}
	for _, path := range []string{"required", "property_ordering", "discriminator.property_name"} {
		for _, name := range schema.Get(path).Array() {
			names.add(name.Str)
		}
	}
}

// schema rewrites a schema, or a list of them.
func (r *restorer) schema(node gjson.Result) string {
	return rewrite(node, func(key string, value gjson.Result) (string, string) {
		key = r.rename(key, keywords)
		switch key {
		case "properties", "dependentSchemas", "dependentRequired", "dependencies":
			return key, r.propertiesOf(node, value)
		case "$defs", "defs", "definitions", "patternProperties":
			return key, rewrite(value, func(name string, value gjson.Result) (string, string) {
				return r.rename(name, r.definitions), r.schema(value)
			})
		case "const", "default", "enum", "example", "examples":
			return key, r.data(value)
		case "discriminator":
			return key, rewrite(value, func(key string, value gjson.Result) (string, string) {
				return r.rename(key, spellings{"propertyname": {"propertyName"}}), value.Raw
			})
		}
		return key, r.schema(value)
	})
}

// propertiesOf rewrites a schema's properties. It prefers the spellings that this
// schema lists to those seen elsewhere.
func (r *restorer) propertiesOf(schema, properties gjson.Result) string {
	listed := spellings{}
	taken := map[string]bool{}
	addListed(listed, schema)
	return rewrite(properties, func(key string, value gjson.Result) (string, string) {
		name, known := listed.restore(key)
		if !known {
			name, known = r.properties.restore(key)
		}
		if !known && strings.Contains(key, "_") {
			r.unconfirmed = append(r.unconfirmed, key)
		}
		if taken[name] {
			name = key
		}
		taken[name] = true
		r.changed = r.changed || name != key
		return name, r.schema(value)
	})
}

// data rewrites a value that follows a schema, and so has no keywords.
func (r *restorer) data(node gjson.Result) string {
	return rewrite(node, func(key string, value gjson.Result) (string, string) {
		return r.rename(key, r.properties), r.data(value)
	})
}

func (r *restorer) rename(key string, known spellings) string {
	name, _ := known.restore(key)
	r.changed = r.changed || name != key
	return name
}

// rewrite maps an object's members, or an array's items, in their order.
func rewrite(node gjson.Result, change func(key string, value gjson.Result) (newKey, newValue string)) string {
	if node.Type != gjson.JSON {
		return node.Raw
	}
	var parts []string
	node.ForEach(func(key, value gjson.Result) bool {
		name, text := change(key.Str, value)
		if node.IsObject() {
			text = marshal(name) + ":" + text
		}
		parts = append(parts, text)
		return true
	})
	if node.IsObject() {
		return "{" + strings.Join(parts, ",") + "}"
	}
	return "[" + strings.Join(parts, ",") + "]"
}
