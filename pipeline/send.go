package pipeline

import (
	"context"
	"errors"
	"strings"
	"time"

	"irisd/internal/provenance"
	"irisd/internal/record"
	"irisd/internal/tokens"
	"irisd/internal/wire"
	"irisd/llm"
	"irisd/llm/trace"
)

// A request is one pack on its way to the model and back.
type request struct {
	id            string
	pack          []*query
	reasoningRoom int
	batched       bool
	// worst is the most that one attempt can cost.
	worst, reserved amount

	// sent is what the client is given, and described what it makes of that. For
	// an earlier scan's request they hold what the database knows.
	sent      llm.Request
	described llm.Reply
	started   time.Time
	record    *record.Request

	reply    llm.Reply
	outcomes []wire.Outcome // one for each question, unless err is set
	err      error
	fatal    error // set if the scan cannot go on
}

func (r *request) maxOutput() int { return 2*answerTokens(r.pack) + r.reasoningRoom }

// needsRoom reports whether the model used up its output before it began to
// answer, and may be given more.
func (r *request) needsRoom() bool {
	return errors.Is(r.err, llm.ErrTruncated) && r.reply.Text == "" && r.reasoningRoom < maxReasoningRoom
}

// send makes a request. Unlike the dispatcher's loop, the methods in this file
// run beside each other, and change only their own request.
func (d *dispatcher) send(ctx context.Context, r *request) {
	defer func() { d.replies <- r }()
	if d.options.DryRun {
		rehearse(r)
		return
	}
	defer d.budget.settle(r)
	if r.err = ctx.Err(); r.err != nil {
		return
	}
	if r.fatal = d.announce(r); r.fatal != nil {
		r.err = r.fatal
		return
	}
	r.err = provenance.Watch(ctx, func(ctx context.Context) (err error) {
		r.reply, err = d.client.Complete(ctx, r.sent)
		return err
	})
	d.conclude(r)
}

// compose words a request, and learns how the client will send it.
func (d *dispatcher) compose(r *request) (err error) {
	r.started = time.Now()
	r.sent = llm.Request{
		System:      r.pack[0].Stage.System().String(),
		Messages:    []llm.Message{{Role: "user", Text: wire.Pack(questionsOf(r.pack)).String()}},
		Schema:      d.schema(r),
		MaxOutput:   r.maxOutput(),
		InputTokens: inputTokens(r.pack),
		BeforeRetry: func(soFar llm.Reply) error {
			if !d.budget.reserve(r, d.budget.spent(r, soFar).plus(r.worst)) {
				return errBudget
			}
			return nil
		},
	}
	r.described, err = d.client.Describe(r.sent, r.batched)
	return err
}

func (d *dispatcher) schema(r *request) *llm.Schema {
	first := r.pack[0]
	if d.options.RequestFiles == 1 && len(r.pack) == 1 {
		return &llm.Schema{Name: first.Stage.Name(), JSON: first.TightSchema()}
	}
	return &llm.Schema{Name: first.Stage.Name(), JSON: first.Stage.Schema()}
}

// conclude reads a reply, and commits its answers before anything relies on them.
func (d *dispatcher) conclude(r *request) {
	if r.err == nil && r.reply.Usage == (llm.Usage{}) { // some local servers report none
		r.reply.Usage, r.reply.Lost = llm.Usage{Input: inputTokens(r.pack), Output: tokens.Count(r.reply.Text)}, 0
	}
	d.trace(r)
	if r.err == nil {
		r.outcomes = wire.Unpack(r.reply.Text, r.reply.Problems, questionsOf(r.pack))
	}
	r.fatal = d.commit(r)
}

func (d *dispatcher) trace(r *request) {
	if d.spans == nil {
		return
	}
	provider, model, _ := strings.Cut(d.options.Model.Model, ":")
	call := trace.Call{
		Provider: provider, Model: model, Name: r.pack[0].Stage.Name(), TraceID: strings.ReplaceAll(d.scan.ID, "-", ""),
		SpanID: provenance.SpanID(r.id), System: r.reply.System, Messages: r.sent.Messages, MaxOutput: r.sent.MaxOutput,
		Schema: r.reply.Schema, SchemaName: r.pack[0].Stage.Name(), Form: r.reply.Form,
		Output: r.reply.Raw, Usage: r.reply.Usage, Start: r.started, End: time.Now(),
	}
	if r.err != nil {
		call.Error = r.err.Error()
	}
	d.spans.Write(call)
}
