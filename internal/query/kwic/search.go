// Package kwic lists the uses of a name, a sequence of tokens or a regular
// expression in a stored scan, as a concordance, and keeps analyses of it.
//
// No token's position is stored. The index names the files that may have a use,
// and these are lexed again from their stored source, so a query finds what
// lexing every file would. That covers the files with a result, as the scan
// stored them: decoded, and with secrets masked.
package kwic

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"irisd/concordance"
	"irisd/internal/index/search"
	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/render/terminal"
	"irisd/internal/source/secret"
	"irisd/stages/outline"
	"irisd/store"
)

const (
	// MaxLines limits the lines of a concordance, which is held in memory.
	MaxLines = 250_000
	// MaxContext limits the tokens on each side of a use.
	MaxContext = 100

	// uncountedLines is how many lines are made before the total is known.
	uncountedLines = 10_000
	filesPerBatch  = 32
)

var errTooManyLines = fmt.Errorf("a concordance has at most %s, and this would have more; ask for a longer sequence, or look in one folder",
	terminal.Count(MaxLines, "line"))

// Search returns a tree of one node, with the uses at a place in order of path
// and position.
func Search(ctx context.Context, db *store.DB, place *query.Place, q *Query) (*Tree, error) {
	scan := place.Scan
	lines, err := findLines(ctx, db, scan, place.Path, q)
	if err == nil && len(lines) == 0 && place.Path != "" {
		_, err = place.Entries() // tells a wrong path from one without uses
	}
	if err != nil {
		return nil, err
	}
	origin := record.SavedConcordance{Query: q.ConcordanceQuery, Root: scan.Root, Path: place.Path, Scan: scan.ID, Snapshot: scan.Snapshot}
	return plant(ctx, db, origin, lines), nil
}

func findLines(ctx context.Context, db *store.DB, scan *record.Scan, path string, q *Query) ([]concordance.Line, error) {
	entries, err := candidates(db, scan, path, q)
	if err != nil {
		return nil, err
	}
	return linesIn(ctx, db, entries, q)
}

// linesIn returns the uses in some files. A line takes far more memory than
// finding it does, so more than a few are counted before they are made.
func linesIn(ctx context.Context, db *store.DB, entries []record.Entry, q *Query) ([]concordance.Line, error) {
	lines, err := collect(ctx, db, entries, q, uncountedLines)
	if !errors.Is(err, errTooManyLines) {
		return lines, err
	}
	total, err := eachUsing(ctx, db, entries, q, MaxLines, func(int, []*file) error { return nil })
	if err == nil && q.Reserve != nil {
		err = q.Reserve(total)
	}
	if err != nil {
		return nil, err
	}
	return collect(ctx, db, entries, q, MaxLines)
}

// collect makes the lines of all uses, unless there are more than limit.
func collect(ctx context.Context, db *store.DB, entries []record.Entry, q *Query, limit int) ([]concordance.Line, error) {
	found := make([][]concordance.Line, len(entries))
	_, err := eachUsing(ctx, db, entries, q, limit, func(start int, files []*file) error {
		if err := describe(db, files); err != nil {
			return err
		}
		for _, f := range files {
			if q.Outbound {
				f.maskDescription()
			}
			found[start] = append(found[start], f.lines(q.Context)...)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	return slices.Concat(found...), nil
}

// eachUsing is eachBatch for the files that have uses. It counts those, and
// stops once there are more than limit.
func eachUsing(ctx context.Context, db *store.DB, entries []record.Entry, q *Query, limit int, visit func(start int, files []*file) error) (int, error) {
	var total atomic.Int64
	err := eachBatch(ctx, db, entries, func(start int, files []*file) error {
		for _, f := range files {
			if q.Outbound && q.mayMatch(f.text) {
				f.text = secret.MaskSource(f.entry.Path, f.text)
			}
			f.uses, f.tokens = q.find(f.language, f.text)
			if total.Add(int64(len(f.uses))) > int64(limit) {
				return errTooManyLines
			}
		}
		return visit(start, slices.DeleteFunc(files, func(f *file) bool { return len(f.uses) == 0 }))
	})
	return int(total.Load()), err
}

// candidates returns the files at or below a path that may have a use.
func candidates(db *store.DB, scan *record.Scan, path string, q *Query) ([]record.Entry, error) {
	if len(q.words) == 0 {
		entries, err := db.Entries(scan.Snapshot, path)
		if errors.Is(err, store.ErrNotFound) {
			return nil, nil
		}
		return withSource(entries), err
	}
	x, err := search.Open(db, scan)
	if err != nil {
		return nil, err
	}
	entries, err := x.Containing(q.words...)
	return slices.DeleteFunc(entries, func(e record.Entry) bool {
		return path != "" && !strings.HasPrefix(e.Path+"/", path+"/")
	}), err
}

func withSource(entries []record.Entry) []record.Entry {
	return slices.DeleteFunc(entries, func(e record.Entry) bool { return !e.HasResult() })
}

// eachBatch calls visit, from several goroutines, with the files of all entries:
// a few at a time, and with the index of the first.
func eachBatch(ctx context.Context, db *store.DB, entries []record.Entry, visit func(start int, files []*file) error) error {
	group, ctx := errgroup.WithContext(ctx)
	workers := runtime.GOMAXPROCS(0)
	group.SetLimit(workers)
	size := min(filesPerBatch, len(entries)/workers+1)
	for start := 0; start < len(entries); start += size {
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			files, err := load(db, entries[start:min(start+size, len(entries))])
			if err != nil {
				return err
			}
			return visit(start, files)
		})
	}
	return group.Wait()
}

func load(db *store.DB, entries []record.Entry) ([]*file, error) {
	hashes := make([]record.Hash, len(entries))
	for i := range entries {
		hashes[i] = entries[i].Hash
	}
	texts, err := db.Sources(hashes)
	if err != nil {
		return nil, err
	}
	files := make([]*file, len(entries))
	for i := range entries {
		e := &entries[i]
		language := outline.Lookup(e.Outline, e.Language)
		if language == nil || texts[i] == nil {
			return nil, fmt.Errorf("the stored source of %s is damaged, or in a language unknown to this version; run irisd db repair and scan again", e.Path)
		}
		files[i] = &file{entry: e, language: language, text: *texts[i]}
	}
	return files, nil
}

// frequencies counts the tokens of all the files that a tree's query looked in.
func frequencies(ctx context.Context, db *store.DB, origin *record.SavedConcordance) (counts map[string]int, total int, err error) {
	entries, err := db.Entries(origin.Snapshot, origin.Path)
	if err != nil {
		return nil, 0, fmt.Errorf("cannot count the words of scan %s; run the query again on the latest: %w", origin.Scan, err)
	}
	counts = map[string]int{}
	var mu sync.Mutex
	err = eachBatch(ctx, db, withSource(entries), func(_ int, files []*file) error {
		inBatch := map[string]int{}
		for _, f := range files {
			for _, token := range f.language.Tokens(f.text) {
				inBatch[token.Text(f.text)]++
			}
		}
		mu.Lock()
		defer mu.Unlock()
		for word, n := range inBatch {
			counts[word] += n
			total += n
		}
		return nil
	})
	return counts, total, err
}
