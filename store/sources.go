package store

import (
	"slices"

	"irisd/internal/record"
)

// Sources returns the decoded text for each hash, or nil where it is absent or
// damaged. It decompresses outside the lock.
func (db *DB) Sources(hashes []record.Hash) ([]*string, error) {
	values := make([]value, len(hashes))
	keys := encodeKeys(hashes, func(hash record.Hash) []byte { return hash[:] })
	if err := db.visit(sources, keys, func(i int, v value) { values[i] = slices.Clone(v) }); err != nil {
		return nil, err
	}
	texts := make([]*string, len(hashes))
	for i, v := range values {
		if content, ok := v.content(); ok {
			texts[i] = new(string(content))
		}
	}
	return texts, nil
}

// Outlines returns the outline for each key, or nil where it is absent or damaged.
func (db *DB) Outlines(keys []record.FileKey) ([]*record.Outline, error) {
	return load[record.Outline](db, outlines, encodeKeys(keys, fileKey))
}
