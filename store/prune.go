package store

import (
	"encoding/json"
	"fmt"
	"slices"

	"irisd/internal/record"
)

// receipts holds the deleted scans that had used a model, each under its old
// key and without its snapshot.
const receipts bucket = "receipts"

// DeleteScans removes the records of the scans of root that have these ids,
// but never the latest. One that used a model leaves a receipt in the same
// step. The contents that they point to stay.
func (db *DB) DeleteScans(root string, ids []string) error {
	var stored []item
	err := db.visitPrefixed(scans, plainKey(record.KeyOf(root)), func(key []byte, v value) {
		stored = append(stored, item{scans, slices.Clone(key), slices.Clone(v)})
	})
	if err != nil || len(stored) == 0 {
		return err
	}
	ids = slices.Sorted(slices.Values(ids))
	for chunk := range slices.Chunk(stored[:len(stored)-1], chunkSize) {
		var changes []item
		for _, old := range chunk {
			scan := decodeScan(old.value)
			if scan == nil {
				continue
			}
			if _, doomed := slices.BinarySearch(ids, scan.ID); !doomed {
				continue
			}
			changes = append(changes, item{scans, old.key, nil})
			if scan.Strategy == "" { // only a model has one
				continue
			}
			scan.Snapshot = record.Key{}
			content, err := json.Marshal(storedScan{*scan, rawString(scan.Root), rawString(scan.Stopped)})
			if err != nil {
				return fmt.Errorf("cannot keep the receipt of scan %s: %w", scan.ID, err)
			}
			changes = append(changes, item{receipts, old.key, pack(0, content).seal(old.key)})
		}
		if err := db.write(changes); err != nil {
			return err
		}
	}
	return nil
}

// Receipts returns the deleted scans of root that had used a model, in the
// order they were saved. They have all their figures, but no Snapshot. Whoever
// adds up spending needs them beside Scans.
func (db *DB) Receipts(root string) ([]record.Scan, error) {
	var found []record.Scan
	err := db.visitPrefixed(receipts, plainKey(record.KeyOf(root)), func(_ []byte, v value) {
		if scan := decodeScan(v); scan != nil {
			found = append(found, *scan)
		}
	})
	return found, err
}
