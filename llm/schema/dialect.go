package schema

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Dialect is the part of JSON Schema that a provider takes.
type Dialect string

// The dialects.
const (
	OpenAI        Dialect = "openai"         // strict json_schema
	Anthropic     Dialect = "anthropic"      // the output format, and tools
	Gemini        Dialect = "gemini"         // responseJsonSchema
	GeminiOpenAPI Dialect = "gemini-openapi" // responseSchema
)

// The providers' limits.
const (
	openAIProperties  = 5000
	openAILevels      = 10
	openAIEnumValues  = 1000
	openAICharacters  = 120_000
	anthropicOptional = 24
	anthropicUnions   = 16
)

// constraints lists the constraints that each dialect takes as they are.
var constraints = map[Dialect][]string{
	OpenAI:        {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum", "multipleOf", "pattern", "format", "minItems", "maxItems"},
	Anthropic:     {"pattern", "format", "minItems"},
	Gemini:        {"minimum", "maximum", "format", "minItems", "maxItems"},
	GeminiOpenAPI: {"minimum", "maximum", "minLength", "maxLength", "pattern", "format", "minItems", "maxItems"},
}

var strictFormats = []string{"date-time", "time", "date", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"}

// strict reports whether the root must be an object, and every object closed.
func (d Dialect) strict() bool { return d == OpenAI || d == Anthropic }

// takes reports whether d supports a constraint with this value.
func (d Dialect) takes(keyword string, value any) bool {
	switch {
	case !slices.Contains(constraints[d], keyword):
		return false
	case keyword == "format" && d.strict():
		return slices.Contains(strictFormats, as[string](value)) || d == Anthropic && value == "uri"
	case keyword == "minItems" && d == Anthropic:
		return smallCount(value) <= 1
	case keyword == "pattern":
		return d.takesPattern(as[string](value))
	}
	return true
}

// takesPattern refuses lookaround and backreferences, and for Anthropic word
// boundaries too.
func (d Dialect) takesPattern(pattern string) bool {
	if d == Anthropic {
		unescaped := strings.ReplaceAll(pattern, `\\`, "")
		if strings.Contains(unescaped, `\b`) || strings.Contains(unescaped, `\B`) {
			return false
		}
	}
	// Go's engine lacks the same features, so compiling is the test. It also lacks
	// the escape \u, which the providers allow.
	_, err := regexp.Compile(strings.ReplaceAll(pattern, `\u`, `\x`))
	return err == nil
}

// checkOpenAILimits refuses a translation that is too large for strict mode.
func checkOpenAILimits(root *shape) error {
	var properties, levels, characters int
	var measure func(value any, level int)
	measure = func(value any, level int) {
		s := as[*shape](value)
		if s == nil {
			return
		}
		if s.has("properties") {
			level++
			properties += len(s.properties().names)
		}
		levels = max(levels, level)
		for _, choice := range s.choices() {
			characters += utf8.RuneCountInString(as[string](choice))
		}
		for name, sub := range s.properties().all() {
			characters += utf8.RuneCountInString(name)
			measure(sub, level)
		}
		for name, sub := range as[*object](s.get("$defs")).all() {
			characters += len(name)
			measure(sub, 0)
		}
		for _, sub := range as[[]any](s.get("anyOf")) {
			measure(sub, level)
		}
		measure(s.get("items"), level)
	}
	measure(root, 0)
	const tooLarge = "the schema has %d %s, and openai takes at most %d; make it smaller"
	switch {
	case properties > openAIProperties:
		return fmt.Errorf(tooLarge, properties, "properties", openAIProperties)
	case levels > openAILevels:
		return fmt.Errorf(tooLarge, levels, "levels of objects", openAILevels)
	case characters > openAICharacters:
		return fmt.Errorf(tooLarge, characters, "characters of names and values", openAICharacters)
	}
	return nil
}

// recursesThroughRequired reports whether some definition reaches itself without
// passing an optional property, which Gemini refuses.
func recursesThroughRequired(definitions *object) bool {
	open := map[*shape]bool{}
	var cyclic func(any) bool
	cyclic = func(value any) bool {
		s := as[*shape](value)
		if isOpen, seen := open[s]; seen || s == nil {
			return isOpen
		}
		open[s] = true
		next := slices.Concat(as[[]any](s.get("anyOf")), as[[]any](s.get("prefixItems")),
			[]any{s.target, s.get("items"), s.get("additionalProperties")})
		for _, name := range listOf[string](s.get("required")) {
			next = append(next, s.properties().get(name))
		}
		open[s] = slices.ContainsFunc(next, cyclic)
		return open[s]
	}
	return slices.ContainsFunc(definitions.names, func(name string) bool { return cyclic(definitions.get(name)) })
}
