package provenance

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"

	"irisd/internal/record"
	"irisd/irindex"
	"irisd/llm"
	"irisd/llm/trace"
	"irisd/store"
)

// Call returns the prompt as a call that can be replayed.
func (p *Prompt) Call() trace.Call {
	provider, model, _ := strings.Cut(p.Model, ":")
	return trace.Call{
		Provider: provider, Model: model, Name: p.Stage, Schema: p.Schema, SchemaName: p.Stage, Form: p.Form,
		System: p.instructions(), Messages: []llm.Message{{Role: "user", Text: p.IR.Texts()[1]}},
		Output: p.Answer, Error: p.Error, Start: p.Sent, End: p.Sent,
		Usage: llm.Usage{Input: p.Usage.Input, CachedInput: p.Usage.CachedInput, Output: p.Usage.Output},
	}
}

// instructions returns the system prompt without a schema that a client added.
func (p *Prompt) instructions() string {
	var text strings.Builder
	for _, s := range p.IR.ByChunk(0) {
		if s.Key != schemaKey {
			text.WriteString(s.Text)
		}
	}
	return text.String()
}

// A Replayer sends a stored prompt again. Its lines then leave the machine once
// more, so each time is recorded as a request that belongs to no scan.
type Replayer struct {
	DB     *store.DB
	Prompt *Prompt
	Client *llm.Client
	Config llm.Config // of the client
}

// Complete is like the client's, for a request made from the prompt's Call.
func (p *Replayer) Complete(ctx context.Context, request llm.Request) (llm.Reply, error) {
	old, system := p.Prompt, irindex.New().Value("instructions", request.System)
	r := &record.Request{
		ID: uuid.NewString(), Root: old.Root, SingleFile: old.SingleFile, Sent: time.Now().UTC(),
		Model: p.Config.Model, Server: Server(p.Config.BaseURL), Stage: old.Stage, SystemKey: old.SystemKey, Files: old.Files,
	}
	var before, after store.Batch
	var err error
	if r.SchemaKey = before.PutBlob([]byte("null")); request.Schema != nil {
		r.SchemaKey = before.PutBlob(request.Schema.JSON)
	}
	if request.System != old.IR.Texts()[0] {
		r.SystemKey, err = putPrompt(&before, system)
	}
	if before.PutRequest(r, subjectsOf(r)...); err == nil {
		err = p.DB.Commit(&before)
	}
	if err != nil {
		return llm.Reply{}, fmt.Errorf("the request was not sent, since it could not be recorded: %w", err)
	}
	reply, failure := p.Client.Complete(ctx, request)
	if err = Conclude(&after, r, system, reply, failure); err == nil {
		err = p.DB.Commit(&after)
	}
	return reply, cmp.Or(failure, err)
}
