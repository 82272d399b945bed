package search

import (
	"errors"
	"slices"

	"irisd/internal/record"
	"irisd/store"
)

// Forget takes results that were overwritten under their keys out of the index
// of every root, since any may hold the same files. The next scan or query of
// each indexes them again.
func Forget(db *store.DB, results []record.FileKey) error {
	if len(results) == 0 {
		return nil
	}
	roots, err := db.Roots()
	if err != nil {
		return err
	}
	overwritten := make(map[record.FileKey]bool, len(results))
	for _, key := range results {
		overwritten[key] = true
	}
	for _, root := range roots {
		if err := retry(func() error { return forget(db, root, overwritten) }); err != nil {
			return err
		}
	}
	return nil
}

func forget(db *store.DB, root string, overwritten map[record.FileKey]bool) error {
	v, err := loadView(db, root)
	if err != nil {
		return err
	}
	found := false
	var readable []*segment
	for i, s := range v.Segments {
		indexed, err := v.entries(v.filesOf(i))
		if errors.Is(err, lostSegment(s.ID)) {
			found = true
			continue
		} else if err != nil {
			return err
		}
		readable = append(readable, s)
		for file := range indexed {
			if at, dead := slices.BinarySearch(s.Dead, file); !dead && overwritten[indexed[file].ResultKey()] {
				s.Dead = slices.Insert(s.Dead, at, file)
				found = true
			}
		}
	}
	if !found {
		return nil
	}
	v.Segments = readable
	v.Snapshot = record.Key{} // it covers none until it is made whole
	return v.publish()
}
