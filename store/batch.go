package store

import (
	"encoding/json"
	"slices"

	"irisd/internal/record"
)

// CommitSize is a good Size for a commit: small enough not to keep readers waiting.
const CommitSize = 2 << 20

// A Batch gathers values for one Commit. Its zero value is ready, and it is not
// safe for concurrent use. The Put methods encode and compress at once, so
// workers that have a batch each do that work in parallel.
type Batch struct {
	items []item
	size  int
}

// PutSource adds the decoded text of the file whose bytes have this hash.
func (b *Batch) PutSource(hash record.Hash, text string) {
	b.put(sources, hash[:], 0, []byte(text))
}

// PutOutline adds a file's outline.
func (b *Batch) PutOutline(key record.FileKey, outline *record.Outline) {
	b.put(outlines, fileKey(key), 0, must(json.Marshal(outline)))
}

// PutResult adds a file's result.
func (b *Batch) PutResult(key record.FileKey, result *record.Result) {
	var flags byte
	if result.Metadata.Partial != "" {
		flags = flagPartial
	}
	b.put(results, fileKey(key), flags, must(json.Marshal(result)))
}

// PutAnswer adds the answer to the question that key digests.
func (b *Batch) PutAnswer(key record.Key, answer *record.Answer) {
	b.put(answers, key[:], 0, must(json.Marshal(answer)))
}

// Size returns the number of bytes that the batch holds, after compression.
func (b *Batch) Size() int { return b.size }

func (b *Batch) put(name bucket, key []byte, flags byte, content []byte) {
	b.putValue(name, key, pack(flags, content))
}

func (b *Batch) putValue(name bucket, key []byte, v value) {
	b.items = append(b.items, item{name, key, v.seal(key)})
	b.size += len(key) + len(v)
}

func (b *Batch) delete(name bucket, key []byte) { b.items = append(b.items, item{name, key, nil}) }

// Commit stores all of the batches or none, and leaves them as they are. Other
// processes wait meanwhile, so keep their total Size to a few megabytes.
func (db *DB) Commit(batches ...*Batch) error {
	var items []item
	for _, b := range batches {
		items = append(items, b.items...)
	}
	return db.write(items)
}

func fileKey(key record.FileKey) []byte { return slices.Concat(key.Hash[:], key.Recipe[:]) }

func plainKey(key record.Key) []byte { return key[:] }
