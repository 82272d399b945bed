package httpapi

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"irisd/internal/query/prompts"
)

// statusGone is by custom that of a request whose caller has left.
const statusGone = 499

// An exchange notes what became of a request.
type exchange struct {
	http.ResponseWriter
	status int
}

func (e *exchange) WriteHeader(status int) {
	e.status = cmp.Or(e.status, status)
	e.ResponseWriter.WriteHeader(status)
}

func (e *exchange) Write(data []byte) (int, error) {
	e.status = cmp.Or(e.status, http.StatusOK)
	return e.ResponseWriter.Write(data)
}

// ServeHTTP guards, limits, answers, counts and logs one request.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	started, e := time.Now(), &exchange{ResponseWriter: w}
	_, route := s.mux.Handler(r)
	defer func() {
		if cause := recover(); cause != nil {
			if err := s.survive(cause); e.status == 0 {
				s.fail(e, err)
			}
		}
		s.observe(r.Context(), route, cmp.Or(e.status, http.StatusOK), time.Since(started))
	}()
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("X-Frame-Options", "DENY")
	w.Header().Set("Referrer-Policy", "same-origin")
	if err := s.admit(e, r, route); err != nil {
		s.fail(e, err)
	}
}

// admit hands a request to its route, or returns why not.
func (s *Server) admit(w http.ResponseWriter, r *http.Request, route string) error {
	if err := s.guard.checkHost(r); err != nil {
		return err
	}
	if err := s.guard.checkOrigin(w, r); err != nil {
		return err
	}
	switch {
	case isPreflight(r):
		allowPreflight(w)
		return nil
	case isHealth(route):
		s.mux.ServeHTTP(w, r)
		return nil
	}
	if err := s.guard.checkKey(w, r); err != nil {
		return err
	}
	if route == "" {
		return s.noRoute(w, r)
	}
	if r.ContentLength > s.limits.body {
		return tooLarge(s.limits.body)
	}
	select {
	case s.requests <- struct{}{}:
		defer func() { <-s.requests }()
	default:
		return busy(s.limits.requests, "requests")
	}
	ctx, cancel := context.WithTimeout(r.Context(), s.limits.reply)
	defer cancel()
	r = r.WithContext(ctx)
	r.Body = http.MaxBytesReader(w, r.Body, s.limits.body)
	s.mux.ServeHTTP(w, r)
	return nil
}

// noRoute says in JSON what the mux would in plain text.
func (s *Server) noRoute(w http.ResponseWriter, r *http.Request) error {
	var methods []string
	for _, method := range []string{http.MethodGet, http.MethodPost, http.MethodPut, http.MethodDelete} {
		if _, route := s.mux.Handler(&http.Request{Method: method, Host: r.Host, URL: r.URL}); route != "" {
			methods = append(methods, method)
		}
	}
	if methods == nil {
		return refuse(http.StatusNotFound, "there is no such route; /api/v1/openapi.json lists them")
	}
	w.Header().Set("Allow", strings.Join(methods, ", "))
	return refuse(http.StatusMethodNotAllowed, "this route does not take that method; use %s", strings.Join(methods, " or "))
}

// observe records a request by its route alone: a URL may hold code or a key.
func (s *Server) observe(ctx context.Context, route string, status int, took time.Duration) {
	level := slog.LevelInfo
	if status == http.StatusOK && (isHealth(route) || route == metricsRoute) {
		level = slog.LevelDebug
	}
	route = cmp.Or(route, "none")
	s.metrics.observeRequest(route, status, took)
	s.log.Log(ctx, level, "request", "route", route, "status", status, "ms", took.Milliseconds())
}

// survive logs a panic, but not a value that might quote source.
func (s *Server) survive(cause any) error {
	what := fmt.Sprintf("%T", cause)
	if err, ok := cause.(runtime.Error); ok {
		what = err.Error()
	}
	s.metrics.add(panicsTotal, 1)
	s.log.Error("panic", "cause", what, "stack", string(debug.Stack()))
	return refuse(http.StatusInternalServerError, "irisd has a bug that this request brings out; please report it, with the server's log")
}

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
	return &refusal{http.StatusTooManyRequests, message, time.Second}
}

func tooLarge(limit int64) error {
	return refuse(http.StatusRequestEntityTooLarge, "the body is over the limit of %d MiB; send less", limit>>20)
}

// blame gives an error a status, unless time ran out or the database failed,
// neither of which is the fault of whoever the status points to.
func blame(status int, err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	for cause := err; cause != nil; cause = errors.Unwrap(cause) {
		if strings.HasPrefix(cause.Error(), "database ") {
			return err
		}
	}
	return refuse(status, "%v", err)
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
		w.Header().Set("Retry-After", fmt.Sprint(int64((r.retryAfter+time.Second-1)/time.Second)))
	}
	s.send(w, r.status, map[string]any{"success": false, "error": r.message})
}

func (s *Server) send(w http.ResponseWriter, status int, value any) {
	body, err := json.Marshal(value)
	if err != nil {
		s.fail(w, err)
		return
	}
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(append(body, '\n')) // the caller may have left
}

// answer makes a handler of a function that returns a value to send as JSON.
func (s *Server) answer(reply func(*http.Request) (any, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if value, err := reply(r); err != nil {
			s.fail(w, err)
		} else {
			s.send(w, http.StatusOK, value)
		}
	}
}

func readBody(r *http.Request) ([]byte, error) {
	body, err := io.ReadAll(r.Body)
	if over, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, tooLarge(over.Limit)
	} else if err != nil {
		return nil, refuse(http.StatusBadRequest, "the body did not arrive whole (%v); send it again", err)
	}
	return body, nil
}
