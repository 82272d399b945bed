package store

// A comparison reads the same two snapshots at each of its steps. This file lets it
// decode them once.

import (
	"maps"
	"slices"
	"sync"

	"irisd/internal/record"
)

// RememberSnapshots has db keep in memory each snapshot that is read whole. A snapshot never
// changes, but they add up, so this is for a command and not for a server. Call it before db is shared.
func (db *DB) RememberSnapshots() { db.remembered = &sync.Map{} }

// Contents is like Entries, and also returns the summaries of the folder at
// path and of those below it, by their paths.
func (db *DB) Contents(snapshot record.Key, path string) ([]record.Entry, map[string]record.Summary, error) {
	if db.remembered == nil || path != "" {
		contents, err := db.TopContents(snapshot, path, 0)
		return contents.Entries, contents.Summaries, err
	}
	known, _ := db.remembered.Load(snapshot)
	whole, isKnown := known.(Contents)
	if !isKnown {
		var err error
		whole, err = db.TopContents(snapshot, "", 0)
		if err != nil {
			return nil, nil, err
		}
		db.remembered.Store(snapshot, whole)
	}
	return slices.Clone(whole.Entries), maps.Clone(whole.Summaries), nil
}
