package pipeline

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/google/uuid"

	"irisd/internal/index"
	places "irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/source/rules"
	"irisd/internal/walk"
	"irisd/llm/trace"
	"irisd/stages"
	"irisd/stages/outline"
	"irisd/store"
)

// A run is one scan under way.
type run struct {
	*Scanner
	db     *store.DB
	model  *stages.Model // nil for the local analyst
	tree   *walk.Tree
	files  []*file
	writer *writer
	index  *index.Updater
	report Report
	spans  *trace.Writer // nil unless asked for
	// resumed holds the questions that an earlier scan's jobs answered in this one.
	resumed map[record.Key]bool
	// held says which running job has a question, which is then left pending.
	held map[record.Key]error
	// failedEarly holds what became of early summaries, so that none is paid for twice.
	failedEarly map[record.Key]error

	// refresh lists the paths in the tree that the model is asked about again.
	refresh []string
	// refreshed holds the questions that this scan has had answered anew.
	refreshed map[record.Key]bool

	// last is the root's last scan, if any, and these its snapshot by path.
	last         *record.Scan
	previous     map[string]*record.Entry
	oldSummaries map[string]record.Summary
	witnesses    []uint64 // sorted
	// former lists the models whose results a local scan keeps in view.
	former []*stages.Model
	// models lists those whose answers are looked for, in order: the scan's
	// own, or else some of the former.
	models []*stages.Model
}

// An outcome says how a file came by its entry.
type outcome int

const (
	pending outcome = iota
	analyzed
	reused
	cached
	skipped
	failed
)

// A file is one that was walked. One goroutine at a time works on it.
type file struct {
	record.Entry
	size     int64
	stamp    string
	witness  uint64
	language *outline.Language
	names    *rules.Names // the repository's rules for names there
	outcome  outcome
	cause    error // why it failed
	partial  bool
	intent   string // once this scan has seen the result
}

func (f *file) skip(reason string) {
	f.Entry, f.outcome = record.Entry{Path: f.Path, Language: f.Language, Skipped: reason}, skipped
}

func (f *file) fail(err error) {
	f.Entry, f.outcome, f.cause = record.Entry{Path: f.Path, Language: f.Language, Failed: err.Error()}, failed, err
}

func newRun(s *Scanner, db *store.DB, tree *walk.Tree) *run {
	r := &run{
		Scanner: s, db: db, tree: tree, resumed: map[record.Key]bool{}, refreshed: map[record.Key]bool{}, failedEarly: map[record.Key]error{},
		writer: &writer{db: db, flushed: time.Now(), discard: s.options.DryRun},
	}
	r.report.Scan = record.Scan{
		ID: uuid.NewString(), Root: tree.Root, SingleFile: tree.SingleFile, Analyst: s.options.Model.Model,
		Commit: tree.Commit, Rev: s.options.Rev, Uncommitted: tree.Uncommitted, Automatic: s.options.Automatic,
		Selection: record.Selection{Include: s.options.Include, Exclude: s.options.Exclude, Generated: s.options.Generated},
	}
	if s.client != nil {
		r.model, r.report.Strategy = s.options.stagesModel(s.options.Model.Model, s.options.Strategy), s.options.Strategy
		r.models = []*stages.Model{r.model}
	}
	r.report.DryRun, r.index = s.options.DryRun, index.NewUpdater(db, tree.Root)
	for _, warning := range tree.Warnings {
		r.warn(warning)
	}
	if s.price != nil {
		r.report.Cost = new(float64)
	}
	for _, walked := range tree.Files {
		r.files = append(r.files, &file{Entry: record.Entry{Path: walked.Path, Skipped: walked.Skipped}, size: walked.Size, stamp: walked.Stamp})
	}
	return r
}

// loadPrevious reads the root's last snapshot. Doing without one that is
// damaged only costs the old results of files that fail now.
func (r *run) loadPrevious() error {
	if r.model == nil {
		if err := r.loadFormerModels(); err != nil {
			return err
		}
	}
	lastScan := r.db.CurrentScan
	if r.options.Rev != "" {
		lastScan = r.db.LatestScan
	}
	scan, err := lastScan(r.tree.Root)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	entries, summaries, _ := r.db.Contents(scan.Snapshot, "")
	r.last, r.oldSummaries = scan, summaries
	r.previous = make(map[string]*record.Entry, len(entries))
	for i := range entries {
		r.previous[entries[i].Path] = &entries[i]
	}
	r.witnesses, err = r.db.Witnesses(r.tree.Root)
	return err
}

