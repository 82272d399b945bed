package pipeline

import (
	"cmp"
	"context"
	"sync"
	"time"

	"irisd/internal/index/search"
	"irisd/internal/record"
	"irisd/stages/outline"
	"irisd/stages/xrefs"
	"irisd/store"
)

// A recorder stores what a scan finds. Only add is safe for concurrent use.
type recorder interface {
	// add stores the content of identical files, and the results of as many of them as are given.
	add(files []*File, parsed *outline.File, results []*record.Result) error
	// flush commits what add holds back, and reports the first failure of either.
	flush() error
	saveStatDigests(digests []uint64) error
	saveScan(ctx context.Context, entries []record.Entry, summaries []record.Summary) error
	close()
}

func (sc *scan) newRecorder(ctx context.Context) (recorder, error) {
	if sc.options.DryRun {
		return discarder{}, nil
	}
	// The pin keeps a sweep from taking results that no scan points to yet.
	unpin, err := sc.db.Pin(ctx)
	if err != nil {
		return nil, err
	}
	w := &writer{scan: sc, unpin: unpin, flushed: time.Now()}
	if !sc.record.Comparison {
		w.index = search.NewUpdater(sc.db, sc.record.Root)
	}
	return w, nil
}

// A discarder is the recorder of a dry run.
type discarder struct{}

func (discarder) add([]*File, *outline.File, []*record.Result) error               { return nil }
func (discarder) flush() error                                                     { return nil }
func (discarder) saveStatDigests([]uint64) error                                   { return nil }
func (discarder) saveScan(context.Context, []record.Entry, []record.Summary) error { return nil }
func (discarder) close()                                                           {}

// commitInterval is short enough that a killed scan has little to do again.
const commitInterval = 2 * time.Second

// A writer gathers the workers' results into commits. The worker that fills one
// commits it, while the others go on.
type writer struct {
	*scan
	index *search.Updater // nil for the side of a comparison, which nobody searches
	unpin func()

	mu        sync.Mutex
	batches   []*store.Batch
	size      int
	flushed   time.Time
	refreshed []record.FileKey // the results that were overwritten
	err       error            // the first failure; no scan may point to what it lost
}

// contentBatch returns all that is stored of a file but its result.
func contentBatch(f *File, parsed *outline.File) *store.Batch {
	batch := &store.Batch{}
	batch.PutSource(f.Hash, parsed.Text)
	batch.PutOutline(f.OutlineKey(), parsed.Outline)
	if xrefs.Reads(parsed.Language) {
		batch.PutXrefs(f.OutlineKey(), xrefs.Extract(parsed).Encode())
	}
	return batch
}

func (w *writer) add(files []*File, parsed *outline.File, results []*record.Result) error {
	batch := contentBatch(files[0], parsed)
	for i, result := range results {
		f := files[i]
		if i == 0 || result != results[i-1] {
			batch.PutResult(f.ResultKey(), result)
		}
		if w.index != nil {
			w.index.Add(*f.Entry, parsed.Text, parsed.Outline, result)
		}
	}
	var refreshed []record.FileKey
	for _, f := range files {
		if f.refresh && f.HasResult() {
			refreshed = append(refreshed, f.ResultKey())
		}
	}

	w.mu.Lock()
	w.batches = append(w.batches, batch)
	w.size += batch.Size()
	w.refreshed = append(w.refreshed, refreshed...)
	due := w.size >= store.CommitSize || time.Since(w.flushed) >= commitInterval
	w.mu.Unlock()
	if !due {
		return nil
	}
	return w.flush()
}

func (w *writer) flush() error {
	w.mu.Lock()
	batches := w.batches
	w.batches = nil
	w.size = 0
	w.flushed = time.Now()
	w.mu.Unlock()

	var err error
	if len(batches) > 0 {
		err = w.db.Commit(batches...)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.err = cmp.Or(w.err, err)
	return w.err
}

func (w *writer) saveStatDigests(digests []uint64) error {
	return w.db.SaveStatDigests(w.record.Series(), digests)
}

// saveScan leaves the search index for last, since any query can make it again.
func (w *writer) saveScan(ctx context.Context, entries []record.Entry, summaries []record.Summary) error {
	if err := search.Forget(w.db, w.refreshed); err != nil {
		return err
	}
	if err := w.db.SaveScan(w.record, entries, summaries...); err != nil || w.index == nil {
		return err
	}
	if err := w.index.Finish(ctx, w.record, entries); err != nil && ctx.Err() == nil {
		w.warnings.add(err.Error())
	}
	return nil
}

func (w *writer) close() { w.unpin() }
