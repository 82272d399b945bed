package pipeline

import (
	"context"
	"errors"
	"strings"
	"time"

	"irisd/internal/record"
	"irisd/internal/walk"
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
	report Report
	// previous is the root's last snapshot, by path.
	previous map[string]*record.Entry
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
	language *outline.Language
	outcome  outcome
	partial  bool
}

func (f *file) skip(reason string) {
	f.Entry, f.outcome = record.Entry{Path: f.Path, Language: f.Language, Skipped: reason}, skipped
}

func (f *file) fail(err error) {
	f.Entry, f.outcome = record.Entry{Path: f.Path, Language: f.Language, Failed: err.Error()}, failed
}

func newRun(s *Scanner, db *store.DB, tree *walk.Tree) *run {
	r := &run{Scanner: s, db: db, tree: tree, writer: &writer{db: db, flushed: time.Now()}}
	if s.client != nil {
		r.model = s.options.stagesModel(s.options.Model.Model, s.options.Strategy)
	}
	r.report.Warnings = tree.Warnings
	for _, walked := range tree.Files {
		r.files = append(r.files, &file{Entry: record.Entry{Path: walked.Path, Skipped: walked.Skipped}, size: walked.Size})
	}
	return r
}

// loadPrevious reads the root's last snapshot. Doing without one that is
// damaged only costs the old results of files that fail now.
func (r *run) loadPrevious() error {
	scan, err := r.db.LatestScan(r.tree.Root)
	if errors.Is(err, store.ErrNotFound) {
		return nil
	} else if err != nil {
		return err
	}
	entries, _ := r.db.Entries(scan.Snapshot, "")
	r.previous = make(map[string]*record.Entry, len(entries))
	for i := range entries {
		r.previous[entries[i].Path] = &entries[i]
	}
	return nil
}

// finish counts the outcomes and records the scan.
func (r *run) finish(stopped error) error {
	report := &r.report
	if errors.Is(stopped, context.Canceled) {
		report.Stopped = "interrupted"
	} else if stopped != nil {
		report.Stopped = stopped.Error()
	}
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
		report.Warnings = append(report.Warnings, "found no source to analyse; check the path and any include or exclude patterns")
	}
	if r.model == nil {
		report.Cost = new(float64)
	}
	report.Finished = time.Now().UTC()
	return r.db.SaveScan(&report.Scan, report.Entries)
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
