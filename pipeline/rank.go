package pipeline

// This file ranks the files before a model sees any, so that it is spent on the most central.

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"irisd/internal/index/links"
	"irisd/internal/record"
	"irisd/internal/source/role"
	"irisd/stages"
	"irisd/store"
)

// needsRanks reports whether it matters which files go to the model first.
func (sc *scan) needsRanks() bool {
	isCapped := sc.options.MaxTokens != nil || sc.options.MaxCost != nil
	return sc.model != nil && (sc.options.Top > 0 || isCapped)
}

// rank gives each file for the model its place, from 1. The product's code comes before
// tests and examples, and then a file is the earlier the more of the code depends on it.
func (sc *scan) rank(ctx context.Context, files []*File) error {
	ranks, err := sc.centrality(ctx, files)
	if err != nil {
		return err
	}
	forModel, _ := partition(files, sc.options.isForModel)
	roleOrder := func(f *File) int {
		if role.Of(f.Path) == role.Source {
			return 0
		}
		return 1
	}
	// Where links cannot tell files apart, the larger has more to explain.
	slices.SortStableFunc(forModel, func(a, b *File) int {
		return cmp.Or(
			cmp.Compare(roleOrder(a), roleOrder(b)),
			cmp.Compare(ranks[b.Path], ranks[a.Path]),
			cmp.Compare(b.size, a.size),
		)
	})
	for i, f := range forModel {
		f.place = i + 1
	}
	return nil
}

// centrality outlines and links the files. A dry run does so in a database that it throws away.
func (sc *scan) centrality(ctx context.Context, files []*File) (map[string]float64, error) {
	db := sc.db
	if sc.options.DryRun {
		dir, err := os.MkdirTemp("", "irisd-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(dir)
		db, err = store.Open(filepath.Join(dir, "ranks.db"))
		if err != nil {
			return nil, err
		}
	}
	entries, err := sc.storeOutlines(ctx, db, files)
	if err != nil {
		return nil, err
	}
	graph, err := links.Resolve(ctx, db, sc.record.Root, entries)
	if err != nil {
		return nil, err
	}
	ranks := graph.Ranks()
	return ranks, graph.Err()
}

// storeOutlines stores the outlines that db lacks, and returns the entries of the files that have one.
// It passes over a file that cannot be outlined, since the analysis will meet it again and say why.
func (sc *scan) storeOutlines(ctx context.Context, db *store.DB, files []*File) ([]record.Entry, error) {
	keys := make([]record.FileKey, len(files))
	for i, f := range files {
		keys[i] = f.OutlineKey()
	}
	isStored, err := db.HasOutlines(keys)
	if err != nil {
		return nil, err
	}
	var missing []int
	for i := range files {
		if !isStored[i] {
			missing = append(missing, i)
		}
	}
	const filesPerCommit = 512
	batches := make([]*store.Batch, len(files))
	for chunk := range slices.Chunk(missing, filesPerCommit) {
		if err := inParallel(ctx, sc.options.workers(), chunk, func(i int) { batches[i] = sc.outlineBatch(files[i]) }); err != nil {
			return nil, err
		}
		var full []*store.Batch
		for _, i := range chunk {
			if batches[i] != nil {
				full = append(full, batches[i])
				batches[i] = nil
				isStored[i] = true
			}
		}
		if err := db.Commit(full...); err != nil {
			return nil, err
		}
	}
	var entries []record.Entry
	for i, f := range files {
		if isStored[i] {
			entries = append(entries, *f.Entry)
		}
	}
	return entries, nil
}

// outlineBatch returns a file's content to be stored, or nil if it has changed or cannot be outlined.
func (sc *scan) outlineBatch(f *File) *store.Batch {
	defer failOnPanic(f)
	raw, err := stages.ReadAll(sc.reader(f))
	if err != nil || record.HashOf(raw) != f.Hash {
		return nil
	}
	parsed, _, err := stages.Parse(f.language, raw, sc.options.Secrets)
	if err != nil {
		return nil
	}
	return contentBatch(f, parsed)
}
