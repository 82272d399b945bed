package store

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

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

// partsAtOnce bounds the parts in memory. Two such batches are held at a time.
const partsAtOnce = 128

// EachPart calls use with the index and the content of each part, until it returns an error.
// The content is nil if the part is absent or damaged. The next parts are read meanwhile.
func (db *DB) EachPart(root string, parts []Part, use func(i int, content []byte) error) error {
	var inHand [][]byte
	used := 0
	useAll := func() error {
		for _, content := range inHand {
			if err := use(used, content); err != nil {
				return err
			}
			used++
		}
		return nil
	}
	for batch := range slices.Chunk(parts, partsAtOnce) {
		var next [][]byte
		var reading errgroup.Group
		reading.Go(func() (err error) {
			next, err = db.contents(indices, mapped(batch, func(p Part) []byte { return p.key(root) }))
			return err
		})
		if err := cmp.Or(useAll(), reading.Wait()); err != nil {
			return err
		}
		inHand = next
	}
	return useAll()
}

// Manifest returns what was last published for a root's index, or nil if that
// is absent or damaged.
func (db *DB) Manifest(root string) ([]byte, error) {
	return db.content(indices, indexKey(root, manifestLetter))
}

// PublishManifest replaces the manifest of a root's index, and then removes all its
// segments but those given. If one of them has gone already, nothing changes and the
// error wraps ErrNotFound.
func (db *DB) PublishManifest(root string, manifest []byte, segments []record.Key) error {
	var batch Batch
	batch.put(indices, indexKey(root, manifestLetter), 0, manifest)
	published := batch.items[0]
	var unused []record.Key
	err := db.transact(writing, func(t *transaction) (err error) {
		unused, err = t.segmentsBesides(root, segments)
		if err != nil {
			return err
		}
		if err := t.apply(published); err != nil {
			return err
		}
		unused, err = t.removeSomeSegments(root, unused)
		return err
	})
	for err == nil && len(unused) > 0 {
		err = db.transact(writing, func(t *transaction) (err error) {
			// A later manifest may name these segments, and its publisher removes those that it does not.
			if !bytes.Equal(t.get(indices, published.key), published.value) {
				unused = nil
			}
			unused, err = t.removeSomeSegments(root, unused)
			return err
		})
	}
	return err
}

// segmentsBesides returns the segments of a root's index other than some, which must all be there.
func (t *transaction) segmentsBesides(root string, wanted []record.Key) (others []record.Key, _ error) {
	missing := make(map[record.Key]bool, len(wanted))
	for _, id := range wanted {
		missing[id] = true
	}
	prefix := indexKey(root, segmentLetter)
	for key := range t.all(indices, prefix) {
		var id record.Key
		copy(id[:], key[len(prefix):])
		if !missing[id] {
			others = append(others, id)
		}
		delete(missing, id)
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("a segment of the index of %s: %w", root, ErrNotFound)
	}
	return others, nil
}

// removeSomeSegments removes as many whole segments as suit one commit, and returns the rest.
func (t *transaction) removeSomeSegments(root string, segments []record.Key) (rest []record.Key, _ error) {
	var batch Batch
	for ; len(segments) > 0 && !batch.isFull(); segments = segments[1:] {
		id := segments[0][:]
		for _, part := range t.keys(indices, indexKey(root, partLetter, id...)) {
			batch.delete(indices, part)
		}
		batch.delete(indices, indexKey(root, segmentLetter, id...))
	}
	return segments, t.apply(batch.items...)
}
