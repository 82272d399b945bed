package store

import (
	"encoding/binary"
	"math/bits"
	"slices"

	bolt "go.etcd.io/bbolt"

	"irisd/internal/record"
)

const witnesses bucket = "witnesses"

// witnessesPerShard keeps a value small, since one edited file rewrites two.
const witnessesPerShard = 512

// StatDigests returns, sorted, what SaveStatDigests last stored for root. Those that
// are damaged are left out.
func (db *DB) StatDigests(root string) ([]uint64, error) {
	var shards []value
	err := db.visitPrefixed(witnesses, plainKey(record.KeyOf(root)), func(_ []byte, v value) { shards = append(shards, slices.Clone(v)) })
	var found []uint64
	for _, shard := range shards {
		for content, _ := shard.content(); len(content) >= 8; content = content[8:] {
			found = append(found, binary.BigEndian.Uint64(content))
		}
	}
	slices.Sort(found) // two scans at once may leave shards of both
	return found, err
}

// SaveStatDigests replaces the digests that spare the next scan of root reading
// its files. They must be sorted. Only the shards that differ are written.
func (db *DB) SaveStatDigests(root string, sorted []uint64) error {
	width := bits.Len(uint(len(sorted) / witnessesPerShard))
	shards := make([][]byte, 1<<width)
	for _, witness := range sorted {
		n := witness >> (64 - width)
		shards[n] = binary.BigEndian.AppendUint64(shards[n], witness)
	}
	digest := record.KeyOf(root)
	var old [][]byte
	err := db.view(func(tx *bolt.Tx) (err error) {
		if b := tx.Bucket([]byte(witnesses)); b != nil {
			old, err = keysBelow(b, digest[:])
		}
		return err
	})
	if err != nil {
		return err
	}
	var batch Batch
	for n, content := range shards {
		batch.put(witnesses, binary.BigEndian.AppendUint32(digest[:], uint32(n)), 0, content)
	}
	for _, key := range old[min(len(old), len(shards)):] {
		batch.delete(witnesses, key)
	}
	return db.write(batch.items)
}
