// Package pipeline runs scans: it walks a tree, analyses the files that the
// database does not know, and records what it found.
//
// A scan's results depend on neither the number of workers nor earlier scans.
// Answers are committed as they arrive, then results, then the scan, so a scan
// that is stopped at any moment loses only the requests in flight. A failure
// is never stored as a result.
package pipeline

import (
	"context"
	"errors"
	"fmt"
	"time"

	"irisd/internal/price"
	"irisd/internal/record"
	"irisd/internal/walk"
	"irisd/llm"
	"irisd/llm/trace"
	"irisd/store"
)

// A Scanner scans with one set of options. It runs one scan at a time.
type Scanner struct {
	*warnings
	options Options
	client  *llm.Client // nil for the local analyst
	price   *llm.Price  // nil if unknown
	budget  *budget
	// rehearsed stands in for the answers that a dry run does not store.
	rehearsed map[record.Key]*record.Answer
}

// New checks the options and returns a scanner. It calls no model.
func New(options Options) (*Scanner, error) {
	options, err := options.resolve()
	if err != nil {
		return nil, err
	}
	s := &Scanner{warnings: &warnings{}, options: options, rehearsed: map[record.Key]*record.Answer{}}
	if s.price, err = price.Of(options.Model.Model, options.Prices); err != nil {
		return nil, err
	}
	if options.Model.Model == record.LocalAnalyst {
		s.price = &llm.Price{}
		return s, nil
	}
	if options.DryRun {
		options.Model.APIKey = "never sent"
	}
	options.Model.Warn = s.warn
	if s.client, err = llm.New(options.Model); err != nil {
		return nil, err
	}
	if options.MaxCost != nil && s.price == nil {
		return nil, fmt.Errorf("the price of %s is unknown, so its cost cannot be capped; give one with --price, or cap tokens with --max-tokens", options.Model.Model)
	}
	s.budget = newBudget(&options, s.price)
	return s, nil
}

// A Report is the outcome of a scan.
type Report struct {
	record.Scan
	// DryRun says that the figures are estimates, and nothing was recorded.
	DryRun bool `json:"dry_run,omitempty"`
	// Entries holds every file that was walked, sorted by path.
	Entries []record.Entry `json:"-"`
	// Partial lists the files that may lack declarations.
	Partial []string `json:"-"`
	// Example is a file whose result is likely to be worth a look.
	Example string `json:"-"`
	// Warnings are about the scan as a whole.
	Warnings []string `json:"warnings,omitempty"`
}

// Scan analyses target, which is a folder, a file or a git URL.
//
// A scan that ends early, because ctx did, the budget ran out or the model is
// unavailable, still records how far it got. It then returns both a report and
// the cause. One that ends before it has hashed every file records nothing.
func (s *Scanner) Scan(ctx context.Context, db *store.DB, target string) (*Report, error) {
	started := time.Now()
	tree, err := s.open(ctx, target)
	if err != nil {
		return nil, err
	}
	defer tree.Close()

	if !s.options.DryRun {
		release, err := db.Pin(ctx)
		if err != nil {
			return nil, err
		}
		defer release()
	}

	r := newRun(s, db, tree)
	r.report.Started = started.UTC()
	if err := r.applyRules(ctx); err != nil {
		return nil, err
	}
	if err := r.resolveRefresh(); err != nil {
		return nil, err
	}
	if err := r.loadPrevious(); err != nil {
		return nil, err
	}
	if r.model != nil && s.options.Trace != "" && !s.options.DryRun {
		if r.spans, err = trace.NewWriter(s.options.Trace, s.options.Secrets...); err != nil {
			return nil, err
		}
	}
	defer func() {
		if r.spans != nil {
			if err := r.spans.Close(); err != nil {
				r.warn(err.Error())
			}
		}
		r.report.Warnings = s.take()
	}()
	stopped, err := r.process(ctx)
	if err != nil {
		return nil, err
	}
	if stopped, err = r.finish(ctx, stopped); err != nil {
		return nil, err
	}
	return &r.report, stopped
}

func (s *Scanner) open(ctx context.Context, target string) (*walk.Tree, error) {
	if s.options.Rev != "" || walk.IsRemote(target) || walk.IsBare(target) {
		return walk.OpenRevision(ctx, target, s.options.Rev, s.options.CacheDir)
	}
	return walk.Open(ctx, target)
}

// errChanged fails a file that never held still.
var errChanged = errors.New("it kept changing while it was being read; scan again")

// process settles every file. It returns why it stopped early, if it did,
// apart from an error that leaves nothing to record.
func (r *run) process(ctx context.Context) (stopped, err error) {
	const passes = 3 // a file edited between the survey and its analysis goes round again
	todo := r.files
	for pass := range passes {
		if todo, err = r.survey(ctx, todo); pass > 0 && ctx.Err() != nil {
			return ctx.Err(), nil
		} else if err != nil {
			return nil, err
		}
		if pass == 0 {
			if err := r.checkNotEmptied(); err != nil {
				return nil, err
			}
			if stopped = r.resumeJobs(ctx); stopped != nil {
				return stopped, nil
			}
		}
		todo, stopped = r.analyze(ctx, todo)
		if err := r.writer.flush(); err != nil {
			return nil, fmt.Errorf("the scan stopped: %w", err)
		}
		if len(todo) == 0 || stopped != nil {
			return stopped, nil
		}
	}
	for _, f := range todo {
		f.fail(errChanged)
	}
	return nil, nil
}