// finish summarises the folders and records the scan. It returns why the scan
// stopped early, here or before.
func (r *run) finish(ctx context.Context, stopped error) (_, err error) {
	report := &r.report
	report.Stopped = describeStop(stopped)
	r.tally()
	summaries, stoppedHere, err := r.summarize(ctx, stopped == nil)
	if err != nil {
		return nil, err
	}
	stopped = cmp.Or(stopped, stoppedHere)
	report.Stopped, report.Finished = describeStop(stopped), time.Now().UTC()
	if r.options.DryRun {
		if r.budget != nil && !r.estimate().within(r.budget.limit) {
			r.warn("the budget does not cover this scan, so it would stop early")
		}
		return stopped, nil
	}
	if err := r.saveWitnesses(); err != nil {
		return nil, err
	}
	if r.options.Automatic && r.isUnchanged() {
		report.Scan = *r.last
		return stopped, nil
	}
	var refreshed []record.FileKey
	for _, f := range r.files {
		if f.HasResult() && r.refreshes(f.Path) {
			refreshed = append(refreshed, f.ResultKey())
		}
	}
	if err := index.Forget(r.db, refreshed); err != nil {
		return nil, err
	}
	if err := r.db.SaveScan(&report.Scan, report.Entries, summaries...); err != nil {
		return nil, err
	}
	if err := r.index.Finish(ctx, &report.Scan, report.Entries); err != nil && ctx.Err() == nil {
		r.warn(err.Error())
	}
	return stopped, nil
}

// isUnchanged reports whether the last scan found the same files at the same commit.
func (r *run) isUnchanged() bool {
	last, now := r.last, &r.report
	if last == nil || last.Rev != now.Rev || last.Commit != now.Commit || last.Uncommitted != now.Uncommitted || len(r.previous) != len(now.Entries) {
		return false
	}
	// A subfolder's later scan may have found an edit that has since been undone.
	if place, err := places.Locate(r.db, now.Root); err != nil || len(place.Warnings()) > 0 {
		return false
	}
	for _, e := range now.Entries {
		if old := r.previous[e.Path]; old == nil || *old != e {
			return false
		}
	}
	return true
}

func (r *run) estimate() amount {
	total := amount{tokens: r.report.Tokens.Input + r.report.Tokens.Output}
	if r.report.Cost != nil {
		total.dollars = *r.report.Cost
	}
	return total
}

func describeStop(cause error) string {
	switch {
	case cause == nil:
		return ""
	case errors.Is(cause, context.Canceled):
		return "interrupted"
	default:
		return cause.Error()
	}
}

// tally settles the files that are left, and counts the outcomes.
func (r *run) tally() {
	report := &r.report
	n := &report.Files
	counts := map[outcome]*int{analyzed: &n.Analyzed, reused: &n.Reused, cached: &n.Cached, skipped: &n.Skipped, failed: &n.Failed}
	for _, f := range r.files {
		if f.outcome == pending {
			n.Pending++
			f.fail(errors.New(record.Pending + report.Stopped))
		}
		*counts[f.outcome]++
		if f.partial {
			n.Partial, report.Partial = n.Partial+1, append(report.Partial, f.Path)
		}
		// Until a file has its new result, the old one stays visible.
		if old := r.previous[f.Path]; f.outcome == failed && old != nil && old.HasResult() {
			reason := f.Failed
			f.Entry = *old
			f.Failed = reason
		}
		report.Entries = append(report.Entries, f.Entry)
	}
	if report.Example = r.example(); n.Skipped == len(r.files) {
		r.warn("found no source to analyse; check the path and any include or exclude patterns")
	}
}

// example picks a file of middling size, and no test if it can help it.
func (r *run) example() string {
	const middling = 12 << 10
	distance := func(f *file) int64 {
		d := max(f.size-middling, middling-f.size)
		if strings.Contains(f.Path, "test") {
			d += middling
		}
		return d
	}
	var best *file
	for _, f := range r.files {
		if f.HasResult() && (best == nil || distance(f) < distance(best)) {
			best = f
		}
	}
	if best == nil {
		return ""
	}
	return best.Path
}
