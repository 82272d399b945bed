package pipeline

import (
	"cmp"
	"context"
	"errors"

	"irisd/internal/record"
	"irisd/internal/walk"
	"irisd/store"
)

// textRoot stands for a scan's root in the records of requests about a text.
const textRoot = "text://analyze"

// ErrOverCap is the error for a text that MaxTokens or MaxCost does not cover.
var ErrOverCap = errors.New("the cap on tokens or cost does not cover this file; raise it")

// An Account holds spending under a limit that outlasts a scanner.
type Account interface {
	// Reserve is told the most that an attempt could cost, before it is sent.
	// An error keeps it from being sent.
	Reserve(tokens int, dollars float64) error
	// Settle is told what a request cost, less what was reserved for it.
	Settle(tokens int, dollars float64)
}

// A TextReport is the outcome of analysing one text.
type TextReport struct {
	Language string
	// Result is nil beside an error, and for a text that was Skipped.
	Result  *record.Result
	Skipped string
	// Cached says that either cache had the result.
	Cached   bool
	Requests int
	Tokens   record.Tokens
	// Cost is nil when the model's price is unknown.
	Cost     *float64
	Warnings []string
}

// AnalyzeText analyses a text as a scan would a file of that name, which is
// never looked for on disk. It shares both caches with scans and records its
// requests, but no scan. Unlike Scan, it is safe for concurrent use.
//
// MaxTokens and MaxCost cap each call, and account, unless it is nil, has a say
// in each request. Include, Batch, Trace and Progress do not apply. The report
// is never nil: beside an error, it says what was spent.
func (s *Scanner) AnalyzeText(ctx context.Context, db *store.DB, name, text string, account Account) (*TextReport, error) {
	r := newRun(s.forText(account), db, walk.OfText(textRoot, name, text))
	r.report.ID = "" // its requests belong to no scan
	f := r.files[0]
	result, err := r.settleText(ctx, f)
	if r.budget != nil {
		s.budget.widen(r.budget.margin)
	}
	return &TextReport{
		Language: f.Language, Result: result, Skipped: f.Skipped, Cached: f.outcome == cached || f.outcome == reused,
		Requests: r.report.Requests, Tokens: r.report.Tokens, Cost: r.report.Cost, Warnings: s.take(),
	}, err
}

// forText returns a scanner that shares only the client, and so its pace.
func (s Scanner) forText(account Account) *Scanner {
	o := &s.options
	o.Include, o.Batch, o.Progress, o.Preview = nil, false, nil, nil
	o.Rules.Include = nil
	s.rehearsed = map[record.Key]*record.Answer{}
	if shared := s.budget; shared != nil {
		s.budget = newBudget(o, s.price)
		s.budget.account, s.budget.margin = account, shared.widen(0)
	}
	return &s
}

func (r *run) settleText(ctx context.Context, f *file) (*record.Result, error) {
	if r.options.DryRun {
		return nil, errors.New("a dry run analyses no text; make a scanner without DryRun")
	}
	if err := r.applyRules(ctx); err != nil {
		return nil, err
	}
	if err := r.loadPrevious(); err != nil {
		return nil, err
	}
	todo, err := r.survey(ctx, r.files)
	if err != nil {
		return nil, err
	}
	_, stopped := r.analyze(ctx, todo)
	if err := r.writer.flush(); err != nil {
		return nil, err
	}
	switch {
	case f.outcome == skipped:
		return nil, nil
	case f.outcome == failed:
		return nil, f.cause
	case errors.Is(stopped, errBudget), errors.Is(stopped, errSmallBudget):
		return nil, cmp.Or(r.budget.refusal, ErrOverCap)
	case f.outcome == pending:
		return nil, stopped
	}
	results, err := r.db.Results([]record.FileKey{f.ResultKey()})
	if err != nil {
		return nil, err
	}
	if results[0] == nil {
		return nil, errors.New("the result could not be read back from the database; try again")
	}
	return results[0], nil
}
