package fakellm

// This file rejects the schemas that Anthropic and Gemini would reject.

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The limits of Anthropic's grammar.
const (
	maxOptional = 24
	maxUnions   = 16
)

var (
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
		allowsMore, said := schema["additionalProperties"].(bool)
		switch {
		case least > 1:
			return errors.New("'minItems' must be 0 or 1")
		case slices.Contains(list(schema["type"]), "object") && (!said || allowsMore):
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
