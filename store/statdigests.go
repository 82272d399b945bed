package store

import (
	"encoding/binary"
	"math/bits"
	"slices"
)

// digestsPerShard keeps a value small, since one edited file rewrites two.
const digestsPerShard = 512

// StatDigests returns, sorted, what SaveStatDigests last stored for root. Those
// that are damaged are left out.
func (db *DB) StatDigests(root string) ([]uint64, error) {
	shards, err := db.prefixed(statDigests, digestOf(root))
	var found []uint64
	for _, shard := range shards {
		for rest := shard.value.content(); len(rest) >= 8; rest = rest[8:] {
			found = append(found, binary.BigEndian.Uint64(rest))
		}
	}
	slices.Sort(found) // Two scans at once may leave shards of both.
	return found, err
}

// SaveStatDigests replaces root's stat digests. It writes only the shards that differ.
func (db *DB) SaveStatDigests(root string, sorted []uint64) error {
	shardBits := bits.Len(uint(len(sorted) / digestsPerShard))
	shards := make([][]byte, 1<<shardBits)
	for _, digest := range sorted {
		n := digest >> (64 - shardBits)
		shards[n] = binary.BigEndian.AppendUint64(shards[n], digest)
	}
	var batch Batch
	for n, content := range shards {
		batch.put(statDigests, binary.BigEndian.AppendUint32(digestOf(root), uint32(n)), 0, content)
	}
	return db.transact(writing, func(t *transaction) error {
		old := t.keys(statDigests, digestOf(root))
		for _, key := range old[min(len(old), len(shards)):] {
			batch.delete(statDigests, key)
		}
		return t.apply(batch.items...)
	})
}
