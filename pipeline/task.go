package pipeline

import (
	"context"

	"irisd/internal/wire"
)

// A task is the dispatcher's side of one goroutine.
type task struct {
	order   int // of its questions in requests; negative for an early one
	work    func(context.Context, *task)
	sequels []*task // start when it ends
	// asked and paid say whether any question was put, and whether any was sent.
	asked, paid bool
	// refresh says that answers from earlier scans will not do.
	refresh bool
	// givenUp says that one of its questions has failed for good.
	givenUp     bool
	truncations int

	asks      chan<- *task
	questions []*wire.Question
	outcomes  []wire.Outcome
	missing   int
	wake      chan struct{}
}

// ask is a task's wire.Asker.
func (t *task) ask(_ context.Context, questions []*wire.Question) []wire.Outcome {
	t.asked, t.questions, t.outcomes, t.missing = true, questions, make([]wire.Outcome, len(questions)), len(questions)
	if t.missing > 0 {
		t.asks <- t
		<-t.wake
	}
	return t.outcomes
}

// then has an early task follow this one. Such a task works ahead of the scan:
// it is no part of its progress, and its failures cannot stop it.
func (t *task) then(order int, work func(context.Context, *task)) {
	t.sequels = append(t.sequels, &task{order: order, work: work})
}

func (t *task) isEarly() bool { return t.order < 0 }
