package search

import (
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
	r, err := loadReader(db, root)
	if err != nil {
		return err
	}
	changed, err := r.markDead(func(_ *segment, e *record.Entry) bool { return overwritten[e.ResultKey()] })
	if err != nil || !changed {
		return err
	}
	r.Snapshot = record.Key{} // This makes the next scan or query update the index.
	return r.publish()
}
