package requestlog

// This file links stored requests to the calls in traces.

import (
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/llm"
	"irisd/llm/trace"
	"irisd/store"
)

// Call returns the prompt as a call that can be replayed.
func (p *Prompt) Call() trace.Call {
	provider, model, _ := strings.Cut(p.Model, ":")
	schema := p.Schema
	if string(schema) == "null" { // how a request without one is stored
		schema = nil
	}
	return trace.Call{
		Provider: provider, Model: model, Name: p.Stage, Schema: schema, SchemaName: p.Stage, Form: p.Form,
		System: p.instructions(), Messages: []llm.Message{{Role: "user", Text: p.IR.Texts()[1]}},
		Output: p.Answer, Error: p.Error, Start: p.Sent, End: p.Sent,
		Usage: llm.Usage{Input: p.Usage.Input, CachedInput: p.Usage.CachedInput, Output: p.Usage.Output},
	}
}

// instructions returns the system prompt without a schema that a client added.
func (p *Prompt) instructions() string {
	var text strings.Builder
	for _, s := range p.IR.ByChunk(0) {
		if s.Key != SchemaKey {
			text.WriteString(s.Text)
		}
	}
	return text.String()
}

// SpanID returns the id for a request's span, which is the start of its own.
func SpanID(request string) string { return strings.ReplaceAll(request, "-", "")[:16] }

// OfSpan returns the request that a span id was made from, or nil.
func OfSpan(db *store.DB, span string) (*record.Request, error) {
	if len(span) != 16 {
		return nil, nil
	}
	found, err := db.Requests(span[:8] + "-" + span[8:12] + "-" + span[12:])
	if err != nil || len(found) != 1 {
		return nil, err
	}
	return &found[0], nil
}

// Matches reports whether a call has the prompt's message, unedited.
func (p *Prompt) Matches(call trace.Call) bool { return slices.Equal(p.Call().Messages, call.Messages) }

// OfCall returns the stored prompt that a call's span was written for. It returns
// nil if there is none, or if the call's message has been edited.
func OfCall(db *store.DB, call trace.Call) (*Prompt, error) {
	request, err := OfSpan(db, call.SpanID)
	if request == nil {
		return nil, err
	}
	p, err := Load(db, request.ID)
	if err != nil || !p.Matches(call) {
		return nil, err
	}
	return p, nil
}
