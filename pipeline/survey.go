package pipeline

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"irisd/internal/record"
	"irisd/internal/secret"
	"irisd/internal/source"
	"irisd/internal/source/rules"
	"irisd/stages"
	"irisd/stages/outline"
	"irisd/store"
)

// survey skips what is not to be analysed, hashes the rest, and settles the
// files whose first cache key is known. It returns the others.
func (r *run) survey(ctx context.Context, files []*file) ([]*file, error) {
	var next atomic.Int64
	var workers sync.WaitGroup
	for range r.options.workers() {
		workers.Go(func() {
			for i := next.Add(1) - 1; i < int64(len(files)) && ctx.Err() == nil; i = next.Add(1) - 1 {
				r.identify(files[i])
			}
		})
	}
	workers.Wait()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	files = slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.outcome != pending })
	if r.model == nil {
		var err error
		if files, err = r.settlePaid(files); err != nil {
			return nil, err
		}
	}
	files, err := r.settleCached(files, r.model)
	if err != nil {
		return nil, err
	}
	return files, r.restoreOutlines(ctx)
}

// restoreOutlines parses and stores the files that have a result but no outline
// of today's version. A paid result outlives changes to parsing and masking.
func (r *run) restoreOutlines(ctx context.Context) error {
	var unsure []*file
	var keys []record.FileKey
	for _, f := range r.files {
		old := r.previous[f.Path]
		if f.outcome == cached && f.Paid && (old == nil || old.OutlineKey() != f.OutlineKey()) {
			unsure = append(unsure, f)
			keys = append(keys, f.OutlineKey())
		}
	}
	stored, err := r.db.HasOutlines(keys)
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(r.options.workers())
	for i, f := range unsure {
		if !stored[i] && ctx.Err() == nil {
			group.Go(func() error { return r.restoreOutline(f) })
		}
	}
	return cmp.Or(group.Wait(), ctx.Err())
}

func (r *run) restoreOutline(f *file) error {
	defer failOnPanic(f)
	loaded := r.load(f)
	if loaded == nil {
		return nil
	}
	if loaded.Hash != f.Hash {
		f.fail(errChanged)
		return nil
	}
	parsed, err := f.language.Parse(secret.Mask(loaded.Text, r.options.Secrets...))
	if err != nil {
		f.reject(err)
		return nil
	}
	var batch store.Batch
	batch.PutSource(f.Hash, parsed.Text)
	batch.PutOutline(f.OutlineKey(), parsed.Outline)
	return r.writer.add(&batch)
}

// identify finds a file's language and hash, or the reason to leave it.
func (r *run) identify(f *file) {
	defer failOnPanic(f)
	if f.Skipped != "" {
		f.skip(f.Skipped)
		return
	}
	if r.recognise(f) {
		return
	}
	if loaded := r.load(f); loaded != nil {
		f.Hash, f.language, f.Language = loaded.Hash, loaded.Language, loaded.Language.Name()
		f.Outline = f.language.Key()
	}
	f.witness = r.witnessOf(f, &f.Entry)
}

// load reads a file. If it cannot, it settles the file and returns nil.
func (r *run) load(f *file) *source.File {
	read := func(limit int) ([]byte, error) {
		data, err := r.tree.Read(f.Path, limit)
		if err != nil {
			f.stamp = "" // the next attempt may fare better
		}
		return data, err
	}
	loaded, err := source.Load(f.Path, f.size, read, r.options.Generated)
	if err != nil {
		f.reject(err)
	}
	return loaded
}

// reject settles a file that cannot be analysed.
func (f *file) reject(err error) {
	if skip, ok := errors.AsType[record.Skip](err); ok {
		f.skip(string(skip))
	} else {
		f.fail(err)
	}
}

// recipe is the half of the first cache key that is not the file's. A nil
// model stands for the local analyst.
func recipe(model *stages.Model, language *outline.Language) record.Key {
	if model == nil {
		return stages.LocalKey(language)
	}
	return model.Key(language)
}

// settleCached settles the files that have a result from an analyst, and
// returns the others.
func (r *run) settleCached(files []*file, model *stages.Model) ([]*file, error) {
	type recipeInputs struct {
		language *outline.Language
		names    *rules.Names
	}
	recipes := map[recipeInputs]record.Key{}
	return r.settle(files, func(f *file) (_, result record.Key, paid bool) {
		if model == nil && r.wasPaid(f) {
			return f.Outline, record.Key{}, false // the second cache comes first
		}
		if r.refreshes(f.Path) {
			return f.Outline, record.Key{}, false
		}
		inputs := recipeInputs{f.language, f.names}
		if recipes[inputs].IsZero() {
			recipes[inputs] = recipe(modelFor(model, f), f.language)
		}
		return f.Outline, recipes[inputs], model != nil
	})
}

// settle gives each file the keys that are proposed for it, if the database
// has that result. It returns the other files.
func (r *run) settle(files []*file, propose func(*file) (outline, result record.Key, paid bool)) (missing []*file, err error) {
	var proposals []record.Entry
	var asking []*file
	var keys []record.FileKey
	for _, f := range files {
		e := f.Entry
		if e.Outline, e.Result, e.Paid = propose(f); e.HasResult() {
			proposals, asking, keys = append(proposals, e), append(asking, f), append(keys, e.ResultKey())
		}
	}
	present, err := r.db.Probe(keys)
	if err != nil {
		return nil, err
	}
	for i, f := range asking {
		if present[i].Found {
			f.Entry, f.outcome, f.partial = proposals[i], cached, present[i].Partial
		}
	}
	return slices.DeleteFunc(files, func(f *file) bool { return f.outcome != pending }), nil
}
