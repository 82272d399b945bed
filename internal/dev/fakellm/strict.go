package fakellm

// This file rejects the schemas that OpenAI's strict mode would reject.

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Strict mode's limits.
const (
	maxDepth      = 10
	maxProperties = 5000
	maxEnumValues = 1000
)

var (
	strictKeywords = strings.Fields(`$defs $ref $schema additionalProperties anyOf const definitions
		description enum exclusiveMaximum exclusiveMinimum format items maxItems maxLength maximum
		minItems minLength minimum multipleOf pattern properties required title type`)
	strictTypes   = strings.Fields("array boolean integer null number object string")
	strictFormats = strings.Fields("date date-time duration email hostname ipv4 ipv6 time uuid")
)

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
	if allowed, ok := schema["additionalProperties"].(bool); !ok || allowed {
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

// list reads a keyword that holds one value or an array of them.
func list(value any) []any {
	if values, ok := value.([]any); ok || value == nil {
		return values
	}
	return []any{value}
}
