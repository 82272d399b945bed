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
	rejected      bool // the server said so, and bills nothing
}

func (t *transient) Error() string { return t.cause + "; " + t.advice }

// Complete sends the request, and sends it again after a rate limit, a server
// error, a timeout or a broken connection. If ctx ends first, the error is
// ctx's own.
func (c *Client) Complete(ctx context.Context, req Request) (Reply, error) {
	var reply Reply
	if err := req.check(); err != nil {
		return reply, err
	}
	timeouts := 0
	for ctx.Err() == nil {
		text, used, err := c.attempt(ctx, req)
		reply.Text = text
		reply.Usage.add(used)
		reply.Attempts++
		if used == (Usage{}) && mayBeBilled(err) {
			reply.Lost++
		}
		if err == nil {
			c.answered.Store(true)
			return reply, nil
		}
		failure, mayPass := errors.AsType[*transient](err)
		if !mayPass {
			return reply, err
		}
		if ctx.Err() != nil {
			break
		}
		if failure.timedOut {
			timeouts++
		}
		if err := c.giveUp(failure, reply.Attempts, timeouts); err != nil {
			return reply, err
		}
		if req.BeforeRetry != nil {
			if err := req.BeforeRetry(reply); err != nil {
				return reply, err
			}
		}
		if err := c.sleep(ctx, backoff(reply.Attempts, failure.hint)); err != nil {
			return reply, err
		}
	}
	return reply, ctx.Err()
}

// mayBeBilled reports whether the model may have worked on an attempt.
func mayBeBilled(err error) bool {
	if failure, ok := errors.AsType[*transient](err); ok {
		return !failure.unreachable && !failure.rejected
	}
	return err == nil || errors.Is(err, ErrTruncated) || errors.Is(err, ErrRefused)
}

func (c *Client) attempt(ctx context.Context, req Request) (string, Usage, error) {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	text, used, err := c.provider.send(ctx, req)
	if failure, ok := errors.AsType[*transient](err); ok && !failure.unreachable && ctx.Err() != nil {
		err = &transient{
			cause:    fmt.Sprintf("the model gave no answer within %s", c.timeout),
			advice:   "allow it more time, or send fewer requests at once",
			timedOut: true,
		}
	}
	return text, used, err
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
	err := fmt.Errorf("%s, after %d attempts; %s", last.cause, attempts, last.advice)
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
