package store

import (
	"cmp"
	"maps"
	"slices"

	bolt "go.etcd.io/bbolt"

	"irisd/internal/record"
)

// swept lists the buckets that a sweep takes from, in its order. If it is cut
// short, no result is left without its source.
var swept = []bucket{results, outlines, sources, folders, blobs, indices, witnesses, absences}

// A Removal is what a sweep or a purge took, or would take.
type Removal struct {
	Records Counts `json:"records"`
	// Bytes is the size of their keys and values.
	Bytes int `json:"bytes"`
}

// Sweep deletes the folders, results, outlines, sources, parts of prompts and
// indices that nothing points to. Answers and requests always stay. The room is
// used again, but the file does not shrink. Call it after DeleteScans. While a
// scan runs it does nothing, and the error wraps ErrBusy.
func (db *DB) Sweep() (*Removal, error) {
	release, err := db.excludeScans()
	if err != nil {
		return nil, err
	}
	defer release()
	im, doomed, removal, err := db.plan(func(*image) {})
	if err != nil {
		return nil, err
	}
	slices.SortFunc(doomed, func(a, b address) int {
		return cmp.Or(cmp.Compare(slices.Index(swept, a.bucket), slices.Index(swept, b.bucket)), byAddress(a, b))
	})
	commit := im.file.Tx
	for chunk := range slices.Chunk(doomed, chunkSize) {
		commit++
		if err := db.deleteIn(commit, chunk); err != nil {
			return nil, err
		}
	}
	return removal, nil
}

// deleteIn deletes records, provided that this is the commit with that number.
// Any other writer may have come to point to them.
func (db *DB) deleteIn(commit uint64, doomed []address) error {
	return db.transact(writing, func(tx *bolt.Tx) error {
		if uint64(tx.ID()) != commit {
			return ErrBusy
		}
		for _, a := range doomed {
			if err := tx.Bucket([]byte(a.bucket)).Delete([]byte(a.key)); err != nil {
				return err
			}
		}
		return tx.Commit()
	})
}

// PlanSweep returns what Sweep would take once the scans with these ids were
// deleted. It changes nothing.
func (db *DB) PlanSweep(deleted []string) (*Removal, error) {
	deleted = slices.Sorted(slices.Values(deleted))
	_, _, removal, err := db.plan(func(im *image) {
		for _, a := range im.in(scans) {
			if scan := decodeScan(im.records[a]); scan != nil {
				if _, found := slices.BinarySearch(deleted, scan.ID); found {
					delete(im.records, a)
				}
			}
		}
	})
	if err == nil {
		delete(removal.Records, string(scans))
	}
	return removal, err
}

// plan edits and sweeps an image of the database, and returns what went.
func (db *DB) plan(edit func(*image)) (*image, []address, *Removal, error) {
	data, err := db.copyFile()
	if err != nil {
		return nil, nil, nil, err
	}
	im := readImage(data)
	before := maps.Clone(im.records)
	edit(im)
	im.requireNoted(im.sweep())
	gone, removal := im.lacks(before)
	return im, gone, removal, explain(db.path, im.damage())
}

// sweep drops the records that no anchor leads to, and returns those that are
// missing.
func (im *image) sweep() []address {
	kept, missing := im.reach(anchors...)
	for _, a := range missing {
		kept[absenceOf(a)] = true
	}
	scanned := map[string]bool{}
	for _, a := range im.in(scans) {
		scanned[rootOf(a)] = true
	}
	maps.DeleteFunc(im.records, func(a address, _ value) bool {
		if a.bucket == indices || a.bucket == witnesses {
			return !scanned[rootOf(a)]
		}
		return slices.Contains(swept, a.bucket) && !kept[a]
	})
	return missing
}

// rootOf returns the digest that begins each key of a root's own records.
func rootOf(a address) string { return a.key[:len(record.Key{})] }

// lacks returns the records that the image had before, and has no longer.
func (im *image) lacks(before map[address]value) (gone []address, _ *Removal) {
	size := 0
	for a, v := range before {
		if im.records[a] == nil {
			gone, size = append(gone, a), size+len(a.key)+len(v)
		}
	}
	return gone, &Removal{count(gone), size}
}
