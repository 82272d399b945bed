// Package replay sends a recorded call again, with its schema, another or none.
//
// It sends only through the client that it is given, so a recording never
// chooses where its prompt goes. Secrets are masked in all that it sends.
package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"sync"
	"time"

	"irisd/internal/source/secret"
	"irisd/llm"
	"irisd/llm/schema"
	"irisd/llm/trace"
)

// A completer answers one request. It is safe for concurrent use.
type completer interface {
	Complete(context.Context, llm.Request) (llm.Reply, error)
}

// A Variant is one way to send a call.
type Variant struct {
	Name string
	// Schema is nil for free text.
	Schema json.RawMessage
}

// Original is the call with its own schema, if it had one.
func Original(call trace.Call) Variant {
	if call.Schema == nil {
		return NoSchema()
	}
	return Variant{"original schema", call.Schema}
}

// NoSchema is the call with nothing but its prompt to shape the answer.
func NoSchema() Variant { return Variant{Name: "no schema"} }

// An Answer is what came of one variant, or of the recorded call.
type Answer struct {
	Variant string `json:"variant"`
	// Form is how the schema was sent.
	Form string `json:"form"`
	Text string `json:"text"`
	// Error is empty unless the call failed. Text may hold a part even then.
	Error string `json:"error,omitempty"`
	// Cause is the error behind Error, if this process made the request.
	Cause error `json:"-"`
	// Valid is nil if there was no schema to check against, or no answer.
	Valid    *bool            `json:"valid"`
	Problems []schema.Problem `json:"problems"`
	// Warnings say what the provider's dialect could not express.
	Warnings []schema.Warning `json:"warnings"`
	Usage    Usage            `json:"usage"`
	Seconds  float64          `json:"seconds"`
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
		Usage: Usage{u.Input, u.CachedInput, u.Output, u.Reasoning}, Seconds: took.Round(time.Millisecond).Seconds(),
	}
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
	if answer.Error = call.Error; call.Output != "" {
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

// Run sends the variants at once, and returns their answers in their order. An
// answer is validated against its variant's schema or, without one, against the
// call's. The known secrets are masked besides those that look like one.
//
// An error means that nothing was sent; a request that fails has an answer that
// says so.
func Run(ctx context.Context, client completer, call trace.Call, variants []Variant, known ...string) ([]Answer, error) {
	if len(call.Messages) == 0 {
		return nil, errors.New("the call's messages were not recorded, so there is nothing to send; record it again with its inputs")
	}
	plain := llm.Request{System: secret.MaskText(call.System, known...), Temperature: call.Temperature, MaxOutput: call.MaxOutput}
	for _, m := range call.Messages {
		plain.Messages = append(plain.Messages, llm.Message{Role: m.Role, Text: secret.MaskText(m.Text, known...)})
	}
	name := cmp.Or(schemaName.FindString(secret.Mask(call.SchemaName, known...)), "answer")

	requests, checks := make([]llm.Request, len(variants)), make([]*schema.Schema, len(variants))
	for i, variant := range variants {
		if requests[i] = plain; variant.Schema == nil {
			checks[i] = schemaOf(call)
			continue
		}
		requests[i].Schema = &llm.Schema{Name: name, JSON: secret.MaskSchema(variant.Schema, known...)}
		var err error
		if checks[i], err = schema.Parse(requests[i].Schema.JSON); err != nil {
			return nil, fmt.Errorf("%s: %w", variant.Name, err)
		}
	}

	answers := make([]Answer, len(variants))
	var running sync.WaitGroup
	for i, variant := range variants {
		running.Go(func() {
			start := time.Now()
			reply, err := client.Complete(ctx, requests[i])
			if answers[i] = newAnswer(variant.Name, reply, time.Since(start)); err != nil {
				answers[i].Error = err.Error()
				answers[i].Cause = err
			} else {
				answers[i].validate(checks[i])
			}
		})
	}
	running.Wait()
	return answers, nil
}

// schemaName matches a name that every provider accepts.
var schemaName = regexp.MustCompile(`[A-Za-z][\w-]{0,63}`)
