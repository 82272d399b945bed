package pipeline

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"irisd/internal/record"
	"irisd/internal/secret"
	"irisd/internal/source/rules"
	"irisd/internal/tokens"
	"irisd/stages"
	"irisd/stages/outline"
	"irisd/store"
)

// analyze settles files that have no result. It returns those that turned out
// to have changed since the survey, and why it stopped early, if it did.
func (r *run) analyze(ctx context.Context, files []*file) (changed []*file, stopped error) {
	if len(files) == 0 {
		return nil, nil
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	// Keys begin with the hash, so in its order a commit rewrites a few pages and
	// not one for each value. A model does better with a folder's files together.
	if r.model == nil {
		slices.SortStableFunc(files, func(a, b *file) int { return bytes.Compare(a.Hash[:], b.Hash[:]) })
	} else {
		slices.SortStableFunc(files, deepestFirst)
	}
	// Files that failed last time go last, so that they never hold up the rest.
	groups := groupIdentical(slices.Concat(
		slices.DeleteFunc(slices.Clone(files), r.failedBefore),
		slices.DeleteFunc(files, func(f *file) bool { return !r.failedBefore(f) })))
	moved, early := make([]bool, len(groups)), r.earlySummaries()
	var source atomic.Int64
	d := newDispatcher(r)
	d.finished = func(done int) {
		if r.options.Progress != nil {
			r.options.Progress(done, len(groups))
		}
	}
	stopped = d.run(ctx, len(groups), func(ctx context.Context, i int, t *task) {
		defer failOnPanic(groups[i]...)
		first := groups[i][0]
		hash := first.Hash
		t.refresh = slices.ContainsFunc(groups[i], func(f *file) bool { return r.refreshes(f.Path) })
		loaded := r.load(first)
		if loaded == nil || loaded.Hash != hash {
			moved[i], first.stamp = true, ""
			return
		}
		parsed, result, err := r.examine(ctx, first, loaded.Text, t)
		switch {
		case errors.Is(err, errStopped):
			return
		case err != nil:
			for _, f := range groups[i] {
				f.reject(err)
			}
			return
		}
		if t.paid {
			source.Add(int64(tokens.Count(loaded.Text)))
		}
		result.Metadata.Encoding = loaded.Encoding
		if r.keep(groups[i], parsed, result, t) != nil {
			stop() // the writer's last flush reports why
			return
		}
		for _, f := range groups[i] {
			early.done(f.Path, t)
		}
	})
	r.report.Tokens.Source += int(source.Load())

	for i, group := range groups {
		for _, f := range group {
			if moved[i] && f.outcome == pending {
				changed = append(changed, f)
			}
		}
	}
	return changed, stopped
}

// failOnPanic, when deferred, has a bug that some files bring out fail those
// files, and not the scan or the server that runs it.
func failOnPanic(files ...*file) {
	if cause := recover(); cause != nil {
		for _, f := range files {
			f.fail(fmt.Errorf("irisd has a bug that this file brings out (%v); please report it, and exclude the file meanwhile", cause))
		}
	}
}

func (r *run) failedBefore(f *file) bool {
	old := r.previous[f.Path]
	return old != nil && old.Failed != "" && !old.IsPending()
}

// groupIdentical gathers files of one content and language, which need one
// analysis between them.
func groupIdentical(files []*file) [][]*file {
	var groups [][]*file
	type identity struct {
		outline record.FileKey
		names   *rules.Names
	}
	index := map[identity]int{}
	for _, f := range files {
		key := identity{f.OutlineKey(), f.names}
		i, known := index[key]
		if !known {
			i, index[key], groups = len(groups), len(groups), append(groups, nil)
		}
		groups[i] = append(groups[i], f)
	}
	return groups
}

// examine parses and analyses one file. Its secrets are masked first, so that
// neither a model nor the database sees them.
func (r *run) examine(ctx context.Context, f *file, text string, t *task) (parsed *outline.File, result *record.Result, err error) {
	if parsed, err = f.language.Parse(secret.Mask(text, r.options.Secrets...)); err != nil {
		return nil, nil, err
	}
	for _, model := range r.models {
		result, err = modelFor(model, f).Analyze(ctx, parsed, f.Path, f.Hash, t.ask)
		if err == nil || r.model != nil {
			return parsed, result, err
		}
	}
	return parsed, stages.Local(parsed), nil
}

// keep stores a result, and settles the identical files that it is for.
func (r *run) keep(group []*file, parsed *outline.File, result *record.Result, t *task) error {
	first, model := group[0], r.model
	byModel := result.Metadata.Analyst != record.LocalAnalyst
	if byModel {
		model = r.options.stagesModel(result.Metadata.Analyst, result.Metadata.Strategy)
	}
	key := recipe(modelFor(model, first), first.language)
	for _, f := range group {
		f.Result, f.Paid, f.intent = key, model != nil, result.Intent
		f.outcome, f.partial = cached, parsed.Partial != ""
		if !r.options.DryRun {
			r.index.Add(f.Entry, parsed.Text, parsed.Outline, result)
		}
	}
	if first.outcome = analyzed; byModel && !t.paid {
		first.outcome = reused
	}
	var batch store.Batch
	batch.PutSource(first.Hash, parsed.Text)
	batch.PutOutline(first.OutlineKey(), parsed.Outline)
	batch.PutResult(first.ResultKey(), result)
	return r.writer.add(&batch)
}
