package store

import (
	"bytes"
	"fmt"
	"slices"

	"irisd/internal/record"
)

// Source returns the decoded text of the file whose bytes have this hash.
func (db *DB) Source(hash record.Hash) (string, error) {
	var stored value
	err := db.visit(sources, [][]byte{hash[:]}, func(_ int, v value) { stored = slices.Clone(v) })
	if err != nil {
		return "", err
	}
	text, ok := stored.content()
	if !ok {
		return "", explain(db.path, fmt.Errorf("source %s: %w", hash, ErrNotFound))
	}
	return string(text), nil
}

// Outline returns the outline stored under key.
func (db *DB) Outline(key record.FileKey) (*record.Outline, error) {
	found, err := load[record.Outline](db, outlines, [][]byte{fileKey(key)})
	if err != nil {
		return nil, err
	}
	if found[0] == nil {
		return nil, explain(db.path, fmt.Errorf("outline of %s: %w", key.Hash, ErrNotFound))
	}
	return found[0], nil
}

// Results returns the result for each key, or nil where it is absent or damaged.
func (db *DB) Results(keys []record.FileKey) ([]*record.Result, error) {
	return load[record.Result](db, results, encodeKeys(keys, fileKey))
}

// Answers returns the answer for each key, or nil where it is absent or damaged.
func (db *DB) Answers(keys []record.Key) ([]*record.Answer, error) {
	return load[record.Answer](db, answers, encodeKeys(keys, plainKey))
}

// A Presence is what can be told of a result without decompressing it.
type Presence struct {
	// Found reports that the result is there and its checksum is right.
	Found bool
	// Partial reports that its Metadata.Partial is set.
	Partial bool
}

// Probe returns the presence of each key's result. It is much cheaper than
// Results.
func (db *DB) Probe(keys []record.FileKey) ([]Presence, error) {
	presences := make([]Presence, len(keys))
	// In order, neighbouring keys share their pages, which are then vetted once.
	order := make([]int, len(keys))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return bytes.Compare(keys[i].Hash[:], keys[j].Hash[:]) })
	err := db.visit(results, encodeKeys(order, func(i int) []byte { return fileKey(keys[i]) }), func(n int, v value) {
		presences[order[n]] = Presence{Found: true, Partial: v.partial()}
	})
	if err != nil {
		return nil, err
	}
	return presences, nil
}

// HasOutlines reports for each key whether an undamaged outline is stored.
func (db *DB) HasOutlines(keys []record.FileKey) ([]bool, error) {
	stored := make([]bool, len(keys))
	err := db.visit(outlines, encodeKeys(keys, fileKey), func(i int, _ value) { stored[i] = true })
	return stored, err
}

// load returns the record under each key, or nil. It decodes outside the lock.
func load[T any](db *DB, name bucket, keys [][]byte) ([]*T, error) {
	records := make([]*T, 0, len(keys))
	for chunk := range slices.Chunk(keys, chunkSize) {
		values := make([]value, len(chunk))
		if err := db.visit(name, chunk, func(i int, v value) { values[i] = slices.Clone(v) }); err != nil {
			return nil, err
		}
		for _, v := range values {
			records = append(records, decode[T](v))
		}
	}
	return records, nil
}

// loadPrefixed returns the undamaged records whose keys have the prefix.
func loadPrefixed[T any](db *DB, name bucket, prefix []byte) ([]*T, error) {
	var values []value
	err := db.visitPrefixed(name, prefix, func(_ []byte, v value) { values = append(values, slices.Clone(v)) })
	var records []*T
	for _, v := range values {
		if decoded := decode[T](v); decoded != nil {
			records = append(records, decoded)
		}
	}
	return records, err
}

func encodeKeys[K any](keys []K, encode func(K) []byte) [][]byte {
	encoded := make([][]byte, len(keys))
	for i, key := range keys {
		encoded[i] = encode(key)
	}
	return encoded
}
