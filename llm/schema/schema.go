// Package schema carries a JSON Schema to model providers, each of which takes
// only a part of the language, and checks their answers against the whole.
//
// An answer that a translation accepts is, once restored, valid under the
// original, unless a warning says what is not enforced. Properties keep their
// order and numbers their spelling. References reach only into the schema
// itself: no file or URL is ever loaded. Formats are not validated.
package schema

import (
	"encoding/json"
	"errors"
	"fmt"
)

// The limits, which keep the work on any input short.
const (
	maxBytes      = 1 << 20   // of a schema
	maxNesting    = 200       // of any JSON
	maxDigits     = 400       // of a number, and the size of its exponent
	maxPointer    = 4096      // bytes in the pointer to a subschema
	maxSubschemas = 10_000    // in all, and applied to one value
	maxSteps      = 100_000   // of a translation
	maxChecks     = 1_000_000 // of a value against a subschema, for one answer
	bytesPerStep  = 64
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
	warnings  []Warning // of reading it, which every translation repeats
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
	return &Schema{root, warnings, v}, nil
}

// JSON returns the schema as standard JSON Schema, in its original order.
func (s *Schema) JSON() json.RawMessage { return encode(s.root) }

// faultAt returns an error about one place in a schema.
func faultAt(pointer, format string, args ...any) error {
	if pointer == "" {
		pointer = "its root"
	}
	return fmt.Errorf("the schema is unusable at %.200s: %s", pointer, fmt.Sprintf(format, args...))
}
