package fakellm

// This file rejects the schemas that each provider would reject.

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const (
	// OpenAI's strict mode has these limits.
	maxDepth      = 10
	maxProperties = 5000
	maxEnumValues = 1000
	// Anthropic has these.
	maxOptional = 24
	maxUnions   = 16
)

var (
	strictTypes    = strings.Fields("array boolean integer null number object string")
	strictFormats  = strings.Fields("date date-time duration email hostname ipv4 ipv6 time uuid")
	strictKeywords = strings.Fields(`$defs $ref $schema additionalProperties anyOf const definitions
		description enum exclusiveMaximum exclusiveMinimum format items maxItems maxLength maximum
		minItems minLength minimum multipleOf pattern properties required title type`)
	anthropicKeywords = strings.Fields(`$defs $ref $schema additionalProperties allOf anyOf const default definitions
		description enum format items minItems pattern properties required title type`)
	geminiKeywords = strings.Fields(`$anchor $defs $id $ref additionalProperties anyOf description enum format items maxItems
		maximum minItems minimum oneOf prefixItems properties propertyOrdering required title type`)
	openAPIKeywords = strings.Fields(`anyOf default description enum example format items maxItems maxLength maxProperties
		maximum minItems minLength minProperties minimum nullable pattern properties propertyOrdering required title type`)
)

// checkEach checks that a schema and all its subschemas use only the given
// keywords, and calls check on each, with the number of objects that it is nested in.
func checkEach(raw json.RawMessage, keywords []string, check func(schema object, depth int) error) error {
	var walk func(value any, at string, depth int) error
	walk = func(value any, at string, depth int) error {
		schema, ok := value.(object)
		if !ok {
			return fmt.Errorf("%s: not a schema", at)
		}
		for _, keyword := range slices.Sorted(maps.Keys(schema)) {
			if !slices.Contains(keywords, keyword) {
				return fmt.Errorf("%s: '%s' is not supported", at, keyword)
			}
		}
		if schema["properties"] != nil {
			depth++
		}
		if err := check(schema, depth); err != nil {
			return fmt.Errorf("%s: %w", at, err)
		}
		inner := subschemas(schema)
		for _, path := range slices.Sorted(maps.Keys(inner)) {
			if err := walk(inner[path], at+"/"+path, depth); err != nil {
				return err
			}
		}
		return nil
	}
	var root any
	if err := json.Unmarshal(raw, &root); err != nil {
		return err
	}
	return walk(root, "#", 0)
}

func checkAnthropic(raw json.RawMessage) error {
	var root object
	var optional, unions int
	err := checkEach(raw, anthropicKeywords, func(schema object, _ int) error {
		if root == nil {
			root = schema
		}
		properties, _ := schema["properties"].(object)
		optional += len(properties) - len(list(schema["required"]))
		if schema["anyOf"] != nil || len(list(schema["type"])) > 1 {
			unions++
		}
		least, _ := schema["minItems"].(float64)
		switch {
		case least > 1:
			return errors.New("'minItems' must be 0 or 1")
		case slices.Contains(list(schema["type"]), "object") && !isClosed(schema):
			return errors.New("'additionalProperties' must be false")
		case schema["anyOf"] != nil && (schema["type"] != nil || properties != nil):
			return errors.New("'anyOf' cannot stand beside 'type' or 'properties'")
		}
		return nil
	})
	switch {
	case err != nil:
		return err
	case optional > maxOptional || unions > maxUnions:
		return errors.New("the schema is too complex")
	case recurses(root, root, []string{"#"}):
		return errors.New("a schema cannot be recursive")
	}
	return nil
}

// recurses reports whether a schema leads back to a reference that led to it.
func recurses(root, schema object, followed []string) bool {
	if ref, ok := schema["$ref"].(string); ok {
		target, _ := subschemas(root)[strings.TrimPrefix(ref, "#/")].(object)
		return slices.Contains(followed, ref) || recurses(root, target, append(followed, ref))
	}
	for _, sub := range subschemas(schema) {
		if inner, ok := sub.(object); ok && recurses(root, inner, followed) {
			return true
		}
	}
	return false
}

