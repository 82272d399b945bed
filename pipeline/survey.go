package pipeline

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"

	"irisd/internal/record"
	"irisd/internal/source"
	"irisd/stages"
	"irisd/stages/outline"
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
	return r.settleCached(slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.outcome != pending }), r.recipe)
}

// identify finds a file's language and hash, or the reason to leave it.
func (r *run) identify(f *file) {
	if f.Skipped == "" {
		f.Skipped = r.options.excludes(f.Path)
	}
	if f.Skipped != "" {
		f.skip(f.Skipped)
		return
	}
	if loaded := r.load(f); loaded != nil {
		f.Hash, f.language, f.Language = loaded.Hash, loaded.Language, loaded.Language.Name()
		f.Outline = f.language.Key()
	}
}

// load reads a file. If it cannot, it settles the file and returns nil.
func (r *run) load(f *file) *source.File {
	read := func(limit int) ([]byte, error) { return r.tree.Read(f.Path, limit) }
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

// recipe is the half of the first cache key that the options decide.
func (r *run) recipe(language *outline.Language) record.Key {
	if r.model == nil {
		return stages.LocalKey(language)
	}
	return r.model.Key(language)
}

// settleCached settles the files that have a result under a recipe, and
// returns the others.
func (r *run) settleCached(files []*file, recipe func(*outline.Language) record.Key) ([]*file, error) {
	recipes := map[*outline.Language]record.Key{}
	keys := make([]record.FileKey, len(files))
	for i, f := range files {
		if recipes[f.language].IsZero() {
			recipes[f.language] = recipe(f.language)
		}
		keys[i] = record.FileKey{Hash: f.Hash, Recipe: recipes[f.language]}
	}
	present, err := r.db.Probe(keys)
	if err != nil {
		return nil, err
	}
	var missing []*file
	for i, f := range files {
		if present[i].Found {
			f.Result, f.outcome, f.partial = keys[i].Recipe, cached, present[i].Partial
		} else {
			missing = append(missing, f)
		}
	}
	return missing, nil
}
