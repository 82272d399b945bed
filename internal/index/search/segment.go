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

// A segment's parts begin with these.
const (
	statsPart = iota
	pathsPart
	firstChunkPart
)

func chunkPart(chunk int) int { return firstChunkPart + chunk }

func (s *segment) chunks() int { return (s.Files + filesPerChunk - 1) / filesPerChunk }

func (s *segment) shardPart(t term) int { return firstChunkPart + s.chunks() + shardOf(t, s.Shards) }

func (s *segment) isDead(file int) bool {
	_, dead := slices.BinarySearch(s.Dead, file)
	return dead
}

// A builder gathers documents for a segment.
type builder struct {
	documents []*document
	postings  int
}

func (b *builder) add(doc *document) {
	b.documents = append(b.documents, doc)
	b.postings += len(doc.postings)
}

func (b *builder) isFull() bool { return len(b.documents) == maxFiles || b.postings >= maxPostings }

// build makes a segment in memory.
func (b *builder) build() *segment {
	s := &segment{ID: record.Key(uuid.New()), Files: len(b.documents), Shards: b.postings/postingsPerShard + 1}
	s.parts = make([][]byte, firstChunkPart+s.chunks())
	postings := make([]posting, 0, b.postings)
	for file, doc := range b.documents {
		s.parts[statsPart] = appendStats(s.parts[statsPart], doc.stats)
		s.parts[pathsPart] = varint.AppendTexts(s.parts[pathsPart], doc.entry.Path)
		chunk := chunkPart(file / filesPerChunk)
		s.parts[chunk] = appendEntry(s.parts[chunk], &doc.entry)
		for _, p := range doc.postings {
			postings = append(postings, p.in(file))
		}
	}
	s.parts = append(s.parts, encodeShards(sortByTerm(postings), s.Shards)...)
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

func appendStats(b []byte, stats fileStats) []byte {
	for _, n := range [...]uint64{uint64(stats.text), uint64(stats.gist), uint64(stats.role), uint64(stats.genre)} {
		b = binary.AppendUvarint(b, n)
	}
	return b
}

func readStats(d *decoder) fileStats {
	return fileStats{text: uint32(d.Number()), gist: uint32(d.Number()), role: role.Role(d.Number()), genre: genre(d.Number())}
}
