package store

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"encoding/json"
	"fmt"
	"slices"

	bolt "go.etcd.io/bbolt"

	"irisd/internal/record"
)

// A storedScan hides from JSON those fields of a scan that may hold a path.
type storedScan struct {
	record.Scan
	Root    rawString `json:"root"`
	Stopped rawString `json:"stopped,omitempty"`
}

// decodeScan returns the scan in v, or nil if there is none.
func decodeScan(v value) *record.Scan {
	stored := decode[storedScan](v)
	if stored == nil {
		return nil
	}
	stored.Scan.Root, stored.Scan.Stopped = string(stored.Root), string(stored.Stopped)
	stored.StopCause = cmp.Or(stored.StopCause, stopCauseOf(stored.Scan.Stopped))
	return &stored.Scan
}

func scanKey(root record.Key, serial uint64) []byte {
	return binary.BigEndian.AppendUint64(root[:], serial)
}

// SaveScan stores entries and summaries, in any order, sets scan.Snapshot, and
// then records scan as the latest of its root. Commit first what the entries
// point to.
func (db *DB) SaveScan(scan *record.Scan, entries []record.Entry, summaries ...record.Summary) error {
	snapshot, err := db.saveSnapshot(entries, summaries)
	if err != nil {
		return err
	}
	scan.Snapshot = snapshot
	content, err := json.Marshal(storedScan{*scan, rawString(scan.Root), rawString(scan.Stopped)})
	if err != nil {
		return fmt.Errorf("cannot save the scan of %s: %w", scan.Root, err)
	}
	v := pack(0, content)
	return db.transact(writing, func(tx *bolt.Tx) error {
		b, err := writableBucket(tx, scans)
		if err != nil {
			return err
		}
		if err := pagesOf(tx).vet(b, nil); err != nil {
			return err
		}
		// A serial keeps scans in order even if the clock is set back.
		serial, err := b.NextSequence()
		if err != nil {
			return err
		}
		key := scanKey(record.KeyOf(scan.Root), serial)
		if err := b.Put(key, v.seal(key)); err != nil {
			return err
		}
		return tx.Commit()
	})
}

// Roots returns every root that has a scan, sorted.
func (db *DB) Roots() ([]string, error) {
	var values []value
	err := db.viewScans(func(c *bolt.Cursor) {
		var seen record.Key
		for key, v := c.First(); key != nil; key, v = c.Next() {
			if !bytes.HasPrefix(key, seen[:]) && value(v).sound(key) {
				values, seen = append(values, slices.Clone(v)), record.Key(key)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	var roots []string
	for _, v := range values {
		if scan := decodeScan(v); scan != nil {
			roots = append(roots, scan.Root)
		}
	}
	slices.Sort(roots)
	return roots, nil
}

// Scans returns the undamaged scans of root in the order they were saved.
func (db *DB) Scans(root string) ([]record.Scan, error) {
	var values []value
	err := db.visitPrefixed(scans, plainKey(record.KeyOf(root)), func(_ []byte, v value) { values = append(values, slices.Clone(v)) })
	if err != nil {
		return nil, err
	}
	var found []record.Scan
	for _, v := range values {
		if scan := decodeScan(v); scan != nil {
			found = append(found, *scan)
		}
	}
	return found, nil
}

// LatestScan returns the scan of root that was saved last. If that is damaged,
// the error wraps ErrNotFound: an older scan must not pass for the latest.
func (db *DB) LatestScan(root string) (*record.Scan, error) {
	digest := record.KeyOf(root)
	var latest value
	err := db.viewScans(func(c *bolt.Cursor) {
		var lastKey, last []byte
		for key, v := c.First(); key != nil; key, v = c.Next() {
			if isOfRoot(key, v, digest) {
				lastKey, last = key, v
			}
		}
		if value(last).sound(lastKey) {
			latest = slices.Clone(last)
		}
	})
	if err != nil {
		return nil, err
	}
	scan := decodeScan(latest)
	if scan == nil {
		return nil, explain(db.path, fmt.Errorf("latest scan of %s: %w", root, ErrNotFound))
	}
	return scan, nil
}

// CurrentScan returns the scan that stands for root as it is now: the latest of
// its work tree, or the latest of all if only revisions of it were scanned.
func (db *DB) CurrentScan(root string) (*record.Scan, error) {
	latest, err := db.LatestScan(root)
	if err != nil || latest.Rev == "" {
		return latest, err
	}
	scans, err := db.Scans(root)
	if err != nil {
		return nil, err
	}
	for i := range slices.Backward(scans) {
		if scans[i].Rev == "" {
			return &scans[i], nil
		}
	}
	return latest, nil
}

// isOfRoot reports whether a scan is root's, even if its key no longer says so.
func isOfRoot(key []byte, v value, root record.Key) bool {
	return bytes.HasPrefix(key, root[:]) || len(key) > len(root) && !v.sound(key) && v.sound(slices.Concat(root[:], key[len(root):]))
}

// viewScans calls read with a cursor on the scans, if there are any.
func (db *DB) viewScans(read func(*bolt.Cursor)) error {
	return db.view(func(tx *bolt.Tx) error {
		if b := tx.Bucket([]byte(scans)); b != nil {
			if err := pagesOf(tx).vet(b, nil); err != nil {
				return err
			}
			read(b.Cursor())
		}
		return nil
	})
}
