package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sort"

	"irisd/internal/record"
	"irisd/internal/wire"
	"irisd/llm/trace"
	"irisd/store"
)

// window returns the number of files that may wait for a model at once. It
// bounds memory, and is enough to fill every request in flight and the next.
func (o *Options) window() int {
	const smallest = 1024
	if o.Batch {
		return batchWindow
	}
	return min(max(smallest, 2*o.Jobs*o.RequestFiles), batchWindow)
}

// errStopped answers the questions that a scan will no longer ask.
var errStopped = errors.New("the scan has stopped")

// A dispatcher runs tasks and answers their questions, from the second cache
// or by packing them into requests.
//
// Each task is a goroutine that blocks while it asks, so an analysis reads as
// straight-line code. A full request leaves as soon as there is a slot. One with
// room to spare waits until no task is computing, since only then are all the
// questions known that could share it. The dispatcher's state belongs to the
// goroutine that calls run.
type dispatcher struct {
	*Scanner
	db          *store.DB
	commits     *committer
	scan        *record.Scan   // receives the requests and tokens
	finished    func(done int) // is told after each task
	resumed     map[record.Key]bool
	refreshed   map[record.Key]bool
	held        map[record.Key]error
	failedEarly map[record.Key]error
	spans       *trace.Writer
	offline     bool // answer from the cache or not at all

	asks    chan *task
	exits   chan *task
	replies chan *request

	alive         int
	computing     map[int]bool          // the tasks that are not waiting, by their order
	open          map[record.Key]*query // every unanswered question
	fresh         []*query              // those not yet looked up
	packer        packer
	overBudget    error // set once a question is dropped for what it might cost
	heldUp        error // set once a question is left to a running job
	inFlight      [wire.Stages]int
	failures      int // files that were given up since the last answer
	reasoningRoom int
	stopped       error
	cancel        context.CancelFunc // ends the requests in flight
}

// A query is a question with all the tasks that wait for its answer.
type query struct {
	*wire.Question
	waiters   []waiter
	tries     int // the times that it was sent alone
	resubmits int // the batches that it led and that lost it
}

func (q *query) order() int { return q.waiters[0].task.order }

type waiter struct {
	task *task
	slot int
}

func newDispatcher(r *run) *dispatcher {
	return &dispatcher{
		Scanner: r.Scanner, db: r.db, commits: &committer{db: r.db}, scan: &r.report.Scan, finished: func(int) {}, offline: r.model == nil,
		resumed: r.resumed, refreshed: r.refreshed, held: r.held, failedEarly: r.failedEarly, spans: r.spans,
		asks: make(chan *task), exits: make(chan *task), replies: make(chan *request),
		computing: map[int]bool{}, open: map[record.Key]*query{}, packer: packer{limit: r.options.RequestTokens, files: r.options.RequestFiles},
	}
}

// run calls work for each number below n. It returns why it stopped before all
// were done, if it did, and never before its goroutines have ended.
func (d *dispatcher) run(ctx context.Context, n int, work func(ctx context.Context, i int, t *task)) error {
	requests, cancel := context.WithCancel(ctx)
	defer cancel()
	d.cancel = cancel
	interrupted := ctx.Done()
	if n > 0 {
		d.finished(0)
	}

	for started, done := 0, 0; ; {
		for ; started < n && d.stopped == nil && d.alive < d.options.window() && len(d.computing) < d.options.workers(); started++ {
			d.start(ctx, &task{order: started, work: func(ctx context.Context, t *task) { work(ctx, t.order, t) }})
		}
		if d.alive == 0 {
			return cmp.Or(d.stopped, d.overBudget, d.heldUp)
		}
		if d.mayPack() {
			d.lookUp()
		}
		if d.mayPack() {
			d.launch(requests, started == n)
		}
		select {
		case t := <-d.asks:
			delete(d.computing, t.order)
			d.enlist(t)
		case t := <-d.exits:
			d.alive--
			delete(d.computing, t.order)
			for _, sequel := range t.sequels {
				d.start(ctx, sequel)
			}
			if !t.isEarly() && d.stopped == nil && d.overBudget == nil {
				done++
				d.finished(done)
			}
		case r := <-d.replies:
			d.receive(r)
		case <-interrupted:
			interrupted = nil
			d.stop(ctx.Err())
		}
	}
}

