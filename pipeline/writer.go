package pipeline

import (
	"sync"
	"time"

	"irisd/store"
)

// A commit is small enough not to keep readers waiting, and frequent enough
// that a killed scan has little to do again.
const (
	commitBytes    = 2 << 20
	commitInterval = 2 * time.Second
)

// A writer gathers the workers' batches into commits. The worker that fills
// one commits it, while the others go on.
type writer struct {
	db      *store.DB
	discard bool // in a dry run

	mu      sync.Mutex
	batches []*store.Batch
	size    int
	flushed time.Time
	err     error // the first failure; what it lost must not be recorded
}

func (w *writer) add(batch *store.Batch) error {
	w.mu.Lock()
	w.batches, w.size = append(w.batches, batch), w.size+batch.Size()
	due := w.size >= commitBytes || time.Since(w.flushed) >= commitInterval
	w.mu.Unlock()
	if !due {
		return nil
	}
	return w.flush()
}

func (w *writer) flush() error {
	w.mu.Lock()
	batches := w.batches
	w.batches, w.size, w.flushed = nil, 0, time.Now()
	w.mu.Unlock()

	var err error
	if len(batches) > 0 && !w.discard {
		err = w.db.Commit(batches...)
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.err == nil {
		w.err = err
	}
	return w.err
}
