package pipeline

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/secret"
	"irisd/stages"
)

// summarize gives each folder its summary, from the leaves up. That is the
// first there is of: the last scan's, if the children are the same; a model's;
// a model's from before, marked stale; the local analyst's. It returns why the
// model could not be asked about them all, if it could not.
func (r *run) summarize(ctx context.Context, mayAsk bool) (summaries []record.Summary, stopped, err error) {
	if r.tree.SingleFile {
		return nil, nil, nil
	}
	mayAsk = mayAsk && r.model != nil && (len(r.refresh) > 0 || !r.onlyMoved())
	for _, level := range foldersByHeight(r.files, (*file).HasResult) {
		todo := slices.DeleteFunc(slices.Clone(level), r.keepSummary)
		if err := r.loadIntents(todo); err != nil {
			return nil, nil, err
		}
		stopped = cmp.Or(stopped, r.askSummaries(ctx, todo, mayAsk && stopped == nil))
		for _, f := range level {
			if f.Analyst == "" {
				r.makeDo(f)
			}
			summaries = append(summaries, f.Summary)
		}
	}
	return summaries, stopped, nil
}

// keepSummary gives a folder the last scan's summary, unless this scan could
// make another. It loads no result.
func (r *run) keepSummary(f *folder) bool {
	inputs := []string{stages.SummaryKey().String(), r.folderName(f)}
	for _, child := range f.files {
		inputs = append(inputs, path.Base(child.Path), string(child.Hash[:]), string(child.Result[:]))
	}
	for _, sub := range f.subfolders {
		inputs = append(inputs, path.Base(sub.Path), sub.Text, string(sub.Inputs[:]))
	}
	f.Inputs = record.KeyOf(inputs...)

	// A result that was refreshed keeps its key, so the inputs do not show it.
	if r.refreshes(f.Path) || slices.ContainsFunc(r.refresh, func(path string) bool { return within(path, f.Path) }) {
		return false
	}
	old := r.oldSummaries[f.Path]
	if old.Inputs != f.Inputs || r.model != nil && (old.Analyst != r.model.Name || old.Stale) {
		return false
	}
	f.Summary = old
	return true
}

// loadIntents reads the intents of the folders' files that were cached.
func (r *run) loadIntents(folders []*folder) error {
	const atOnce = 1024 // bounds the results in memory
	var unknown []*file
	for _, f := range folders {
		unknown = append(unknown, f.files...)
	}
	unknown = slices.DeleteFunc(unknown, func(f *file) bool { return f.intent != "" })
	for files := range slices.Chunk(unknown, atOnce) {
		keys := make([]record.FileKey, len(files))
		for i, f := range files {
			keys[i] = f.ResultKey()
		}
		results, err := r.db.Results(keys)
		if err != nil {
			return err
		}
		for i, result := range results {
			if result != nil {
				files[i].intent = result.Intent
			}
		}
	}
	return nil
}

// askSummaries settles the folders that a model has summarised already or, if
// it may be asked, does now. It returns why it stopped early, if it did.
func (r *run) askSummaries(ctx context.Context, folders []*folder, mayAsk bool) error {
	if len(r.models) == 0 {
		return nil
	}
	d := newDispatcher(r)
	if d.offline = !mayAsk; d.offline {
		ctx = context.WithoutCancel(ctx) // the cache is quick enough for an interrupted scan
	}
	return d.run(ctx, len(folders), func(ctx context.Context, i int, t *task) {
		f := folders[i]
		t.refresh = mayAsk && r.refreshes(f.Path)
		for _, model := range r.models {
			text, err := model.Summarize(ctx, f.Path+"/", f.children(), t.ask)
			// With nothing to ask, the text is a child's, and only as good as that.
			if err == nil && (t.asked || f.allPaid()) {
				f.Text, f.Analyst = text, model.Name
				return
			}
			if f.Failed = err != nil && !errors.Is(err, errStopped); f.Failed {
				r.warn("the summary of ./" + f.Path + " could not be renewed: " + err.Error())
			}
		}
	})
}

// makeDo settles a folder that this scan has no answer about.
func (r *run) makeDo(f *folder) {
	if old, ok := r.oldSummaries[f.Path]; ok && old.Analyst != record.LocalAnalyst && !r.newlyExcludes(f.Path) {
		f.Text, f.Analyst, f.Stale = old.Text, old.Analyst, old.Stale || old.Inputs != f.Inputs
		return
	}
	f.Text, f.Analyst = stages.LocalSummary(r.folderName(f), f.children()), record.LocalAnalyst
}

// newlyExcludes reports whether a file below a folder had a result and is now
// skipped. The folder's old summary may tell of it, and so must not be kept.
func (r *run) newlyExcludes(folder string) bool {
	return slices.ContainsFunc(r.files, func(f *file) bool {
		if f.outcome != skipped || !within(f.Path, folder) {
			return false
		}
		old := r.previous[f.Path]
		return old != nil && old.HasResult()
	})
}

func (r *run) folderName(f *folder) string {
	return secret.Mask(strings.TrimSuffix(path.Base(path.Join(r.tree.Root, f.Path)), ".git"))
}

// onlyMoved reports whether the last scan finished with the very same results,
// at most under other paths. Moving files is not worth a request.
func (r *run) onlyMoved() bool {
	if r.last == nil || r.last.Stopped != "" || r.last.Analyst != r.report.Analyst {
		return false
	}
	for _, old := range r.oldSummaries {
		if old.Failed {
			return false
		}
	}
	before, now := map[record.FileKey]int{}, map[record.FileKey]int{}
	for _, old := range r.previous {
		if old.HasResult() {
			before[old.ResultKey()]++
		}
	}
	for _, f := range r.files {
		if f.HasResult() {
			now[f.ResultKey()]++
		}
	}
	return maps.Equal(before, now)
}
