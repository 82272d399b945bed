package search

import (
	"encoding/binary"
	"slices"

	"github.com/google/uuid"

	"irisd/internal/record"
	"irisd/internal/record/varint"
	"irisd/internal/source/role"
)

const (
	// A segment is full with this many files or postings, which bounds both
	// memory and the time for which writing it holds the database.
	maxFiles    = 1 << fileBits
	maxPostings = 1 << 19

	filesPerChunk    = 64
	postingsPerShard = 2048
)

// A segment is an immutable part of the index, as the manifest lists it.
type segment struct {
	ID     record.Key `json:"id"`
	Files  int        `json:"files"`
	Shards int        `json:"shards"`
	// Dead lists the files that have since changed or gone, in ascending order.
	Dead []int `json:"dead,omitempty"`

	parts [][]byte // nil once the segment is in the database
}

const statsPart = 0

func chunkPart(chunk int) int { return statsPart + 1 + chunk }

func (s *segment) shardPart(t term) int {
	chunks := (s.Files + filesPerChunk - 1) / filesPerChunk
	return chunkPart(chunks) + shardOf(t, s.Shards)
}

func (s *segment) isDead(file int) bool {
	_, dead := slices.BinarySearch(s.Dead, file)
	return dead
}

// A builder gathers documents for a segment.
type builder struct {
	files    int
	stats    []byte
	chunks   [][]byte
	postings []posting
}

func (b *builder) add(doc *document) {
	for _, n := range [...]int{doc.stats.text, doc.stats.gist, int(doc.stats.role), int(doc.stats.genre)} {
		b.stats = binary.AppendUvarint(b.stats, uint64(n))
	}
	if b.files%filesPerChunk == 0 {
		b.chunks = append(b.chunks, nil)
	}
	chunk := &b.chunks[b.files/filesPerChunk]
	*chunk = appendEntry(*chunk, &doc.entry)
	if needed := len(b.postings) + len(doc.postings); needed > cap(b.postings) {
		b.postings = slices.Grow(b.postings, needed) // This doubles it, where append would add a quarter.
	}
	for _, p := range doc.postings {
		b.postings = append(b.postings, p.in(b.files))
	}
	b.files++
}

func (b *builder) isFull() bool { return b.files == maxFiles || len(b.postings) >= maxPostings }

// build makes a segment in memory.
func (b *builder) build() *segment {
	s := &segment{ID: record.Key(uuid.New()), Files: b.files, Shards: len(b.postings)/postingsPerShard + 1}
	s.parts = slices.Concat([][]byte{b.stats}, b.chunks, encodeShards(sortByTerm(b.postings), s.Shards))
	return s
}

func appendEntry(b []byte, e *record.Entry) []byte {
	b = varint.AppendTexts(b, e.Path, e.Language, e.Failed)
	b = varint.AppendTexts(b, e.Hash[:], e.Outline[:], e.Result[:])
	var flags byte
	if e.FromModel {
		flags |= entryFromModel
	}
	if e.Pending {
		flags |= entryPending
	}
	return append(b, flags)
}

const (
	entryFromModel = 1 << iota
	entryPending
)

type decoder = varint.Reader[[]byte]

func readEntry(d *decoder) record.Entry {
	e := record.Entry{Path: string(d.Text()), Language: string(d.Text()), Failed: string(d.Text())}
	copy(e.Hash[:], d.Text())
	copy(e.Outline[:], d.Text())
	copy(e.Result[:], d.Text())
	flags := d.Number()
	e.FromModel = flags&entryFromModel != 0
	e.Pending = flags&entryPending != 0
	return e
}

func readStats(d *decoder) fileStats {
	return fileStats{text: int(d.Number()), gist: int(d.Number()), role: role.Role(d.Number()), genre: genre(d.Number())}
}
