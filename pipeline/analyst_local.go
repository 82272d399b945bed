package pipeline

import (
	"bytes"
	"context"
	"slices"

	"irisd/internal/dispatch"
	"irisd/internal/record"
	"irisd/stages"
	"irisd/stages/local"
	"irisd/stages/outline"
)

// A localAnalyst words files and folders from their names and comments.
type localAnalyst struct{ *scan }

func localRecipe(f *File) record.Key { return stages.LocalKey(f.language) }

func (a localAnalyst) LookUp(files []*File) error {
	_, err := settleCached(a.db, files, memoized(localRecipe), false)
	return err
}

func (a localAnalyst) Analyze(ctx context.Context, jobs []*Job) error {
	return a.doAll(ctx, jobs, analyzeLocally)
}

// doAll does jobs in the order of their hashes. Keys begin with the hash, so a
// commit then rewrites a few pages, and not one for each value.
func (a localAnalyst) doAll(ctx context.Context, jobs []*Job, analyze analyzeFunc) error {
	slices.SortFunc(jobs, func(x, y *Job) int { return bytes.Compare(x.files[0].Hash[:], y.files[0].Hash[:]) })
	return inParallel(ctx, a.options.workers(), jobs, func(j *Job) { j.Do(analyze) })
}

func analyzeLocally(f *File, parsed *outline.File) (Analysis, error) {
	return Analysis{Result: stages.Local(parsed), Recipe: localRecipe(f)}, nil
}

func (localAnalyst) Accepts(record.Summary) bool { return true }

func (localAnalyst) Summarize(_ context.Context, folders []*Folder) error {
	for _, f := range folders {
		summarizeLocally(f)
	}
	return nil
}

// summarizeLocally prefers what a model said of the folder before, marked stale.
func summarizeLocally(f *Folder) {
	if old := f.previous; old.Analyst != "" && old.Analyst != record.LocalAnalyst {
		f.Text = old.Text
		f.Analyst = old.Analyst
		f.Stale = old.Stale || old.Inputs != f.Inputs
		return
	}
	f.Text = local.Summarize(f.name, f.children())
	f.Analyst = record.LocalAnalyst
}

func (a localAnalyst) Offline() Analyst { return a }

func (localAnalyst) Spent() dispatch.Spending { return dispatch.Spending{Cost: new(float64)} }

func (localAnalyst) Close() {}
