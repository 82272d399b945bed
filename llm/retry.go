package llm

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"strconv"
	"time"
)

const (
	maxAttempts = 8
	// maxTimeouts is low because each is long, and may be billed unseen.
	maxTimeouts = 3
	// maxFirstDials is for a server that has never answered, which is more
	// likely mistyped than restarting.
	maxFirstDials = 3

	firstBackoff = 500 * time.Millisecond
	maxBackoff   = 30 * time.Second
	// maxHint is the longest wait that a server may ask for.
	maxHint = 5 * time.Minute
)

// A transient is a failure that another attempt may not meet.
type transient struct {
	cause, advice string
	hint          time.Duration // the wait that the server asked for, if any
	unreachable   bool
	timedOut      bool
	free          bool // the request certainly had no effect: no bill, and no job
}

func (t *transient) Error() string { return t.cause + "; " + t.advice }

// An exhausted is a transient that has been met too often to try again.
type exhausted struct {
	last     transient
	attempts int
}

func (e *exhausted) Error() string {
	return fmt.Sprintf("%s, after %d attempts; %s", e.last.cause, e.attempts, e.last.advice)
}

// Timeout lets callers recognise a model's timeout as they would a network's.
func (e *exhausted) Timeout() bool { return e.last.timedOut }

// retry calls try until it succeeds, fails for good or has failed too often.
// An error from beforeRetry, which may be nil, ends it too.
func (c *Client) retry(ctx context.Context, try, beforeRetry func() error) error {
	timeouts := 0
	for attempts := 1; ctx.Err() == nil; attempts++ {
		err := try()
		if err == nil {
			c.answered.Store(true)
			return nil
		}
		failure, mayPass := errors.AsType[*transient](err)
		if !mayPass {
			return err
		}
		if ctx.Err() != nil {
			break
		}
		if failure.timedOut {
			timeouts++
		}
		if err := c.giveUp(failure, attempts, timeouts); err != nil {
			return err
		}
		if beforeRetry != nil {
			if err := beforeRetry(); err != nil {
				return err
			}
		}
		if err := c.sleep(ctx, backoff(attempts, failure.hint)); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// timed gives one attempt its time limit.
func (c *Client) timed(ctx context.Context, try func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	err := try(ctx)
	if failure, ok := errors.AsType[*transient](err); ok && !failure.unreachable && ctx.Err() != nil {
		return &transient{
			cause:    fmt.Sprintf("the model gave no answer within %s", c.timeout),
			advice:   "allow it more time, or send fewer requests at once",
			timedOut: true,
		}
	}
	return err
}

// giveUp returns the final error, or nil if another attempt is worth making.
func (c *Client) giveUp(last *transient, attempts, timeouts int) error {
	if last.hint > maxHint {
		return fmt.Errorf("%w: %s; it asks for a wait of %s, so try again then",
			ErrUnavailable, last.cause, last.hint.Round(time.Second))
	}
	limit := maxAttempts
	if last.unreachable && !c.answered.Load() {
		limit = maxFirstDials
	}
	if attempts < limit && timeouts < maxTimeouts {
		return nil
	}
	err := &exhausted{last: *last, attempts: attempts}
	if last.unreachable {
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return err
}

// backoff is the wait after a number of failed attempts. Jitter keeps workers
// that failed together from returning together, and never shortens a hint.
func backoff(attempts int, hint time.Duration) time.Duration {
	if hint > 0 {
		return hint + rand.N(hint/4+1)
	}
	ceiling := min(firstBackoff<<(attempts-1), maxBackoff)
	return ceiling/2 + rand.N(ceiling/2)
}

// waitHint reads the wait that a response asks for, or returns 0.
func waitHint(header http.Header, now time.Time) time.Duration {
	if wait := duration(header.Get("Retry-After-Ms"), time.Millisecond); wait > 0 {
		return wait
	}
	after := header.Get("Retry-After")
	if date, err := http.ParseTime(after); err == nil {
		return max(date.Sub(now), 0)
	}
	return duration(after, time.Second)
}

func duration(number string, unit time.Duration) time.Duration {
	const most = 1e9 // of seconds, this still fits a Duration
	if n, err := strconv.ParseFloat(number, 64); err == nil && n > 0 {
		return time.Duration(min(n, most) * float64(unit))
	}
	return 0
}

func sleep(ctx context.Context, wait time.Duration) error {
	select {
	case <-time.After(wait):
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}
