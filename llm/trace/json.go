package trace

// This file has helpers for the JSON that attributes hold.

import (
	"encoding/json"
	"strings"

	"github.com/tidwall/gjson"
)

// parse reads JSON. The result does not exist if the text is not JSON, or has
// too many values to look through.
func parse(text string) gjson.Result {
	if measure(text).values > maxValues || !json.Valid([]byte(text)) {
		return gjson.Result{}
	}
	return gjson.Parse(text)
}

// field returns the value at the first of the paths that has one.
func field(value gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if found := value.Get(path); found.Type != gjson.Null {
			return found
		}
	}
	return gjson.Result{}
}

// An extent is how deeply JSON nests, and about how many values it has.
type extent struct{ depth, values int }

func measure(text string) (e extent) {
	depth := 0
	quoted := false
	for i := 0; i < len(text); i++ {
		switch b := text[i]; {
		case b == '\\':
			i++
		case b == '"':
			quoted = !quoted
		case quoted:
		case b == ',':
			e.values++
		case b == '{' || b == '[':
			depth++
			e.depth = max(e.depth, depth)
			e.values++
		case b == '}' || b == ']':
			depth--
		}
	}
	return e
}

// An object is a JSON object to be written.
type object = map[string]any

// marshal writes a value that JSON can hold, without escaping HTML.
func marshal(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value)
	return strings.TrimSpace(text.String())
}