func (d *dispatcher) start(ctx context.Context, t *task) {
	t.asks, t.wake = d.asks, make(chan struct{}, 1)
	d.alive, d.computing[t.order] = d.alive+1, true
	go func() {
		t.work(ctx, t)
		d.exits <- t
	}()
}

// mayPack reports whether it is time to look questions up and send them. Only
// an idle model is a reason not to wait for the tasks that are computing.
func (d *dispatcher) mayPack() bool {
	live := !d.offline && !d.options.DryRun && !d.options.Batch
	return len(d.computing) == 0 || live && sum(d.inFlight[:]) < d.options.Jobs
}

// enlist adds a task's questions. One that is already open is not asked twice.
func (d *dispatcher) enlist(t *task) {
	for slot, question := range t.questions {
		q := d.open[question.Key]
		if q == nil {
			q = &query{Question: question}
			d.open[question.Key], d.fresh = q, append(d.fresh, q)
		}
		q.waiters = append(q.waiters, waiter{t, slot})
	}
}

// lookUp answers the new questions that the second cache knows, and queues the
// others in the order of their files. Those that come after a file that is still
// computing wait for it, so that packs do not depend on which worker is faster.
func (d *dispatcher) lookUp() {
	slices.SortStableFunc(d.fresh, func(a, b *query) int { return cmp.Compare(a.order(), b.order()) })
	ready := len(d.fresh)
	for order := range d.computing {
		ready = sort.Search(ready, func(i int) bool { return d.fresh[i].order() > order })
	}
	fresh := d.fresh[:ready]
	if d.fresh = d.fresh[ready:]; ready == 0 {
		return
	}
	keys := make([]record.Key, len(fresh))
	for i, q := range fresh {
		keys[i] = q.Key
	}
	answers, err := d.db.Answers(keys)
	if err != nil {
		d.stop(err)
	}
	for i, q := range fresh {
		outdated := !d.refreshed[q.Key] && !d.resumed[q.Key] && slices.ContainsFunc(q.waiters, func(w waiter) bool { return w.task.refresh })
		switch {
		case err == nil && answers[i] != nil && !outdated:
			if d.resumed[q.Key] {
				q.waiters[0].task.paid = true
			}
			d.answer(q, wire.Outcome{Answer: answers[i]})
		case d.rehearsed[q.Key] != nil:
			d.answer(q, wire.Outcome{Answer: d.rehearsed[q.Key]})
		case d.stopped != nil || d.offline:
			d.answer(q, wire.Outcome{Err: errStopped})
		case errors.Is(d.failedEarly[q.Key], wire.ErrTooLarge):
			d.answer(q, wire.Outcome{Err: d.failedEarly[q.Key]})
		case d.failedEarly[q.Key] != nil:
			d.giveUp(q, d.failedEarly[q.Key])
		case d.held[q.Key] != nil:
			d.heldUp = d.held[q.Key]
			d.answer(q, wire.Outcome{Err: errStopped})
		default:
			d.packer.add(q)
		}
	}
}

// answer closes a question, and wakes the tasks that waited only for it.
func (d *dispatcher) answer(q *query, outcome wire.Outcome) {
	delete(d.open, q.Key)
	if q.waiters[0].task.isEarly() && outcome.Err != nil && !errors.Is(outcome.Err, errStopped) {
		d.failedEarly[q.Key] = outcome.Err
	}
	for _, w := range q.waiters {
		w.task.outcomes[w.slot] = outcome
		if w.task.missing--; w.task.missing == 0 {
			d.computing[w.task.order] = true
			w.task.wake <- struct{}{}
		}
	}
}

// stop ends the sending of requests. Tasks under way still get what is cached.
func (d *dispatcher) stop(cause error) {
	if d.stopped == nil {
		d.stopped = cause
	}
	d.cancel()
	for _, q := range d.packer.drain() {
		d.answer(q, wire.Outcome{Err: errStopped})
	}
}
