package pipeline

import (
	"context"
	"slices"

	"irisd/internal/dispatch"
	"irisd/internal/record"
	"irisd/stages"
	"irisd/stages/local/folders"
	"irisd/stages/outline"
)

// A localAnalyst words files and folders from their names and comments.
type localAnalyst struct{ *scan }

func languageRecipe(f *File) record.Key { return stages.LocalKey(f.language) }

// localPath returns the path that the local analyst is given. Only code is described by where it lies.
func localPath(f *File) string {
	if f.class() == outline.Code {
		return f.Path
	}
	return ""
}

// withPath makes a recipe cover the path that the local analyst is given.
func withPath(recipeOf recipeFunc) recipeFunc {
	return func(f *File) record.Key {
		recipe := recipeOf(f)
		return record.KeyOf(string(recipe[:]), localPath(f))
	}
}

func (a localAnalyst) LookUp(files []*File) error {
	_, err := settleCached(a.db, files, withPath(memoized(languageRecipe)), false)
	return err
}

func (a localAnalyst) Analyze(ctx context.Context, jobs []Job) error {
	return a.doAll(ctx, jobs, analyzeLocally)
}

// doAll does jobs in the order of their hashes. Keys begin with the hash, so a
// commit then rewrites a few pages, and not one for each value.
func (a localAnalyst) doAll(ctx context.Context, jobs []Job, analyze analyzeFunc) error {
	slices.SortFunc(jobs, func(x, y Job) int { return byHash(x[0], y[0]) })
	return inParallel(ctx, a.options.workers(), jobs, func(j Job) { a.queue.do(j, analyze) })
}

func analyzeLocally(f *File, parsed *outline.File) (Analysis, error) {
	path := localPath(f)
	return Analysis{Result: stages.Local(parsed, path), Recipe: withPath(languageRecipe)(f), IsOfPath: path != ""}, nil
}

func (localAnalyst) Accepts(record.Summary) bool { return true }

func (localAnalyst) Summarize(_ context.Context, todo []*Folder) error {
	for _, f := range todo {
		summarizeLocally(f)
	}
	return nil
}

// summarizeLocally prefers what a model said of the folder before, marked stale.
func summarizeLocally(f *Folder) {
	if old := f.previous; old.Analyst != "" && old.Analyst != record.LocalAnalyst {
		f.Text = old.Text
		f.Analyst = old.Analyst
		f.Inputs = f.childInputs
		f.Stale = old.Stale || old.Inputs != f.Inputs
		return
	}
	f.Text, f.basis = folders.Summarize(f.Path, f.name, f.localChildren())
	f.Inputs = f.digestLocal(f.basis)
	f.Analyst = record.LocalAnalyst
}

func (a localAnalyst) Offline() Analyst { return a }

func (localAnalyst) Spent() dispatch.Spending { return dispatch.Spending{Cost: new(float64)} }

func (localAnalyst) Close() {}
