package nightly

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/render/codemap"
	"irisd/internal/render/report"
	"irisd/pipeline"
	"irisd/store"
)

// run scans, and then reports and prunes if the scan was recorded.
func (l *loop) run(ctx context.Context, reason string) {
	l.log.Info("run started", "reason", reason)
	l.withStatus(func(s *Status) { s.Running, s.Last = true, l.now() })
	var scanned *pipeline.Report
	err := contain(l.log, func() (err error) {
		scanned, err = l.scan(ctx)
		return err
	})
	if scanned != nil || ctx.Err() == nil {
		l.observe(l.Name, scanned, err)
	}
	log := l.log
	if scanned != nil {
		for _, warning := range scanned.Warnings {
			log.Warn(warning)
		}
		log = log.With("scan", scanned.ID, "files", scanned.Files, "requests", scanned.Requests, "tokens", scanned.Tokens)
		if scanned.Cost != nil {
			log = log.With("cost_usd", *scanned.Cost)
		}
		if ctx.Err() == nil {
			err = errors.Join(err, contain(l.log, func() error { return errors.Join(l.writeReport(ctx, &scanned.Scan), l.tidy(reason)) }))
		}
	}
	l.withStatus(func(s *Status) { s.Running, s.Err = false, err })
	switch {
	case err == nil:
		log.Info("run finished")
	case ctx.Err() != nil:
		log.Info("run interrupted")
	case scanned != nil:
		log.Warn("run partly done", "error", err)
	default:
		log.Error("run failed", "error", err)
	}
}

// scanWithinBudget scans with the scanner of the period. Its runs share one
// because a scanner counts the requests that were lost too, which scans do not.
func (l *loop) scanWithinBudget(ctx context.Context) (*pipeline.Report, error) {
	if now := l.now(); !now.Before(l.renewal) {
		start, end := l.Schedule.period(now)
		options, err := l.optionsSince(start)
		if err != nil {
			return nil, err
		}
		options.Note = func(text string) { l.log.Info(text) }
		if l.scanner, err = pipeline.New(options); err != nil {
			return nil, err
		}
		l.renewal = end
	}
	return l.scanner.Scan(ctx, l.db, l.Target)
}

// optionsSince lowers the caps by what the repository's model has been paid for
// it since start, which is nothing when a run is on time.
func (l *loop) optionsSince(start time.Time) (pipeline.Options, error) {
	options := l.Options
	scans, err := l.db.Scans(l.Root)
	if err != nil {
		return options, err
	}
	receipts, err := l.db.Receipts(l.Root)
	if err != nil {
		return options, err
	}
	for _, scan := range slices.Concat(receipts, scans) {
		if scan.Analyst == options.Model.Model && !scan.Started.Before(start) {
			deduct(&options, &scan)
		}
	}
	return options, nil
}

func deduct(options *pipeline.Options, scan *record.Scan) {
	if options.MaxTokens != nil {
		options.MaxTokens = new(max(0, *options.MaxTokens-scan.Tokens.Input-scan.Tokens.Output))
	}
	if options.MaxCost != nil && scan.Cost != nil {
		options.MaxCost = new(max(0, *options.MaxCost-*scan.Cost))
	}
}

// tidy drops old scans, and sweeps what only they needed. A sweep reads the
// whole database, so edits bring about one a day at most. Beside another scan,
// it is left to the next run that drops any.
func (l *loop) tidy(reason string) error {
	dropped, err := l.Keep.Prune(l.db, l.Root, l.now())
	if err != nil || dropped == 0 {
		return err
	}
	l.log.Info("old scans dropped", "count", dropped)
	if reason == "change" && time.Since(l.swept) < 24*time.Hour {
		return nil
	}
	l.swept = time.Now()
	if _, err := l.db.Sweep(); !errors.Is(err, store.ErrBusy) {
		return err
	}
	return nil
}

// writeReport shows the run's own scan, whatever else was scanned meanwhile.
func (l *loop) writeReport(ctx context.Context, scan *record.Scan) error {
	if l.Report == "" {
		return nil
	}
	place := query.Whole(l.db, scan)
	if err := os.MkdirAll(filepath.Dir(l.Report), 0o700); err != nil {
		return err
	}
	err := report.Save(l.Report, func(w io.Writer) error {
		if strings.HasSuffix(l.Report, ".md") {
			return codemap.Write(w, place, 0)
		}
		page, err := report.Open(l.db, place, report.Options{})
		if err != nil {
			return err
		}
		return page.WriteHTML(ctx, w)
	})
	if err == nil {
		l.log.Info("report written", "file", l.Report)
	}
	return err
}
