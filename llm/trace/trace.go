// Package trace reads and writes model calls as OpenInference spans in OTLP.
//
// [Read] finds each call's output schema, wherever its provider puts it. It
// keeps only text. A call's warnings name the images and tool exchanges that
// were left out or flattened, and what the instrumentor lost. It takes no
// address or credential from a trace. A [Writer] records calls so that Read,
// and tools such as Phoenix, find them again.
package trace

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"irisd/llm"
)

// MaxSize is the most bytes that Read takes, before and after decompression.
const MaxSize = 128 << 20

const (
	maxSpans       = 500_000
	maxAttributes  = 50_000     // of one span
	maxDecoded     = 10_000_000 // protobuf messages, or values in one span's JSON
	maxValues      = 100_000    // in the JSON of one attribute
	maxSchemaBytes = 1 << 20
	maxSchemaDepth = 200 // levels of JSON
)

// The values of Call.Provider that llm can call.
const (
	openAI    = "openai"
	anthropic = "anthropic"
	gemini    = "gemini"
)

// The values of Call.Form.
const (
	formNative  = "native"
	formTool    = "tool"
	formOpenAPI = "openapi"
	formJSON    = "json"
)

// A Call is one request to a model, and its answer.
type Call struct {
	// Provider is "openai", "anthropic" or "gemini", whichever cloud served the
	// model. For any other it is the trace's own word, if there is one.
	Provider, Model string
	// Schema is nil if the call had no output schema. Read gives standard JSON
	// Schema; Write takes the schema as it was sent to the provider.
	Schema     json.RawMessage
	SchemaName string
	// Form is how the answer was constrained, as in [llm.Config]: "native",
	// "tool", "openapi" or "json". It is empty for free text.
	Form string

	System      string
	Messages    []llm.Message
	Temperature *float64
	MaxOutput   int

	// Output is the answer's text, or the arguments of a forced tool.
	Output string
	Usage  llm.Usage
	// Error is empty unless the call failed.
	Error string

	// TraceID and SpanID are hexadecimal. Write makes up those that are missing.
	TraceID, SpanID, Name string
	Start, End            time.Time
	// Warnings say what Read could not recover.
	Warnings []string
}

func (c *Call) warn(format string, args ...any) {
	const most = 20
	if text := fmt.Sprintf(format, args...); len(c.Warnings) < most && !slices.Contains(c.Warnings, text) {
		c.Warnings = append(c.Warnings, text)
	}
}

// Read returns the model calls in one or more OTLP export requests, in the
// order of their spans. The requests may be JSON, JSON Lines or protobuf, and
// may be gzipped. A trace with no model call gives an empty result.
func Read(data []byte) ([]Call, error) {
	spans, err := decodeSpans(data)
	if err != nil {
		return nil, err
	}
	calls := []Call{}
	for _, s := range modelSpans(spans) {
		calls = append(calls, readCall(s))
	}
	return calls, nil
}
