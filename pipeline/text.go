package pipeline

import (
	"context"
	"errors"
	"time"

	"irisd/internal/dispatch"
	"irisd/internal/record"
	"irisd/internal/source/walk"
	"irisd/store"
)

// TextRoot stands for a scan's root in the records of requests about a text.
const TextRoot = "text://analyze"

// ErrOverCap is the error for a text that MaxTokens or MaxCost does not cover.
var ErrOverCap = errors.New("the cap on tokens or cost does not cover this file; raise it")

// A TextReport is the outcome of analysing one text.
type TextReport struct {
	Language string
	// Result is nil beside an error, and for a text that was Skipped.
	Result  *record.Result
	Skipped string
	// Cached says that either cache had the result.
	Cached bool
	dispatch.Spending
	Warnings []string
}

// AnalyzeText runs the first two phases on a text, as on a file of that name,
// which is never looked for on disk. It shares both caches with scans and records
// its requests, but no scan. Unlike Scan, it is safe for concurrent use.
//
// MaxTokens and MaxCost cap each call, and account must agree to each request.
// Lists to include, Batch and Trace do not apply. The report is never nil: beside
// an error, it says what was spent.
func (s *Scanner) AnalyzeText(ctx context.Context, db *store.DB, name, text string, account dispatch.Account) (*TextReport, error) {
	own := *s
	own.options.Include = nil
	own.options.Rules.Include = nil
	own.options.Trace = ""
	if s.model != nil {
		own.model = s.model.ForCaller(account)
	}
	tree := walk.OfText(TextRoot, name, text)
	scanRecord := own.newRecord(tree, time.Now())
	scanRecord.ID = "" // its requests belong to no scan

	report := &TextReport{}
	sc, err := own.begin(ctx, db, tree, scanRecord)
	if err != nil {
		return report, err
	}
	err = sc.analyzeText(ctx, report)
	sc.end()
	report.Spending = sc.analyst.Spent()
	report.Warnings = s.warnings.take()
	return report, err
}

func (sc *scan) analyzeText(ctx context.Context, report *TextReport) error {
	plan, err := sc.plan(ctx)
	if err != nil {
		return err
	}
	stopped, err := sc.analyze(ctx, plan)
	if err != nil {
		return err
	}
	f := plan.files[0]
	report.Language = f.Language
	report.Skipped = f.Skipped
	report.Cached = f.outcome == cached || f.outcome == reused
	switch {
	case f.outcome == skipped:
		return nil
	case f.outcome == failed:
		return f.cause
	case errors.Is(stopped, dispatch.ErrBudget), errors.Is(stopped, dispatch.ErrSmallBudget):
		return ErrOverCap
	case f.outcome == pending:
		return stopped
	}
	results, err := sc.db.Results([]record.FileKey{f.ResultKey()})
	if err != nil {
		return err
	}
	if results[0] == nil {
		return errors.New("the result could not be read back from the database; try again")
	}
	report.Result = results[0]
	return nil
}
