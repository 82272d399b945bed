// Package pipeline runs a scan, from walking a tree to storing its snapshot. A scan
// has five phases, each in a file of its name:
//
//	plan       walks, hashes and looks up      → the files that need work
//	analyze    outlines, and asks the Analyst  → a result for each, stored as it comes
//	link       resolves references             → the entries, their graph, and each file's weight
//	summarize  words folders, deepest first    → a summary for each
//	commit     stores the snapshot, the scan's record and the graph
//
// A scan's results depend on neither the number of workers nor earlier scans, except
// that a model may revise its last summary of a folder and not write it anew.
// Answers are stored first, then results, then the scan, so one that is stopped
// at any moment loses only the requests in flight. A failure is never stored as
// a result.
package pipeline

import (
	"cmp"
	"context"
	"time"

	"github.com/google/uuid"

	"irisd/internal/dispatch"
	"irisd/internal/record"
	"irisd/internal/source/walk"
	"irisd/llm"
	"irisd/store"
)

// A Scanner scans with one set of options. It runs one scan at a time.
type Scanner struct {
	options  Options
	model    *dispatch.Model // nil if the options name none
	warnings *warnings
}

// New checks the options and returns a scanner. It calls no model.
func New(options Options) (*Scanner, error) {
	options = options.withDefaults()
	if err := options.check(); err != nil {
		return nil, err
	}
	price, err := llm.PriceOf(options.Model.Model, options.Prices)
	if err != nil {
		return nil, err
	}
	s := &Scanner{options: options, warnings: &warnings{}}
	if options.Model.Model == record.LocalAnalyst {
		if options.Top > 0 && !options.Automatic {
			s.warnings.add("--top chooses the files for a model, and none is named, so the local analyst takes them all")
		}
		return s, nil
	}
	config := options.Model
	config.Warn = s.warnings.add
	config.Billing = options.Note
	if options.DryRun {
		config.APIKey = "never sent"
	}
	s.model, err = dispatch.NewModel(config, price, options.limits())
	if err == nil && !options.DryRun {
		err = config.CheckInstalled()
	}
	return s, err
}

// A scan is what the phases of one scan share.
type scan struct {
	*Scanner
	db       *store.DB
	tree     *walk.Tree
	record   *record.Scan
	previous *previousScan
	analyst  Analyst
	recorder recorder
	queue    *jobQueue // set by analyze
	intents  textArena
}

// Scan analyses target, which is a folder, a file or a git URL.
//
// A scan that ends early, because ctx did, the budget ran out or the model is
// unavailable, still records how far it got. It then returns both a report and
// the cause. One that ends before it has hashed every file records nothing.
func (s *Scanner) Scan(ctx context.Context, db *store.DB, target string) (*Report, error) {
	started := time.Now()
	tree, err := walk.OpenTarget(ctx, target, s.options.Rev, s.options.CacheDir)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	return s.scanTree(ctx, db, tree, s.newRecord(tree, started))
}

func (s *Scanner) scanTree(ctx context.Context, db *store.DB, tree *walk.Tree, scanRecord *record.Scan) (*Report, error) {
	for _, warning := range tree.Warnings {
		s.warnings.add(warning)
	}
	sc, err := s.begin(ctx, db, tree, scanRecord)
	if err != nil {
		return nil, err
	}
	report, err := sc.runPhases(ctx)
	sc.end()
	warnings := s.warnings.take()
	if report != nil {
		report.Warnings = warnings
	}
	return report, err
}

func (sc *scan) runPhases(ctx context.Context) (*Report, error) {
	plan, err := sc.plan(ctx)
	if err != nil {
		return nil, err
	}
	if err := sc.checkHasSource(plan); err != nil {
		return nil, err
	}
	stopped, err := sc.analyze(ctx, plan)
	if err != nil {
		return nil, err
	}
	if sc.record.Comparison && stopped == nil {
		if stored, err := sc.storedSide(plan); stored != nil || err != nil {
			return stored, err
		}
	}
	snapshot, stoppedLinks := sc.link(ctx, plan, stopped)
	stopped = cmp.Or(stopped, stoppedLinks)
	summaries, stoppedSummaries, err := sc.summarize(ctx, plan, snapshot, stopped)
	if err != nil {
		return nil, err
	}
	stopped = cmp.Or(stopped, stoppedSummaries)
	if err := sc.commit(ctx, snapshot, summaries, stopped); err != nil {
		return nil, err
	}
	return sc.report(plan, snapshot), stopped
}

func (s *Scanner) newRecord(tree *walk.Tree, started time.Time) *record.Scan {
	scan := &record.Scan{
		ID:          uuid.NewString(),
		Root:        tree.Root,
		SingleFile:  tree.SingleFile,
		Commit:      tree.Commit,
		Rev:         s.options.Rev,
		Uncommitted: tree.Uncommitted,
		Automatic:   s.options.Automatic,
		Selection:   record.Selection{Include: s.options.Include, Exclude: s.options.Exclude, Generated: s.options.Generated},
		Analyst:     s.options.Model.Model,
		Started:     started.UTC(),
	}
	if s.model != nil {
		scan.Strategy = s.options.Strategy
	}
	return scan
}

// begin gathers what a scan needs. The caller must end it.
func (s *Scanner) begin(ctx context.Context, db *store.DB, tree *walk.Tree, scanRecord *record.Scan) (_ *scan, err error) {
	sc := &scan{Scanner: s, db: db, tree: tree, record: scanRecord}
	sc.recorder, err = sc.newRecorder(ctx)
	if err != nil {
		return nil, err
	}
	sc.previous, err = loadPrevious(db, scanRecord)
	if err == nil {
		sc.analyst, err = sc.newAnalyst()
	}
	if err != nil {
		sc.recorder.close()
		return nil, err
	}
	return sc, nil
}

func (sc *scan) end() {
	sc.analyst.Close()
	sc.recorder.close()
}
