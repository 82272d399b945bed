package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/google/uuid"

	"irisd/internal/wire"
	"irisd/llm"
)

const (
	// maxTries is how often a question is sent alone for a usable answer.
	maxTries = 4
	// After giving up on maxFailures files in a row, more would be a waste.
	maxFailures = 32

	// A reply may be twice as long as expected, and have room for reasoning.
	// The room grows when a model uses it up before it has begun to answer.
	firstReasoningRoom = 512
	maxReasoningRoom   = 32 << 10
)

// launch sends packs while there are free slots. last says that no further
// task will start.
func (d *dispatcher) launch(ctx context.Context, last bool) {
	slots := d.options.Jobs
	complete := func(stage wire.Stage) bool {
		return len(d.computing) == 0 && (sum(d.inFlight[:]) == 0 || last && sum(d.inFlight[:stage]) == 0)
	}
	var round []*request
	if d.options.Batch {
		if sum(d.inFlight[:]) > 0 {
			return
		}
		slots, complete = math.MaxInt, func(wire.Stage) bool { return true }
	}
	for sum(d.inFlight[:]) < slots {
		pack := d.packer.next(complete, last && d.options.MaxTokens == nil && d.options.MaxCost == nil)
		if pack == nil {
			break
		}
		r := &request{id: uuid.NewString(), pack: pack, batched: d.options.Batch, reasoningRoom: max(firstReasoningRoom, d.reasoningRoom)}
		if r.worst = d.budget.worst(r); !d.options.DryRun && !d.budget.reserve(r, r.worst) {
			if sum(d.inFlight[:]) > 0 {
				d.packer.retry(pack) // each reply frees what its request did not use
				break
			}
			d.economise(r)
			continue
		}
		d.inFlight[pack[0].Stage]++
		d.preview(r)
		if r.batched && !d.options.DryRun {
			round = append(round, r)
		} else {
			go d.send(ctx, r)
		}
	}
	if len(round) > 0 {
		go d.sendBatch(ctx, round)
	}
}

// economise deals with a request that the rest of the budget does not cover.
// Smaller ones may still fit, and cached answers are free.
func (d *dispatcher) economise(r *request) {
	switch q := r.pack[0]; {
	case len(r.pack) > 1:
		d.packer.retryHalves(r.pack)
	case r.worst.within(d.budget.limit):
		d.overBudget = errBudget
		d.answer(q, wire.Outcome{Err: errStopped})
	case d.budget.coversAPart(r):
		// No scan with these caps could ever afford it whole.
		d.answer(q, wire.Outcome{Err: wire.ErrTooLarge})
	default:
		d.overBudget = cmp.Or(d.overBudget, errSmallBudget)
		d.answer(q, wire.Outcome{Err: errStopped})
	}
}

func sum(counts []int) int {
	total := 0
	for _, n := range counts {
		total += n
	}
	return total
}

// account adds a request to the scan's figures.
func (d *dispatcher) account(r *request) {
	d.scan.Requests += r.reply.Attempts
	d.scan.Tokens.Input += r.reply.Usage.Input
	d.scan.Tokens.CachedInput += r.reply.Usage.CachedInput
	d.scan.Tokens.Output += r.reply.Usage.Output
	if d.price != nil {
		*d.scan.Cost += d.budget.priceOf(r).Cost(r.reply.Usage)
	}
}

// receive settles or requeues the questions of a request that has ended.
func (d *dispatcher) receive(r *request) {
	d.inFlight[r.pack[0].Stage]--
	d.account(r)

	var unanswered []*query
	cause := r.err
	for i, q := range r.pack {
		if r.err == nil && r.outcomes[i].Err == nil {
			if q.waiters[0].task.paid = true; d.options.DryRun {
				d.rehearsed[q.Key] = r.outcomes[i].Answer
			}
			if len(d.options.Refresh) > 0 {
				d.refreshed[q.Key] = true
			}
			d.answer(q, r.outcomes[i])
			continue
		}
		if unanswered = append(unanswered, q); r.err == nil {
			cause = r.outcomes[i].Err
		}
	}
	if len(unanswered) < len(r.pack) {
		d.failures = 0
	}
	switch {
	case r.fatal != nil:
		d.stop(r.fatal)
	case errors.Is(cause, llm.ErrUnavailable), errors.Is(cause, context.Canceled), errors.Is(cause, context.DeadlineExceeded):
		d.stop(cause)
	}
	if len(unanswered) > 0 {
		d.salvage(r, unanswered, cause)
	}
}

// salvage decides what becomes of the questions that a request left open.
func (d *dispatcher) salvage(r *request, open []*query, cause error) {
	tooLarge := errors.Is(cause, llm.ErrOverflow) || errors.Is(cause, llm.ErrTruncated)
	if errors.Is(cause, llm.ErrOverflow) && len(open) > 1 {
		d.packer.limit = max(minRequestTokens, min(d.packer.limit, inputTokens(open)*2/3))
	}
	switch {
	case d.stopped != nil:
		for _, q := range open {
			d.answer(q, wire.Outcome{Err: errStopped})
		}
	case errors.Is(cause, errBudget):
		d.packer.retry(open)
	case errors.Is(cause, llm.ErrResubmit) && open[0].resubmits < maxResubmits:
		open[0].resubmits++
		d.packer.retry(open)
	case r.needsRoom():
		d.reasoningRoom = max(d.reasoningRoom, 4*r.reasoningRoom)
		d.packer.retry(open)
	case len(open) < len(r.pack):
		for pack := range slices.Chunk(open, 1) {
			d.packer.retry(pack)
		}
	case len(open) > 1:
		d.packer.retryHalves(open) // whatever went wrong, one file may be the cause
	case tooLarge && open[0].mayDivide(cause):
		d.answer(open[0], wire.Outcome{Err: fmt.Errorf("%w: %w", wire.ErrTooLarge, cause)})
	case !errors.Is(cause, wire.ErrUnusable):
		d.giveUp(open[0], cause)
	case open[0].tries+1 < maxTries:
		open[0].tries++
		d.packer.retry(open)
	default:
		d.giveUp(open[0], fmt.Errorf("%w; scan again, or choose a stronger model", cause))
	}
}

// mayDivide reports whether a question's halves are worth asking. They are not
// if it is small already, or if the model keeps running on about this file.
func (q *query) mayDivide(cause error) bool {
	const smallest, maxTruncations = minRequestTokens / 2, 4
	t := q.waiters[0].task
	if errors.Is(cause, llm.ErrTruncated) {
		t.truncations++
	}
	return q.Tokens > smallest && t.truncations <= maxTruncations
}

// giveUp fails a question. A file counts once towards the run of failures,
// however many its parts, so that a bad one cannot end the scan.
func (d *dispatcher) giveUp(q *query, cause error) {
	if t := q.waiters[0].task; !t.givenUp && !t.isEarly() {
		t.givenUp, d.failures = true, d.failures+1
	}
	d.answer(q, wire.Outcome{Err: cause})
	if d.failures >= maxFailures {
		what := "files"
		if q.Stage == wire.Summary {
			what = "summaries"
		}
		d.stop(fmt.Errorf("%d %s in a row failed, the last because %w", d.failures, what, cause))
	}
}
