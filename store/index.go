package store

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	"irisd/internal/record"
)

// Each kind of value in a root's index has a letter in its key.
const (
	manifestLetter = 'm'
	partLetter     = 'p'
	segmentLetter  = 's'
)

func indexKey(root string, letter byte, rest ...byte) []byte {
	return slices.Concat(digestOf(root), []byte{letter}, rest)
}

// A Part names one value of a segment of an index.
type Part struct {
	Segment record.Key
	Number  int
}

func (p Part) key(root string) []byte {
	return binary.BigEndian.AppendUint32(indexKey(root, partLetter, p.Segment[:]...), uint32(p.Number))
}

// PutSegment stores all the parts of a new segment of a root's index, or none.
// It lasts until a manifest that does not name it is published.
func (db *DB) PutSegment(root string, segment record.Key, parts [][]byte) error {
	var b Batch
	b.put(indices, indexKey(root, segmentLetter, segment[:]...), 0, nil)
	for number, content := range parts {
		b.put(indices, Part{segment, number}.key(root), 0, content)
	}
	return db.Commit(&b)
}

// Parts returns the content of each part, or nil where it is absent or damaged.
func (db *DB) Parts(root string, parts []Part) ([][]byte, error) {
	return db.contents(indices, mapped(parts, func(p Part) []byte { return p.key(root) }))
}

// Manifest returns what was last published for a root's index, or nil if that
// is absent or damaged.
func (db *DB) Manifest(root string) ([]byte, error) {
	found, err := db.contents(indices, [][]byte{indexKey(root, manifestLetter)})
	if err != nil {
		return nil, err
	}
	return found[0], nil
}

// PublishManifest replaces the manifest of a root's index and, in the same
// step, removes all its segments but those given. If one of them has gone
// already, nothing changes and the error wraps ErrNotFound.
func (db *DB) PublishManifest(root string, manifest []byte, segments []record.Key) error {
	var batch Batch
	batch.put(indices, indexKey(root, manifestLetter), 0, manifest)
	prefix := indexKey(root, segmentLetter)
	return db.transact(writing, func(t *transaction) error {
		kept := 0
		for _, key := range t.keys(indices, prefix) {
			id := key[len(prefix):]
			if slices.ContainsFunc(segments, func(s record.Key) bool { return bytes.Equal(s[:], id) }) {
				kept++
				continue
			}
			for _, part := range t.keys(indices, indexKey(root, partLetter, id...)) {
				batch.delete(indices, part)
			}
			batch.delete(indices, key)
		}
		if kept < len(segments) {
			return fmt.Errorf("a segment of the index of %s: %w", root, ErrNotFound)
		}
		return t.apply(batch.items...)
	})
}
