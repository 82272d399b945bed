package httpapi

// This file turns errors into HTTP statuses and JSON replies.

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http"
	"strconv"
	"time"

	"irisd/internal/query/prompts"
	"irisd/store"
)

// statusGone is the customary status for a request whose caller has disconnected.
const statusGone = 499

// A refusal is an error with its HTTP status.
type refusal struct {
	status     int
	message    string
	retryAfter time.Duration
}

func (r *refusal) Error() string { return r.message }

func refuse(status int, format string, args ...any) error {
	return &refusal{status: status, message: fmt.Sprintf(format, args...)}
}

func busy(limit int, what string) error {
	message := fmt.Sprintf("the server is at its limit of %d %s at once; try again shortly", limit, what)
	return &refusal{status: http.StatusTooManyRequests, message: message, retryAfter: time.Second}
}

func tooLarge(limit int64) error {
	return refuse(http.StatusRequestEntityTooLarge, "the body is over the limit of %d MiB; send less", limit>>20)
}

// blame gives an error the status that blames the request for it, unless it is
// the server's own failure. Nil stays nil.
func blame(status int, err error) error {
	if err == nil || isServersFault(err) {
		return err
	}
	return refuse(status, "%v", err)
}

// isServersFault reports whether the database failed or the work was cut short.
func isServersFault(err error) bool {
	_, inDatabase := errors.AsType[*store.Error](err)
	return inDatabase || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

func (s *Server) fail(w http.ResponseWriter, err error) {
	r, ok := errors.AsType[*refusal](err)
	switch {
	case ok:
	case errors.Is(err, context.DeadlineExceeded):
		r = &refusal{status: http.StatusGatewayTimeout, message: "there was no answer in time; try again, or ask for less"}
	case errors.Is(err, context.Canceled):
		r = &refusal{status: statusGone, message: "the request was cancelled"}
	default:
		s.log.Error("request failed", "error", err)
		r = &refusal{status: http.StatusInternalServerError, message: prompts.Reason(err.Error(), "")}
	}
	if r.retryAfter > 0 {
		seconds := int(math.Ceil(r.retryAfter.Seconds()))
		w.Header().Set("Retry-After", strconv.Itoa(seconds))
	}
	s.send(w, r.status, map[string]any{"success": false, "error": r.message})
}
