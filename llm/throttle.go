package llm

import (
	"context"
	"errors"
	"sync"
	"time"
)

// The throttle gains a slot after roundsToGrow successes for each slot that it has.
const roundsToGrow = 2

// A throttle keeps attempts within the limits for any one minute. When the server
// is overloaded, it also halves the number in flight, and then slowly raises it.
type throttle struct {
	maxRequests, maxTokens int // zero for no limit

	mu         sync.Mutex
	recent     []*admission // those of the last minute, oldest first; empty if there is no limit
	inFlight   int
	slots      int           // the most that may be in flight; zero for no limit
	successes  int           // since slots last changed
	reductions int           // how often slots has shrunk
	changed    chan struct{} // closed when an attempt leaves
}

// An admission is the throttle's record of one attempt.
type admission struct {
	at         time.Time
	tokens     int
	reductions int // the throttle's count when the attempt started
}

// enter waits until an attempt of up to so many tokens may start.
func (t *throttle) enter(ctx context.Context, tokens int) (*admission, error) {
	for ctx.Err() == nil {
		t.mu.Lock()
		now := time.Now()
		wait := t.wait(now, tokens)
		if wait == 0 && (t.slots == 0 || t.inFlight < t.slots) {
			p := &admission{at: now, tokens: tokens, reductions: t.reductions}
			if t.maxRequests > 0 || t.maxTokens > 0 {
				t.recent = append(t.recent, p)
			}
			t.inFlight++
			t.mu.Unlock()
			return p, nil
		}
		if t.changed == nil {
			t.changed = make(chan struct{})
		}
		changed := t.changed
		t.mu.Unlock()

		var aged <-chan time.Time
		if wait > 0 {
			aged = time.After(wait)
		}
		select {
		case <-aged:
		case <-changed:
		case <-ctx.Done():
		}
	}
	return nil, ctx.Err()
}

// wait returns 0 if the limits allow an attempt now, or else the time until the
// oldest attempt stops counting. An attempt that exceeds the limit on tokens by
// itself is allowed once a minute has passed with no other.
func (t *throttle) wait(now time.Time, tokens int) time.Duration {
	for len(t.recent) > 0 && now.Sub(t.recent[0].at) >= time.Minute {
		t.recent = t.recent[1:]
	}
	for _, p := range t.recent {
		tokens += p.tokens
	}
	tooManyRequests := t.maxRequests > 0 && len(t.recent) >= t.maxRequests
	tooManyTokens := t.maxTokens > 0 && tokens > t.maxTokens
	if len(t.recent) > 0 && (tooManyRequests || tooManyTokens) {
		return time.Minute - now.Sub(t.recent[0].at)
	}
	return 0
}

// leave ends an attempt, and replaces its estimate with what it used.
func (t *throttle) leave(p *admission, used Usage, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if used != (Usage{}) || !mayBeBilled(err) {
		p.tokens = used.Input + used.Output
	}
	r, rejected := errors.AsType[*rejection](err)
	switch {
	case rejected && r.overloaded() && p.reductions == t.reductions:
		// Attempts that started before the last reduction do not cause another.
		t.slots = max(1, t.inFlight/2)
		t.successes = 0
		t.reductions++
	case err == nil && t.slots > 0:
		t.successes++
		if t.successes >= roundsToGrow*t.slots {
			t.slots++
			t.successes = 0
		}
	}
	t.inFlight--
	if t.changed != nil {
		close(t.changed)
		t.changed = nil
	}
}
