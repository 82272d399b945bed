package llm

import (
	"context"
	"errors"
	"sync"
	"time"
)

// roundsToGrow is how many times every slot must succeed to earn one more.
const roundsToGrow = 2

// A throttle admits attempts within the limits for any one minute, and narrows
// the number in flight when the server says that it is crowded.
type throttle struct {
	maxRequests, maxTokens int // zero for no limit

	mu        sync.Mutex
	recent    []*pass // of the last minute, oldest first; kept only under a limit
	inFlight  int
	slots     int // zero until the first 429
	successes int // since slots last changed
	narrowed  int // how often slots has shrunk
	changed   chan struct{}
}

// A pass is one admitted attempt.
type pass struct {
	at       time.Time
	tokens   int
	narrowed int
}

// enter waits until an attempt of up to so many tokens may start.
func (t *throttle) enter(ctx context.Context, tokens int) (*pass, error) {
	for ctx.Err() == nil {
		t.mu.Lock()
		now := time.Now()
		wait := t.wait(now, tokens)
		if wait == 0 && (t.slots == 0 || t.inFlight < t.slots) {
			p := &pass{now, tokens, t.narrowed}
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

// wait returns 0 if the last minute has room, or else how soon it may have. An
// attempt larger than the limit gets a minute to itself.
func (t *throttle) wait(now time.Time, tokens int) time.Duration {
	for len(t.recent) > 0 && now.Sub(t.recent[0].at) >= time.Minute {
		t.recent = t.recent[1:]
	}
	for _, p := range t.recent {
		tokens += p.tokens
	}
	full := t.maxRequests > 0 && len(t.recent) >= t.maxRequests || t.maxTokens > 0 && tokens > t.maxTokens
	if !full || len(t.recent) == 0 {
		return 0
	}
	return time.Minute - now.Sub(t.recent[0].at)
}

// leave ends an attempt, and replaces its estimate with what it used.
func (t *throttle) leave(p *pass, used Usage, err error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if used != (Usage{}) || !mayBeBilled(err) {
		p.tokens = used.Input + used.Output
	}
	r, rejected := errors.AsType[*rejection](err)
	switch {
	case rejected && r.crowded() && p.narrowed == t.narrowed: // one burst narrows once
		t.slots, t.successes = max(1, t.inFlight/2), 0
		t.narrowed++
	case err == nil && t.slots > 0:
		if t.successes++; t.successes >= roundsToGrow*t.slots {
			t.slots, t.successes = t.slots+1, 0
		}
	}
	t.inFlight--
	if t.changed != nil {
		close(t.changed)
		t.changed = nil
	}
}
