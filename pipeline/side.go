package pipeline

// This file scans one side of a comparison. Such a scan is stored in a series
// apart, so it changes nothing that is shown of its root.

import (
	"context"
	"errors"
	"slices"
	"time"

	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/source/walk"
	"irisd/store"
)

// ScanSide is Scan for a tree that is to be compared with another. If an earlier
// comparison found the very same, nothing is recorded, and the report is of that scan.
func (s *Scanner) ScanSide(ctx context.Context, db *store.DB, tree *walk.Tree, isEarlier bool) (*Report, error) {
	side := s.newRecord(tree, time.Now())
	side.Comparison = true
	side.EarlierSide = isEarlier
	side.Rev = ""
	if tree.IsRevision() {
		side.Rev = tree.Commit // The name that it went by may move on.
	}
	return s.scanTree(ctx, db, tree, side)
}

// loadBeforeSide returns what a side builds on: the last scan of its series, or else
// the root's current scan. The paid results of the current scan count either way.
func loadBeforeSide(db *store.DB, side *record.Scan) (*previousScan, error) {
	current, err := db.CurrentScan(side.Root)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
		return nil, err
	}
	series, err := db.Scans(side.Series())
	switch {
	case err != nil:
		return nil, err
	case len(series) == 0 && current == nil:
		return &previousScan{}, nil
	case len(series) == 0:
		return readPrevious(db, current)
	}
	last := &series[len(series)-1]
	for i := range series {
		if series[i].Commit == side.Commit {
			last = &series[i]
		}
	}
	previous, err := readPrevious(db, last)
	if err != nil || current == nil {
		return previous, err
	}
	previous.paidSnapshot = current.Snapshot
	return previous, nil
}

// storedSide returns the report of an earlier scan that found what this one has, or nil.
// A scan that has made requests must be recorded, for what it spent.
func (sc *scan) storedSide(p *plan) (*Report, error) {
	if sc.analyst.Spent().Requests > 0 {
		return nil, nil
	}
	series, err := sc.db.Scans(sc.record.Series())
	if err != nil {
		return nil, err
	}
	// This gives a failed file its final form, which link would give it too.
	sc.keepLastResults(p.files, nil)
	for _, old := range slices.Backward(series) {
		if query.VersionOf(&old) != query.VersionOf(sc.record) || old.Stopped != "" {
			continue
		}
		stored, err := sc.db.Entries(old.Snapshot, "")
		if err != nil || !slices.Equal(stored, p.entries) {
			continue
		}
		if old.ID == series[len(series)-1].ID {
			err = sc.renewStatDigests(p)
		}
		return &Report{Scan: old, Entries: p.entries}, err
	}
	return nil, nil
}

// manyRereads is how many files must have been read needlessly before that is worth a write.
const manyRereads = 200

// renewStatDigests stores those of a side that is otherwise stored already, if most of its
// time went on reading files, as it does after a new checkout or an upgrade.
func (sc *scan) renewStatDigests(p *plan) error {
	digests := statDigestsOf(p.files)
	unknown := 0
	for _, digest := range digests {
		if _, found := slices.BinarySearch(sc.previous.statDigests, digest); !found {
			unknown++
		}
	}
	if unknown < manyRereads {
		return nil
	}
	return sc.recorder.saveStatDigests(digests)
}
