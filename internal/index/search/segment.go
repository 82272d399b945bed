package search

import (
	"encoding/binary"
	"slices"

	"github.com/google/uuid"

	"irisd/internal/record"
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

// A segment is what a manifest says of one.
type segment struct {
	ID     record.Key `json:"id"`
	Files  int        `json:"files"`
	Shards int        `json:"shards"`
	// Dead lists the files that have since changed or gone, in ascending order.
	Dead []int `json:"dead,omitempty"`

	parts [][]byte // only if it is not in the database
}

const measuresPart = 0

func chunkPart(chunk int) int { return measuresPart + 1 + chunk }

func (s *segment) chunks() int          { return (s.Files + filesPerChunk - 1) / filesPerChunk }
func (s *segment) shardPart(t term) int { return chunkPart(s.chunks()) + shardOf(t, s.Shards) }

func (s *segment) isDead(file int) bool {
	_, dead := slices.BinarySearch(s.Dead, file)
	return dead
}

// A draft gathers documents for a segment.
type draft struct {
	files    int
	measures []byte
	chunks   [][]byte
	postings []posting
}

func (d *draft) add(doc *document) {
	for _, n := range [...]int{doc.measures.text, doc.measures.gist, int(doc.measures.role)} {
		d.measures = binary.AppendUvarint(d.measures, uint64(n))
	}
	if d.files%filesPerChunk == 0 {
		d.chunks = append(d.chunks, nil)
	}
	chunk := &d.chunks[d.files/filesPerChunk]
	*chunk = appendEntry(*chunk, &doc.entry)
	if needed := len(d.postings) + len(doc.postings); needed > cap(d.postings) {
		d.postings = slices.Grow(d.postings, needed) // append grows large slices too timidly
	}
	for _, p := range doc.postings {
		d.postings = append(d.postings, p.in(d.files))
	}
	d.files++
}

func (d *draft) isFull() bool { return d.files == maxFiles || len(d.postings) >= maxPostings }

// seal makes a segment, which is in memory as yet.
func (d *draft) seal() *segment {
	s := &segment{ID: record.Key(uuid.New()), Files: d.files, Shards: len(d.postings)/postingsPerShard + 1}
	s.parts = slices.Concat([][]byte{d.measures}, d.chunks, encodeShards(sortByTerm(d.postings), s.Shards))
	return s
}

func appendEntry(b []byte, e *record.Entry) []byte {
	b = appendString(appendString(appendString(b, e.Path), e.Language), e.Failed)
	b = appendString(appendString(appendString(b, e.Hash[:]), e.Outline[:]), e.Result[:])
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

func appendString[S string | []byte](b []byte, s S) []byte {
	return append(binary.AppendUvarint(b, uint64(len(s))), s...)
}

// A decoder reads numbers and strings. Once it is broken, they are all empty.
type decoder struct {
	rest   []byte
	broken bool
}

func (d *decoder) more() bool { return len(d.rest) > 0 }

func (d *decoder) number() uint64 {
	n, size := binary.Uvarint(d.rest)
	if size <= 0 {
		*d = decoder{broken: true}
		return 0
	}
	d.rest = d.rest[size:]
	return n
}

func (d *decoder) bytes() []byte {
	size := d.number()
	if size > uint64(len(d.rest)) {
		*d = decoder{broken: true}
		return nil
	}
	b := d.rest[:size]
	d.rest = d.rest[size:]
	return b
}

func (d *decoder) entry() record.Entry {
	e := record.Entry{Path: string(d.bytes()), Language: string(d.bytes()), Failed: string(d.bytes())}
	copy(e.Hash[:], d.bytes())
	copy(e.Outline[:], d.bytes())
	copy(e.Result[:], d.bytes())
	flags := d.number()
	e.FromModel = flags&entryFromModel != 0
	e.Pending = flags&entryPending != 0
	return e
}

func (d *decoder) measures() measures {
	return measures{text: int(d.number()), gist: int(d.number()), role: role.Role(d.number())}
}
