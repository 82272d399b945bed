package store

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"slices"

	bolt "go.etcd.io/bbolt"

	"irisd/internal/record"
)

const indices bucket = "indices"

// Each kind of value in a root's index has a letter in its key.
const (
	manifestLetter = 'm'
	partLetter     = 'p'
	segmentLetter  = 's'
)

func indexKey(root string, letter byte, rest ...byte) []byte {
	return slices.Concat(plainKey(record.KeyOf(root)), []byte{letter}, rest)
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
// It lasts until a manifest that does without it is published.
func (db *DB) PutSegment(root string, segment record.Key, parts [][]byte) error {
	var b Batch
	b.put(indices, indexKey(root, segmentLetter, segment[:]...), 0, nil)
	for number, content := range parts {
		b.put(indices, Part{segment, number}.key(root), 0, content)
	}
	return db.write(b.items)
}

// Parts returns the content of each part, or nil where it is absent or damaged.
func (db *DB) Parts(root string, parts []Part) ([][]byte, error) {
	return db.contents(indices, encodeKeys(parts, func(p Part) []byte { return p.key(root) }))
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
	return db.transact(writing, func(tx *bolt.Tx) error {
		b, err := writableBucket(tx, indices)
		if err != nil {
			return err
		}
		prefix := indexKey(root, segmentLetter)
		stored, err := keysBelow(b, prefix)
		if err != nil {
			return err
		}
		var doomed [][]byte
		kept := 0
		for _, key := range stored {
			id := key[len(prefix):]
			if slices.ContainsFunc(segments, func(s record.Key) bool { return bytes.Equal(s[:], id) }) {
				kept++
				continue
			}
			parts, err := keysBelow(b, indexKey(root, partLetter, id...))
			if err != nil {
				return err
			}
			doomed = append(append(doomed, parts...), key)
		}
		if kept < len(segments) {
			return fmt.Errorf("a segment of the index of %s: %w", root, ErrNotFound)
		}
		key := indexKey(root, manifestLetter)
		if err := pagesOf(tx).vet(b, key); err != nil {
			return err
		}
		if err := b.Put(key, pack(0, manifest).seal(key)); err != nil {
			return err
		}
		for _, key := range doomed {
			if err := b.Delete(key); err != nil {
				return err
			}
		}
		return tx.Commit()
	})
}

// keysBelow returns copies of the keys that have a prefix.
func keysBelow(b *bolt.Bucket, prefix []byte) ([][]byte, error) {
	if b.Root() != 0 {
		if err := pagesOf(b.Tx()).vetPrefix(uint64(b.Root()), prefix, 0); err != nil {
			return nil, err
		}
	}
	var keys [][]byte
	c := b.Cursor()
	for key, _ := c.Seek(prefix); bytes.HasPrefix(key, prefix); key, _ = c.Next() {
		keys = append(keys, slices.Clone(key))
	}
	return keys, nil
}

// An Analysis is all that is stored of one file. What is absent or damaged is
// nil.
type Analysis struct {
	Text    []byte
	Outline *record.Outline
	Result  *record.Result
}

// Analyses returns the analysis of each entry.
func (db *DB) Analyses(entries []record.Entry) ([]Analysis, error) {
	texts, err := db.contents(sources, encodeKeys(entries, func(e record.Entry) []byte { return e.Hash[:] }))
	if err != nil {
		return nil, err
	}
	parsed, err := load[record.Outline](db, outlines, encodeKeys(entries, func(e record.Entry) []byte { return fileKey(e.OutlineKey()) }))
	if err != nil {
		return nil, err
	}
	found, err := load[record.Result](db, results, encodeKeys(entries, func(e record.Entry) []byte { return fileKey(e.ResultKey()) }))
	if err != nil {
		return nil, err
	}
	analyses := make([]Analysis, len(entries))
	for i := range analyses {
		analyses[i] = Analysis{texts[i], parsed[i], found[i]}
	}
	return analyses, nil
}

// contents returns the content under each key, which is nil only where it is
// absent or damaged. It decompresses outside the lock.
func (db *DB) contents(name bucket, keys [][]byte) ([][]byte, error) {
	found := make([][]byte, len(keys))
	if err := db.visit(name, keys, func(i int, v value) { found[i] = slices.Clone(v) }); err != nil {
		return nil, err
	}
	for i, v := range found {
		switch content, ok := value(v).content(); {
		case !ok:
			found[i] = nil
		case content == nil:
			found[i] = []byte{}
		default:
			found[i] = content
		}
	}
	return found, nil
}
