package replay

import (
	"time"

	"irisd/llm"
	"irisd/llm/schema"
	"irisd/llm/trace"
)

// An Answer is what came of one variant, or of the recorded call.
type Answer struct {
	Variant string `json:"variant"`
	// Form is how the schema was sent.
	Form string `json:"form"`
	Text string `json:"text"`
	// Error is empty unless the call failed. Text may hold a part even then.
	Error string `json:"error,omitempty"`
	// Cause is Error as a Go error. It is nil for an answer that was read from a trace.
	Cause error `json:"-"`
	// Valid is nil if there was no schema to check against, or no answer.
	Valid    *bool            `json:"valid"`
	Problems []schema.Problem `json:"problems"`
	// Warnings say what the provider's dialect could not express.
	Warnings []schema.Warning `json:"warnings"`
	Usage    Usage            `json:"usage"`
	Seconds  float64          `json:"seconds"`

	reported llm.Usage
}

// Usage is [llm.Usage] with names for JSON.
type Usage struct {
	Input       int `json:"input"`
	CachedInput int `json:"cached_input"`
	Output      int `json:"output"`
	Reasoning   int `json:"reasoning"`
}

func newAnswer(variant string, reply llm.Reply, took time.Duration) Answer {
	u := reply.Usage
	return Answer{
		Variant: variant, Form: reply.Form, Text: reply.Text,
		Problems: []schema.Problem{}, Warnings: append([]schema.Warning{}, reply.Warnings...),
		Usage:   Usage{Input: u.Input, CachedInput: u.CachedInput, Output: u.Output, Reasoning: u.Reasoning},
		Seconds: took.Round(time.Millisecond).Seconds(), reported: u,
	}
}

// Cost returns the answer's cost in dollars, or nil if its price or its usage is unknown.
func (a *Answer) Cost(price *llm.Price) *float64 {
	if price == nil || a.Usage == (Usage{}) {
		return nil
	}
	return new(price.Cost(a.reported))
}

func (a *Answer) validate(against *schema.Schema) {
	if against != nil {
		a.Problems = append(a.Problems, against.Validate([]byte(a.Text))...)
		a.Valid = new(len(a.Problems) == 0)
	}
}

// Recorded returns the call's own answer, validated against its schema.
func Recorded(call trace.Call) Answer {
	var took time.Duration
	if !call.Start.IsZero() {
		took = max(call.End.Sub(call.Start), 0)
	}
	answer := newAnswer("recorded", llm.Reply{Text: call.Output, Form: call.Form, Usage: call.Usage}, took)
	answer.Error = call.Error
	if call.Output != "" {
		answer.validate(schemaOf(call))
	}
	return answer
}

// schemaOf returns nil if the call has no schema that can be used.
func schemaOf(call trace.Call) *schema.Schema {
	parsed, err := schema.Parse(call.Schema)
	if err != nil {
		return nil
	}
	return parsed
}
