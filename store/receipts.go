package store

import (
	"slices"

	"irisd/internal/record"
)

// DeleteScans removes the records of the scans of root that have these ids,
// but never the latest. One that used a model leaves a receipt in the same
// step. The contents that they point to stay.
func (db *DB) DeleteScans(root string, ids []string) error {
	stored, err := db.prefixed(scans, digestOf(root))
	if err != nil || len(stored) == 0 {
		return err
	}
	unwanted := setOf(ids)
	for chunk := range slices.Chunk(stored[:len(stored)-1], chunkSize) {
		var batch Batch
		for _, old := range chunk {
			scan := decodeScan(old.value)
			if scan == nil || !unwanted[scan.ID] {
				continue
			}
			batch.delete(scans, old.key)
			if scan.Strategy != "" { // Only a scan with a model has a strategy.
				scan.Snapshot = record.Key{}
				batch.put(receipts, old.key, 0, must(encodeScan(scan)))
			}
		}
		if err := db.Commit(&batch); err != nil {
			return err
		}
	}
	return nil
}

// Receipts returns the deleted scans of root that had used a model, in the
// order they were saved. They have all their figures, but no Snapshot. Whoever
// adds up spending needs them beside Scans.
func (db *DB) Receipts(root string) ([]record.Scan, error) {
	items, err := db.prefixed(receipts, digestOf(root))
	return decodeAll(items, decodeScan), err
}

func setOf(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}
