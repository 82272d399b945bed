package httpapi

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"

	"irisd/internal/query/prompts"
	"irisd/internal/record"
	"irisd/llm"
	"irisd/pipeline"
)

// An analyst runs analyses apart from the requests that want them, so that
// identical ones share the work, and one that leaves does not end it.
type analyst struct {
	server  *Server
	scanner *pipeline.Scanner
	// unusable says why there is no scanner, and unavailable that the model
	// could not be reached when it was last tried.
	unusable    error
	unavailable atomic.Bool

	life    context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu       sync.Mutex
	flights  map[record.Key]*flight
	draining bool
}

// A flight is an analysis under way. Its outcome is set before done is closed.
type flight struct {
	done   chan struct{}
	report *pipeline.TextReport
	err    error
}

var errStopping = refuse(http.StatusServiceUnavailable, "the server is stopping; try again when it is back")

func newAnalyst(s *Server, options pipeline.Options) *analyst {
	a := &analyst{server: s, flights: map[record.Key]*flight{}}
	a.life, a.stop = context.WithCancel(context.Background())
	if a.scanner, a.unusable = pipeline.New(options); a.unusable != nil {
		s.log.Warn("/api/iris/analyze cannot answer", "error", a.unusable)
	}
	return a
}

// analyze waits for a text's analysis for as long as ctx lasts. Only the caller
// that started it is told of a cost, so that the replies' figures add up.
func (a *analyst) analyze(ctx context.Context, t *text) (*pipeline.TextReport, error) {
	if a.unusable != nil {
		return nil, refuse(http.StatusServiceUnavailable, "%s", prompts.Reason(a.unusable.Error(), ""))
	}
	f, joined, err := a.board(t)
	if err != nil {
		return nil, err
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-f.done:
	}
	if f.err != nil || !joined {
		return f.report, f.err
	}
	r := f.report
	return &pipeline.TextReport{Language: r.Language, Result: r.Result, Skipped: r.Skipped, Cached: r.Result != nil}, nil
}

// board returns the flight of a text, which it starts if there is none to join.
func (a *analyst) board(t *text) (f *flight, joined bool, err error) {
	key := t.key()
	a.mu.Lock()
	defer a.mu.Unlock()
	switch f = a.flights[key]; {
	case f != nil:
		a.server.metrics.add(analysesTotal, 1, "shared")
		return f, true, nil
	case a.draining:
		return nil, false, errStopping
	case len(a.flights) >= a.server.limits.analyses:
		return nil, false, busy(a.server.limits.analyses, "analyses")
	}
	f = &flight{done: make(chan struct{})}
	a.flights[key] = f
	a.running.Go(func() {
		f.report, f.err = a.run(t)
		a.mu.Lock()
		defer a.mu.Unlock()
		delete(a.flights, key)
		close(f.done)
	})
	return f, false, nil
}

func (a *analyst) run(t *text) (report *pipeline.TextReport, err error) {
	s := a.server
	defer func() {
		if cause := recover(); cause != nil {
			err = s.survive(cause)
		}
	}()
	ctx, cancel := context.WithTimeout(a.life, s.limits.analysis)
	defer cancel()
	report, err = a.scanner.AnalyzeText(ctx, s.db, t.name, t.source, s.openAccount())
	if down := errors.Is(err, llm.ErrUnavailable); down || report.Requests > 0 {
		a.unavailable.Store(down)
	}
	for _, warning := range report.Warnings {
		s.log.Warn(warning)
	}
	s.metrics.add(analysesTotal, 1, outcomeOf(report, err))
	s.metrics.observeSpend("analyze", report.Tokens, report.Cost)
	if report.Result != nil {
		prompts.MaskResult(report.Result)
	}
	return report, explainAnalysis(report, err)
}

func outcomeOf(report *pipeline.TextReport, err error) string {
	switch {
	case err != nil:
		return "failed"
	case report.Result == nil:
		return "skipped"
	case report.Cached:
		return "cached"
	default:
		return "analysed"
	}
}

// explainAnalysis gives a failure its status. That also keeps a model's words,
// which may quote source, out of the log.
func explainAnalysis(report *pipeline.TextReport, err error) error {
	switch _, refused := errors.AsType[*refusal](err); {
	case err == nil, refused:
		return err
	case errors.Is(err, context.Canceled):
		return errStopping
	}
	status := http.StatusInternalServerError
	switch {
	case errors.Is(err, pipeline.ErrOverCap):
		status = http.StatusTooManyRequests
	case isTimeout(err):
		status = http.StatusGatewayTimeout
	case errors.Is(err, llm.ErrUnavailable), report.Requests > 0:
		status = http.StatusServiceUnavailable
	}
	err = blame(status, err)
	if r, ok := errors.AsType[*refusal](err); ok {
		r.message = prompts.Reason(r.message, "")
	}
	return err
}

func isTimeout(err error) bool {
	var cause interface{ Timeout() bool }
	return errors.As(err, &cause) && cause.Timeout()
}

// drain waits for the analyses under way, and stops them when grace ends.
func (a *analyst) drain(grace context.Context) {
	a.mu.Lock()
	a.draining = true
	a.mu.Unlock()
	defer context.AfterFunc(grace, a.stop)()
	a.running.Wait()
}
