package llm

import (
	"context"
	"net/http"
	"testing"
	"testing/synctest"
	"time"
)

// fill enters until the throttle makes it wait, on synctest's clock.
func fill(t *testing.T, th *throttle, tokens int) (admissions []*admission) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Second)
	defer cancel()
	for len(admissions) < 16 {
		p, err := th.enter(ctx, tokens)
		if err != nil {
			break
		}
		admissions = append(admissions, p)
	}
	return admissions
}

func TestLimitsPerMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, tc := range []struct{ requests, tokens, want int }{{5, 0, 5}, {0, 350, 3}, {2, 350, 2}, {0, 10, 1}} {
			th := &throttle{maxRequests: tc.requests, maxTokens: tc.tokens}
			first := len(fill(t, th, 100))
			time.Sleep(55 * time.Second)
			early := len(fill(t, th, 100))
			time.Sleep(3500 * time.Millisecond) // the minute ends during the next wait
			if next := len(fill(t, th, 100)); first != tc.want || early != 0 || next != tc.want {
				t.Errorf("%+v: admitted %d, %d and %d", tc, first, early, next)
			}
		}
		th := &throttle{maxTokens: 300}
		for _, p := range fill(t, th, 100) {
			th.leave(p, Usage{Input: 20, Output: 10}, nil)
		}
		if got := len(fill(t, th, 100)); got != 2 {
			t.Errorf("admitted %d in the room that was not used, want 2", got)
		}
	})
}

func TestNarrowsAndRecovers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var th throttle
		for _, p := range fill(t, &th, 0) {
			th.leave(p, Usage{}, &rejection{status: http.StatusTooManyRequests})
		}
		for _, want := range []int{8, 8, 9, 9, 10} {
			admissions := fill(t, &th, 0)
			if len(admissions) != want {
				t.Fatalf("%d in flight, want %d", len(admissions), want)
			}
			for _, p := range admissions {
				th.leave(p, Usage{}, nil)
			}
		}
	})
}
