package pipeline

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"sync/atomic"

	"irisd/internal/record"
	"irisd/stages"
)

// Each summary waits for those below it, so a deep tree would leave the model
// nearly idle at the end of a scan. Instead, a folder that is new throughout is
// asked about as soon as its last child is done. That only fills the second
// cache: summarize still decides what each folder gets, and reports what failed.

// deepestFirst puts first the files that the longest chains of summaries wait
// for. The files of a folder stay together.
func deepestFirst(a, b *file) int {
	return cmp.Compare(strings.Count(b.Path, "/"), strings.Count(a.Path, "/"))
}

// earlySummaries tracks what each folder still waits for.
type earlySummaries struct {
	model   *stages.Model
	folders map[string]*earlyFolder // by path; empty in a scan that asks for no summaries
	// After one failure the rest is left to summarize, which knows when to give up.
	failed atomic.Bool
}

type earlyFolder struct {
	*folder
	order   int
	awaited atomic.Int32 // the children that are not done
}

func (r *run) earlySummaries() *earlySummaries {
	e := &earlySummaries{model: r.model, folders: map[string]*earlyFolder{}}
	if r.model == nil || r.tree.SingleFile || len(r.refresh) > 0 {
		return e
	}
	folders := slices.Concat(foldersByHeight(r.files, func(f *file) bool { return f.outcome != skipped })...)
	for i, f := range folders {
		e.folders[f.Path] = &earlyFolder{folder: f, order: i - len(folders)}
		e.folders[f.Path].awaited.Store(int32(len(f.files) + len(f.subfolders)))
	}
	return e
}

// done notes that t has settled the file or folder at path. If its parent waited
// for nothing else, that gets a task of its own, so that folders share requests.
func (e *earlySummaries) done(path string, t *task) {
	f := e.folders[record.FolderOf(path)]
	if path == "" || f == nil || f.awaited.Add(-1) > 0 || e.failed.Load() {
		return
	}
	t.then(f.order, func(ctx context.Context, t *task) {
		var err error
		if f.Text, err = e.model.Summarize(ctx, f.Path+"/", f.children(), t.ask); err != nil {
			e.failed.Store(true)
			return
		}
		e.done(f.Path, t)
	})
}
