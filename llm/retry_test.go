package llm

import (
	"context"
	"errors"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"irisd/internal/dev/fakellm"
)

func TestRecovers(t *testing.T) {
	server := script(t,
		fakellm.Response{Fault: fakellm.RateLimited},
		fakellm.Response{Fault: fakellm.CutConnection},
		fakellm.Response{Fault: fakellm.BrokenJSON},
		fakellm.Response{Text: "ok", Input: 5, Output: 1})
	c, waits := client(t, at(server.URL))
	got, err := c.Complete(t.Context(), question)
	if want := (tally{"ok", Usage{Input: 5, Output: 1}, 4, 2}); err != nil || tallyOf(got) != want {
		t.Fatalf("got %+v, %v; want %+v", got, err, want)
	}
	for i, least := range []time.Duration{time.Millisecond, firstBackoff, 2 * firstBackoff} {
		if wait := (*waits)[i]; wait < least || wait > 2*least {
			t.Errorf("wait %d is %s, want %s to %s", i, wait, least, 2*least)
		}
	}
}

func TestUnreachable(t *testing.T) {
	server := canned(t, http.StatusOK, okBody)
	server.Config.SetKeepAlivesEnabled(false)
	fresh, _ := client(t, at(server.URL))
	used, _ := client(t, at(server.URL))
	if _, err := used.Complete(t.Context(), question); err != nil {
		t.Fatal(err)
	}
	server.Close()
	for c, want := range map[*Client]int{fresh: maxFirstDials, used: maxAttempts} {
		reply, err := c.Complete(t.Context(), question)
		wantError(t, err, ErrUnavailable, "cannot reach "+server.URL)
		if reply.Attempts != want {
			t.Errorf("tried %d times, want %d", reply.Attempts, want)
		}
	}
}

func TestCancelledInFlight(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	server := fakellm.New(t, func(fakellm.Call) fakellm.Response {
		cancel()
		return fakellm.Response{Fault: fakellm.Hang}
	})
	c, _ := client(t, at(server.URL))
	if reply, err := c.Complete(ctx, question); !errors.Is(err, context.Canceled) || reply.Attempts != 1 {
		t.Errorf("got %+v, %v", reply, err)
	}
}

func TestTimeout(t *testing.T) {
	cfg := at(script(t, fakellm.Response{Fault: fakellm.Hang}).URL)
	cfg.Timeout = 5 * time.Millisecond
	c, _ := client(t, cfg)
	reply, err := c.Complete(t.Context(), question)
	wantError(t, err, nil, "no answer within 5ms")
	if reply.Attempts != maxTimeouts || errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %+v, %v; a timeout must not pass for the caller's deadline", reply, err)
	}
}

func busy(retryAfter time.Duration) error {
	return &transientError{cause: "busy", advice: "wait", retryAfter: retryAfter}
}

func TestWaitsEndWithTheContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 90*time.Second)
		defer cancel()
		c, tries := &Client{sleep: sleep}, 0
		err := c.retry(ctx, func() error { tries++; return busy(time.Minute) }, nil)
		if !errors.Is(err, context.DeadlineExceeded) || tries != 2 {
			t.Errorf("got %v after %d tries", err, tries)
		}
	})
}

func TestLongRetryAfterEndsTheRun(t *testing.T) {
	err := new(Client).retry(t.Context(), func() error { return busy(time.Hour) }, nil)
	wantError(t, err, ErrUnavailable, "1h0m0s")
}

func TestRetryAfter(t *testing.T) {
	now := time.Date(2026, 1, 2, 3, 4, 5, 0, time.UTC)
	for _, tc := range []struct {
		ms, after string
		want      time.Duration
	}{
		{"", "", 0},
		{"250", "9", 250 * time.Millisecond},
		{"soon", "1.5", 1500 * time.Millisecond},
		{"", now.Add(time.Minute).Format(http.TimeFormat), time.Minute},
		{"", now.Add(-time.Minute).Format(http.TimeFormat), 0},
		{"NaN", "-3", 0},
		{"", "1e30", 1e9 * time.Second},
	} {
		if got := retryAfterIn(http.Header{"Retry-After-Ms": {tc.ms}, "Retry-After": {tc.after}}, now); got != tc.want {
			t.Errorf("%+v: got %s", tc, got)
		}
	}
}
