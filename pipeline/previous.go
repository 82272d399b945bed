package pipeline

import (
	"errors"

	"irisd/internal/record"
	"irisd/store"
)

// A previousScan is what the last scan of the root found. It is empty for a
// root that was never scanned.
type previousScan struct {
	record.Scan
	entries     map[string]record.Entry   // by path
	summaries   map[string]record.Summary // by path
	statDigests []uint64                  // sorted
}

// loadPrevious reads the scan that next follows. A work tree's scan follows the
// last of the work tree, whatever revisions were scanned since.
func loadPrevious(db *store.DB, next *record.Scan) (*previousScan, error) {
	find := db.CurrentScan
	if next.Rev != "" {
		find = db.LatestScan
	}
	last, err := find(next.Root)
	if errors.Is(err, store.ErrNotFound) {
		return &previousScan{}, nil
	}
	if err != nil {
		return nil, err
	}
	// Doing without a damaged snapshot only costs the old results of files that fail now.
	entries, summaries, _ := db.Contents(last.Snapshot, "")
	previous := &previousScan{Scan: *last, entries: make(map[string]record.Entry, len(entries)), summaries: summaries}
	for _, e := range entries {
		previous.entries[e.Path] = e
	}
	previous.statDigests, err = db.StatDigests(next.Root)
	return previous, err
}
