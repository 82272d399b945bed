package httpapi

import (
	"context"
	"errors"
	"net/http"
	"sync"
	"sync/atomic"

	"irisd/internal/query/outbound"
	"irisd/internal/query/prompts"
	"irisd/internal/record"
	"irisd/llm"
	"irisd/pipeline"
)

// An analyst runs each analysis in a goroutine of its own. Requests for the same
// text share one analysis, and it goes on even if they all disconnect.
type analyst struct {
	server  *Server
	scanner *pipeline.Scanner
	// unusable says why there is no scanner.
	unusable error
	// unavailable says that the model could not be reached when it was last asked.
	unavailable atomic.Bool

	ctx     context.Context
	stop    context.CancelFunc
	running sync.WaitGroup

	mu       sync.Mutex
	underWay map[record.Key]*analysis
	draining bool
}

// An analysis is the work on one text. Its outcome is set before done is closed.
type analysis struct {
	done   chan struct{}
	report *pipeline.TextReport
	err    error
}

var errStopping = refuse(http.StatusServiceUnavailable, "the server is stopping; try again when it is back")

func newAnalyst(s *Server, options pipeline.Options) *analyst {
	a := &analyst{server: s, underWay: map[record.Key]*analysis{}}
	a.ctx, a.stop = context.WithCancel(context.Background())
	a.scanner, a.unusable = pipeline.New(options)
	if a.unusable != nil {
		s.log.Warn("/api/iris/analyze cannot answer", "error", a.unusable)
	}
	return a
}

// analyze waits for a text's analysis for as long as ctx lasts. Only the caller
// that started it is told of a cost, so that the replies' figures add up.
func (a *analyst) analyze(ctx context.Context, t *text) (*pipeline.TextReport, error) {
	if a.unusable != nil {
		return nil, refuse(http.StatusServiceUnavailable, "%s", prompts.Reason(a.server.config.Explain(a.unusable), ""))
	}
	work, joined, err := a.startOrJoin(t)
	if err != nil {
		return nil, err
	}
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-work.done:
	}
	if work.err != nil || !joined {
		return work.report, work.err
	}
	r := work.report
	return &pipeline.TextReport{Language: r.Language, Result: r.Result, Skipped: r.Skipped, Cached: r.Result != nil}, nil
}

// startOrJoin returns the analysis of a text, and starts it if it is not under way.
func (a *analyst) startOrJoin(t *text) (work *analysis, joined bool, err error) {
	key := t.key()
	a.mu.Lock()
	defer a.mu.Unlock()
	switch {
	case a.underWay[key] != nil:
		a.server.metrics.analyses.WithLabelValues("shared").Inc()
		return a.underWay[key], true, nil
	case a.draining:
		return nil, false, errStopping
	case len(a.underWay) >= a.server.limits.analyses:
		return nil, false, busy(a.server.limits.analyses, "analyses")
	}
	work = &analysis{done: make(chan struct{})}
	a.underWay[key] = work
	a.running.Go(func() {
		work.report, work.err = a.run(t)
		a.mu.Lock()
		defer a.mu.Unlock()
		delete(a.underWay, key)
		close(work.done)
	})
	return work, false, nil
}

func (a *analyst) run(t *text) (report *pipeline.TextReport, err error) {
	s := a.server
	defer func() {
		if cause := recover(); cause != nil {
			err = s.logPanic(cause)
		}
	}()
	ctx, cancel := context.WithTimeout(a.ctx, s.limits.analysis)
	defer cancel()
	report, err = a.scanner.AnalyzeText(ctx, s.db, t.name, t.source, s.openAccount())
	if down := errors.Is(err, llm.ErrUnavailable); down || report.Requests > 0 {
		a.unavailable.Store(down)
	}
	for _, warning := range report.Warnings {
		s.log.Warn(warning)
	}
	s.metrics.analyses.WithLabelValues(outcomeOf(report, err)).Inc()
	s.metrics.observeSpend("analyze", report.Tokens, report.Cost)
	if report.Result != nil {
		outbound.Result(report.Result)
	}
	return report, a.withStatus(report, err)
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

// withStatus turns a failure into a refusal. Refusals are not logged, which
// matters here because a model's error may quote source.
func (a *analyst) withStatus(report *pipeline.TextReport, err error) error {
	_, refused := errors.AsType[*refusal](err)
	status := http.StatusInternalServerError
	switch {
	case err == nil, refused:
		return err
	case errors.Is(err, context.Canceled):
		return errStopping
	case isServersFault(err):
		return err
	case errors.Is(err, pipeline.ErrOverCap):
		status = http.StatusTooManyRequests
	case isTimeout(err):
		status = http.StatusGatewayTimeout
	case errors.Is(err, llm.ErrUnavailable), report.Requests > 0:
		status = http.StatusServiceUnavailable
	}
	return refuse(status, "%s", prompts.Reason(a.server.config.Explain(err), ""))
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
