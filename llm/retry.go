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
	// maxTimeouts is low because each takes long, and may be billed with no usage reported.
	maxTimeouts = 3
	// maxFirstDials limits the attempts to reach a server that has never
	// answered. Its address is more likely wrong than the server restarting.
	maxFirstDials = 3

	firstBackoff = 500 * time.Millisecond
	maxBackoff   = 30 * time.Second
	// maxRetryAfter is the longest wait that a server may ask for.
	maxRetryAfter = 5 * time.Minute
)

// A transientError is a failure that may not happen again, so it is retried.
type transientError struct {
	cause, advice string
	retryAfter    time.Duration // the wait that the server asked for, if any
	unreachable   bool
	timedOut      bool
	free          bool // the request certainly had no effect: no bill, and no job
}

func (t *transientError) Error() string { return t.cause + "; " + t.advice }

// An exhaustedError is a transient failure that happened too often to try again.
type exhaustedError struct {
	last     transientError
	attempts int
}

func (e *exhaustedError) Error() string {
	return fmt.Sprintf("%s, after %d attempts; %s", e.last.cause, e.attempts, e.last.advice)
}

// Timeout lets callers recognise a model's timeout as they would a network's.
func (e *exhaustedError) Timeout() bool { return e.last.timedOut }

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
		failure, retryable := errors.AsType[*transientError](err)
		if !retryable {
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
		if err := c.sleep(ctx, backoff(attempts, failure.retryAfter)); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// withTimeout gives one attempt its time limit.
func (c *Client) withTimeout(ctx context.Context, try func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	err := try(ctx)
	if failure, ok := errors.AsType[*transientError](err); ok && !failure.unreachable && ctx.Err() != nil {
		return &transientError{
			cause:    fmt.Sprintf("the model gave no answer within %s", c.timeout),
			advice:   "allow it more time, or send fewer requests at once",
			timedOut: true,
		}
	}
	return err
}

// giveUp returns the final error, or nil if another attempt is worth making.
func (c *Client) giveUp(last *transientError, attempts, timeouts int) error {
	if last.retryAfter > maxRetryAfter {
		return fmt.Errorf("%w: %s; it asks for a wait of %s, so try again then",
			ErrUnavailable, last.cause, last.retryAfter.Round(time.Second))
	}
	limit := maxAttempts
	if last.unreachable && !c.answered.Load() {
		limit = maxFirstDials
	}
	if attempts < limit && timeouts < maxTimeouts {
		return nil
	}
	err := &exhaustedError{last: *last, attempts: attempts}
	if last.unreachable {
		return fmt.Errorf("%w: %w", ErrUnavailable, err)
	}
	return err
}

// backoff is the wait after a number of failed attempts. Jitter keeps workers
// that failed together from retrying together. The wait is never shorter than
// the one that the server asked for.
func backoff(attempts int, retryAfter time.Duration) time.Duration {
	if retryAfter > 0 {
		return retryAfter + rand.N(retryAfter/4+1)
	}
	ceiling := min(firstBackoff<<(attempts-1), maxBackoff)
	return ceiling/2 + rand.N(ceiling/2)
}

// retryAfterIn reads the wait that a response asks for, or returns 0.
func retryAfterIn(header http.Header, now time.Time) time.Duration {
	if wait := parseDuration(header.Get("Retry-After-Ms"), time.Millisecond); wait > 0 {
		return wait
	}
	after := header.Get("Retry-After")
	if date, err := http.ParseTime(after); err == nil {
		return max(date.Sub(now), 0)
	}
	return parseDuration(after, time.Second)
}

func parseDuration(number string, unit time.Duration) time.Duration {
	const most = 1e9 // this many seconds still fit in a Duration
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
