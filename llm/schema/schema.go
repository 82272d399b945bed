// Package schema translates a JSON Schema for model providers, each of which
// supports only a part of the language, and checks their answers against the original.
//
// An answer that a translation accepts is, once restored, valid under the
// original, unless a warning says what is not enforced. Properties keep their
// order and numbers their spelling. References reach only into the schema
// itself: no file or URL is ever loaded. Formats are not validated.
//
// [Parse] reads a document into nodes. [Schema.Translate] merges the nodes that
// apply to each value into a conjunction, and writes that as a shape.
package schema

import (
	"encoding/json"
	"errors"
	"fmt"
)

// These limits keep the work on any input short.
const (
	maxBytes      = 1 << 20   // the size of a schema
	maxNesting    = 200       // the depth of any JSON
	maxDigits     = 400       // a number's digits, and its exponent
	maxPointer    = 4096      // the bytes in the pointer to a subschema
	maxSubschemas = 10_000    // subschemas in all, and those that apply to one value
	maxSteps      = 100_000   // the steps of a translation
	maxChecks     = 1_000_000 // the checks of a value against a subschema, for one answer
	bytesPerStep  = 64        // the bytes of a schema that count as one step
)

// A Warning tells of something that a translation dropped or changed.
type Warning struct {
	// Pointer is a JSON pointer into the text that was given to Parse.
	Pointer string `json:"pointer"`
	Message string `json:"message"`
}

// A Problem is one way in which an answer fails a schema.
type Problem struct {
	// Pointer is a JSON pointer into the answer.
	Pointer string `json:"pointer"`
	// Keyword is the one that failed, or "" if the answer could not be checked.
	Keyword string `json:"keyword"`
	Message string `json:"message"`
}

// A Schema is immutable, and safe for concurrent use.
type Schema struct {
	root      *node
	warnings  []Warning // those from parsing, which every translation repeats
	validator *validator
}

// Parse reads a JSON Schema of any draft, or Gemini's OpenAPI form in camel or
// snake case. The schema may be wrapped as in a request to a provider: in a
// response format, a tool or a generation config.
func Parse(raw []byte) (*Schema, error) {
	if len(raw) > maxBytes {
		return nil, errors.New("the schema is larger than 1 MiB; make it smaller")
	}
	document, err := parseJSON(raw)
	if err != nil {
		return nil, fmt.Errorf("the schema is not usable JSON: %w", err)
	}
	document, at, err := unwrap(document, "")
	if err != nil {
		return nil, err
	}
	root, warnings, err := read(document, at)
	if err != nil {
		return nil, err
	}
	v, err := newValidator(root)
	if err != nil {
		return nil, err
	}
	return &Schema{root: root, warnings: warnings, validator: v}, nil
}

// JSON returns the schema as standard JSON Schema, in its original order.
func (s *Schema) JSON() json.RawMessage { return encode(s.root) }

// errorAt returns an error about one place in a schema.
func errorAt(pointer, format string, args ...any) error {
	if pointer == "" {
		pointer = "its root"
	}
	return fmt.Errorf("the schema is unusable at %.200s: %s", pointer, fmt.Sprintf(format, args...))
}