func checkGemini(raw json.RawMessage) error {
	return checkEach(raw, geminiKeywords, func(schema object, _ int) error {
		for keyword := range schema {
			if schema["$ref"] != nil && !strings.HasPrefix(keyword, "$") {
				return errors.New("only keywords that begin with $ may stand beside '$ref'")
			}
		}
		return nil
	})
}

func checkOpenAPI(raw json.RawMessage) error {
	return checkEach(raw, openAPIKeywords, func(schema object, _ int) error {
		name, _ := schema["type"].(string)
		name = strings.ToLower(name)
		switch {
		case schema["type"] != nil && !slices.Contains(strictTypes, name):
			return fmt.Errorf("'%v' is not a type", schema["type"])
		case name == "array" && schema["items"] == nil:
			return errors.New("'items' is missing")
		case slices.ContainsFunc(list(schema["enum"]), func(v any) bool { _, ok := v.(string); return !ok }):
			return errors.New("'enum' must hold strings")
		}
		return nil
	})
}

// checkStrict returns the first reason why strict mode forbids a schema.
func checkStrict(schema json.RawMessage) error {
	var c strictChecker
	if json.Unmarshal(schema, &c.root) != nil || c.root["type"] != "object" || c.root["anyOf"] != nil {
		return errors.New(`the root must have the type "object", and no anyOf`)
	}
	if err := checkEach(schema, strictKeywords, c.check); err != nil {
		return err
	}
	if c.properties > maxProperties || c.enumValues > maxEnumValues {
		return fmt.Errorf("at most %d properties and %d enum values are allowed", maxProperties, maxEnumValues)
	}
	return nil
}

type strictChecker struct {
	root                   object
	properties, enumValues int
}

// subschemas returns the schemas directly inside one, by relative pointer.
func subschemas(schema object) object {
	inner := object{}
	for _, keyword := range []string{"properties", "$defs", "definitions"} {
		named, _ := schema[keyword].(object)
		for name, sub := range named {
			inner[keyword+"/"+name] = sub
		}
	}
	for i, sub := range list(schema["anyOf"]) {
		inner[fmt.Sprint("anyOf/", i)] = sub
	}
	if items, ok := schema["items"]; ok {
		inner["items"] = items
	}
	return inner
}

func (c *strictChecker) check(schema object, depth int) error {
	if depth > maxDepth {
		return fmt.Errorf("nested more than %d levels deep", maxDepth)
	}
	if ref, ok := schema["$ref"].(string); ok {
		if len(schema) > 1 || !c.resolves(ref) {
			return fmt.Errorf("the $ref %q must stand alone and name a schema", ref)
		}
		return nil
	}
	if format, ok := schema["format"].(string); ok && !slices.Contains(strictFormats, format) {
		return fmt.Errorf("'%s' is not a valid format", format)
	}
	c.enumValues += len(list(schema["enum"]))
	types := list(schema["type"])
	if len(types) == 0 && schema["anyOf"] == nil {
		return errors.New("'type' is missing")
	}
	for _, t := range types {
		if name, _ := t.(string); !slices.Contains(strictTypes, name) {
			return fmt.Errorf("'%v' is not a type", t)
		}
	}
	if slices.Contains(types, "array") && schema["items"] == nil {
		return errors.New("'items' is missing")
	}
	if slices.Contains(types, "object") {
		return c.checkObject(schema)
	}
	return nil
}

func (c *strictChecker) checkObject(schema object) error {
	if !isClosed(schema) {
		return errors.New("'additionalProperties' must be false")
	}
	properties, _ := schema["properties"].(object)
	required, _ := schema["required"].([]any)
	c.properties += len(properties)
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		if !slices.Contains(required, any(name)) {
			return fmt.Errorf("'required' lacks '%s'", name)
		}
	}
	if len(required) > len(properties) {
		return errors.New("'required' holds more than the properties")
	}
	return nil
}

func (c *strictChecker) resolves(ref string) bool {
	path, local := strings.CutPrefix(ref, "#/")
	return ref == "#" || local && subschemas(c.root)[path] != nil
}

func isClosed(schema object) bool { return schema["additionalProperties"] == any(false) }

// list reads a keyword that holds one value or an array of them.
func list(value any) []any {
	if values, ok := value.([]any); ok || value == nil {
		return values
	}
	return []any{value}
}
