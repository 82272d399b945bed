// Package replay sends a recorded call again, with its schema, another or none.
//
// It sends only through the client that it is given, so a recording never
// chooses where its prompt goes. Secrets are masked in all that it sends, and
// each request is recorded as one that belongs to no scan.
package replay

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/google/uuid"

	"irisd/internal/dispatch/requestlog"
	"irisd/internal/record"
	"irisd/internal/source/rules"
	"irisd/internal/source/secret"
	"irisd/internal/text/lazy"
	"irisd/irindex"
	"irisd/llm"
	"irisd/llm/schema"
	"irisd/llm/trace"
	"irisd/store"
)

// A Replay says what to send again, and where to.
type Replay struct {
	Call     trace.Call
	Variants []Variant
	// Stored is the prompt that the call was made from. If it is nil, the requests
	// are recorded under Root instead.
	Stored *requestlog.Prompt
	Root   string

	Client *llm.Client
	Model  string // the client's
	// Rules are the user's settings for which files to leave out.
	Rules rules.Settings
	// Secrets are masked besides whatever looks like one.
	Secrets []string
	// Budget may be nil, and so may Sending, which is called once all is checked.
	Budget  *Budget
	Sending func()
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

// A Refusal is the error for a replay that cannot or may not be sent as it is.
type Refusal struct{ error }

// Run sends the variants at once, and returns their answers in their order. An
// answer is validated against its variant's schema or, without one, against the
// call's.
//
// An error means that nothing was sent. A request that fails has an answer that
// says so.
func (r *Replay) Run(ctx context.Context, db *store.DB) ([]Answer, error) {
	if err := r.checkNotExcluded(ctx, db); err != nil {
		return nil, err
	}
	requests, err := r.requests()
	if err != nil {
		return nil, Refusal{err}
	}
	send := func(request llm.Request) (llm.Reply, error) { return r.send(ctx, db, request) }
	if r.Budget != nil {
		send, err = r.Budget.reserve(r.Call, len(requests), send)
		if err != nil {
			return nil, err
		}
	}
	if r.Sending != nil {
		r.Sending()
	}
	answers := make([]Answer, len(requests))
	var running sync.WaitGroup
	for i, request := range requests {
		running.Go(func() {
			start := time.Now()
			reply, err := send(request.Request)
			answers[i] = newAnswer(r.Variants[i].Name, reply, time.Since(start))
			if err != nil {
				answers[i].Error = err.Error()
				answers[i].Cause = err
			} else {
				answers[i].validate(request.validator)
			}
		})
	}
	running.Wait()
	return answers, nil
}

// A variantRequest is what is sent for one variant, and the schema for its answer.
type variantRequest struct {
	llm.Request
	validator *schema.Schema
}

// schemaName matches a name that every provider accepts.
var schemaName = lazy.Regexp(`[A-Za-z][\w-]{0,63}`)

// requests returns a masked request for each variant.
func (r *Replay) requests() ([]variantRequest, error) {
	call := r.Call
	if len(call.Messages) == 0 {
		return nil, errors.New("the call's messages were not recorded, so there is nothing to send; record it again with its inputs")
	}
	plain := llm.Request{System: secret.MaskText(call.System, r.Secrets...), Temperature: call.Temperature, MaxOutput: call.MaxOutput}
	for _, m := range call.Messages {
		plain.Messages = append(plain.Messages, llm.Message{Role: m.Role, Text: secret.MaskText(m.Text, r.Secrets...)})
	}
	name := cmp.Or(schemaName().FindString(secret.Mask(call.SchemaName, r.Secrets...)), "answer")

	var requests []variantRequest
	for _, variant := range r.Variants {
		if variant.Schema == nil {
			requests = append(requests, variantRequest{plain, schemaOf(call)})
			continue
		}
		request := plain
		request.Schema = &llm.Schema{Name: name, JSON: secret.MaskSchema(variant.Schema, r.Secrets...)}
		parsed, err := schema.Parse(request.Schema.JSON)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", variant.Name, err)
		}
		requests = append(requests, variantRequest{request, parsed})
	}
	return requests, nil
}

// send records a request, sends it, and records its outcome.
func (r *Replay) send(ctx context.Context, db *store.DB, request llm.Request) (reply llm.Reply, err error) {
	system := irindex.New().Value("instructions", request.System)
	recorded, err := r.record(db, request, system)
	if err != nil {
		return reply, fmt.Errorf("the request was not sent, since it could not be recorded: %w", err)
	}
	failure := requestlog.Watch(ctx, func(ctx context.Context) (err error) {
		reply, err = r.Client.Complete(ctx, request)
		return err
	})
	var batch store.Batch
	err = requestlog.AddOutcome(&batch, recorded, system, reply, failure)
	if err == nil {
		err = db.Commit(&batch)
	}
	return reply, cmp.Or(failure, err)
}

func (r *Replay) record(db *store.DB, request llm.Request, system *irindex.Prompt) (*record.Request, error) {
	described, err := r.Client.Describe(request, false)
	if err != nil {
		return nil, err
	}
	var batch store.Batch
	recorded := &record.Request{ID: uuid.NewString(), Sent: time.Now().UTC(), Model: r.Model, Server: r.Client.Server()}
	if r.Stored != nil {
		err = requestlog.AddReplay(&batch, recorded, r.Stored, system, described)
	} else {
		err = requestlog.AddTrace(&batch, recorded, r.Root, request.Messages, system, described)
	}
	if err != nil {
		return nil, err
	}
	return recorded, db.Commit(&batch)
}
