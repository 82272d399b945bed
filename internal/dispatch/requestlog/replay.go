package requestlog

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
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

// traceStage is the stage of a replayed call that no scan made, and traceSubject
// finds them all.
const traceStage = "replay"

var TraceSubject = record.KeyOf(traceStage)

// SpanID returns the id for a request's span, by which Traced finds it again.
func SpanID(request string) string { return strings.ReplaceAll(request, "-", "")[:16] }

// IDOfSpan returns the start of the id that SpanID was given, or "" for a span
// that cannot be a request's.
func IDOfSpan(span string) string {
	if len(span) != 16 {
		return ""
	}
	return span[:8] + "-" + span[8:12] + "-" + span[12:]
}

// IsTrace reports whether a request is of a replayed call that no scan made.
func IsTrace(r *record.Request) bool { return r.Stage == traceStage }

// Traced returns the stored prompt that a call is the span of, or nil if there
// is none with the same message.
func Traced(db *store.DB, call trace.Call) (*Prompt, error) {
	id := IDOfSpan(call.SpanID)
	if id == "" {
		return nil, nil
	}
	p, err := Load(db, id)
	if errors.Is(err, store.ErrNotFound) || err == nil && !slices.Equal(p.Call().Messages, call.Messages) {
		return nil, nil
	}
	return p, err
}

// A Replayer sends a call again. Its text then leaves the machine once more, so
// each time is recorded as a request that belongs to no scan.
type Replayer struct {
	DB *store.DB
	// Prompt is the call as it is stored. If it is not, Trace names its file.
	Prompt *Prompt
	Trace  string
	Client *llm.Client
	Model  string // of the client
}

// Complete is like the client's, for a request made from the call.
func (p *Replayer) Complete(ctx context.Context, request llm.Request) (reply llm.Reply, err error) {
	system := irindex.New().Value("instructions", request.System)
	r, err := p.announce(request, system)
	if err != nil {
		return reply, fmt.Errorf("the request was not sent, since it could not be recorded: %w", err)
	}
	failure := Watch(ctx, func(ctx context.Context) (err error) {
		reply, err = p.Client.Complete(ctx, request)
		return err
	})
	var batch store.Batch
	if err = AddOutcome(&batch, r, system, reply, failure); err == nil {
		err = p.DB.Commit(&batch)
	}
	return reply, cmp.Or(failure, err)
}

func (p *Replayer) announce(request llm.Request, system *irindex.Prompt) (*record.Request, error) {
	described, err := p.Client.Describe(request, false)
	if err != nil {
		return nil, err
	}
	var batch store.Batch
	r := &record.Request{ID: uuid.NewString(), Sent: time.Now().UTC(), Model: p.Model, Server: p.Client.Server()}
	if err := frame(&batch, r, system, described); err != nil {
		return nil, err
	}
	if old := p.Prompt; old != nil {
		r.Root, r.SingleFile, r.Stage, r.Files = old.Root, old.SingleFile, old.Stage, slices.Clone(old.Files)
		// The views of an excerpt may differ from those that are stored.
		for i, view := range old.Views {
			if r.Files[i].View, err = putPrompt(&batch, view); err != nil {
				return nil, err
			}
		}
		if described.System == old.IR.Texts()[0] {
			// The stored one knows its templates.
			if r.SystemKey, err = putPrompt(&batch, old.System); err != nil {
				return nil, err
			}
		}
	} else if err := p.putMessages(&batch, r, request.Messages); err != nil {
		return nil, err
	}
	batch.PutRequest(r, subjectsOf(r)...)
	return r, p.DB.Commit(&batch)
}

// putMessages stores each message as a question about the trace's file.
func (p *Replayer) putMessages(batch *store.Batch, r *record.Request, messages []llm.Message) error {
	r.Root, r.SingleFile, r.Stage = p.Trace, true, traceStage
	heading, err := irindex.New().MarshalBinary()
	if err != nil {
		return err
	}
	for _, m := range messages {
		view, err := putPrompt(batch, irindex.New().Value(m.Role, m.Text))
		if err != nil {
			return err
		}
		r.Files = append(r.Files, record.RequestFile{Path: filepath.Base(p.Trace), Heading: heading, View: view})
	}
	return nil
}
