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

	"github.com/google/uuid"

	"irisd/internal/record"
	"irisd/internal/walk"
	"irisd/llm"
	"irisd/store"
)

// A Scanner scans with one set of options. It runs one scan at a time.
type Scanner struct {
	options Options
	client  *llm.Client // nil for the local analyst
}

// New checks the options and returns a scanner. It calls no model.
func New(options Options) (*Scanner, error) {
	options, err := options.resolve()
	if err != nil {
		return nil, err
	}
	s := &Scanner{options: options}
	if options.Model.Model != localAnalyst {
		if s.client, err = llm.New(options.Model); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// A Report is the outcome of a scan.
type Report struct {
	record.Scan
	// Entries holds every file that was walked, sorted by path.
	Entries []record.Entry `json:"-"`
	// Partial lists the files that may lack declarations.
	Partial []string `json:"-"`
	// Example is a file whose result is likely to be worth a look.
	Example string `json:"-"`
	// Warnings are about the scan as a whole.
	Warnings []string `json:"warnings,omitempty"`
}

// Scan analyses the folder or file at target.
//
// A scan that ends early, because ctx did or the model is unavailable, still
// records how far it got. It then returns both a report and the cause. One that
// ends before it has hashed every file records nothing.
func (s *Scanner) Scan(ctx context.Context, db *store.DB, target string) (*Report, error) {
	started := time.Now()
	tree, err := walk.Open(ctx, target)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	if s, err = s.withRules(tree); err != nil {
		return nil, err
	}

	r := newRun(s, db, tree)
	r.report.Scan = record.Scan{
		ID: uuid.NewString(), Root: tree.Root, SingleFile: tree.SingleFile, Commit: tree.Commit, Analyst: s.options.Model.Model, Started: started.UTC(),
	}
	if r.model != nil {
		r.report.Strategy = r.model.Strategy
	}
	if err := r.loadPrevious(); err != nil {
		return nil, err
	}
	stopped, err := r.process(ctx)
	if err != nil {
		return nil, err
	}
	if err := r.finish(stopped); err != nil {
		return nil, err
	}
	return &r.report, stopped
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
