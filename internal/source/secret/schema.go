package secret

import (
	"strings"

	"github.com/tidwall/gjson"
)

var (
	// annotations are the keywords of JSON Schema whose values constrain nothing.
	annotations = setOf("description title default examples example $comment")
	// schemaMaps are the keywords whose keys are the author's names, and not keywords.
	schemaMaps = setOf("properties patternproperties $defs definitions dependentschemas")
)

// MaskSchema masks a JSON schema for its way off the machine. Its annotations are
// masked as by MaskText. Names, patterns and enums decide which answers are valid,
// so they are masked only as by Mask. All else keeps its place and its spacing.
func MaskSchema(schema []byte, known ...string) []byte {
	text := Mask(string(schema), known...)
	if !gjson.Valid(text) {
		return []byte(text)
	}
	var out strings.Builder
	done := 0
	var visit func(node gjson.Result, keysAreNames bool)
	visit = func(node gjson.Result, keysAreNames bool) {
		node.ForEach(func(key, value gjson.Result) bool {
			switch {
			case !keysAreNames && annotations.has(key.Str):
				// MaskText keeps JSON valid only if it is an array or an object.
				masked := MaskText("[" + value.Raw + "]")
				out.WriteString(text[done:value.Index])
				out.WriteString(masked[1 : len(masked)-1])
				done = value.Index + len(value.Raw)
			case value.Type == gjson.JSON && (keysAreNames || !oneOf(key.Str, "enum", "const")):
				visit(value, !keysAreNames && schemaMaps.has(key.Str))
			}
			return true
		})
	}
	visit(gjson.Parse(text), false)
	return []byte(out.String() + text[done:])
}
