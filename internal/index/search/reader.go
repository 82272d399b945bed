package search

import (
	"encoding/json"
	"slices"

	"irisd/internal/record"
	"irisd/internal/record/varint"
	"irisd/store"
)

// version changes with the layout, and with whatever decides a file's terms,
// counts or role. An index of another version is made again.
const version = 6

// A manifest lists the segments that cover a snapshot, oldest first.
type manifest struct {
	Version  int        `json:"version"`
	Snapshot record.Key `json:"snapshot"`
	Segments []*segment `json:"segments"`
}

// A reader reads the segments of one manifest.
type reader struct {
	db   *store.DB
	root string
	manifest
}

// loadReader reads a root's manifest. If that is unusable, the reader is empty.
func loadReader(db *store.DB, root string) (*reader, error) {
	content, err := db.Manifest(root)
	if err != nil {
		return nil, err
	}
	r := &reader{db: db, root: root}
	if json.Unmarshal(content, &r.manifest) != nil || r.Version != version || slices.ContainsFunc(r.Segments, isInvalid) {
		r.manifest = manifest{Version: version}
	}
	return r, nil
}

func isInvalid(s *segment) bool { return s == nil || s.Files < 1 || s.Files > maxFiles || s.Shards < 1 }

// A lostSegment is the error for a segment that is damaged, or that a later
// scan has removed.
type lostSegment record.Key

func (lostSegment) Error() string { return "a segment of the index is lost" }

// A fileID is a segment's place in the manifest, and then a file's number in it.
type fileID int32

func idOf(segment, file int) fileID { return fileID(segment<<fileBits | file) }

func (id fileID) segment() int { return int(id >> fileBits) }
func (id fileID) file() int    { return int(id % maxFiles) }

// A partID is a segment's place in the manifest, and a part's number in it.
type partID struct{ segment, number int }

// read hands each part to decode, in order. Decode returns false if the part is damaged.
func (r *reader) read(ids []partID, decode func(i int, content []byte) bool) error {
	use := func(i int, content []byte) error {
		if !decode(i, content) {
			return lostSegment(r.Segments[ids[i].segment].ID)
		}
		return nil
	}
	for next := 0; next < len(ids); {
		if s := r.Segments[ids[next].segment]; s.parts != nil {
			if err := use(next, s.parts[ids[next].number]); err != nil {
				return err
			}
			next++
			continue
		}
		// Stored parts that follow one another are fetched together.
		first := next
		var stored []store.Part
		for ; next < len(ids) && r.Segments[ids[next].segment].parts == nil; next++ {
			stored = append(stored, store.Part{Segment: r.Segments[ids[next].segment].ID, Number: ids[next].number})
		}
		err := r.db.EachPart(r.root, stored, func(i int, content []byte) error {
			if content == nil {
				return lostSegment(stored[i].Segment)
			}
			return use(first+i, content)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// inEverySegment returns the part of each segment that has a number.
func (r *reader) inEverySegment(number int) []partID {
	ids := make([]partID, len(r.Segments))
	for i := range ids {
		ids[i] = partID{i, number}
	}
	return ids
}

// eachPath calls visit with every file of some parts that hold paths, including the dead files.
func (r *reader) eachPath(ids []partID, visit func(id fileID, path string)) error {
	return r.read(ids, func(i int, content []byte) bool {
		d := varint.Reader[string]{Rest: string(content)}
		for file := range r.Segments[ids[i].segment].Files {
			visit(idOf(ids[i].segment, file), d.Text())
		}
		return !d.Broken
	})
}

// An occurrence is a term's counts in a file.
type occurrence struct {
	file   fileID
	counts counts
}

// occurrences returns the live files that have each term, in ascending order.
// It reads a shard once, however many of the terms are in it.
func (r *reader) occurrences(terms []term) ([][]occurrence, error) {
	var ids []partID
	termsIn := map[partID][]int{}
	for i, s := range r.Segments {
		for n, t := range terms {
			id := partID{i, s.shardPart(t)}
			if termsIn[id] == nil {
				ids = append(ids, id)
			}
			termsIn[id] = append(termsIn[id], n)
		}
	}
	lists := make([][]occurrence, len(terms))
	var found []occurrence
	return lists, r.read(ids, func(i int, shard []byte) bool {
		s := r.Segments[ids[i].segment]
		for _, n := range termsIn[ids[i]] {
			found = found[:0]
			isSound := findPostings(shard, terms[n], s.Files, func(file int, c counts) {
				if !s.isDead(file) {
					found = append(found, occurrence{idOf(ids[i].segment, file), c})
				}
			})
			if !isSound {
				return false
			}
			lists[n] = appendDoubling(lists[n], found)
		}
		return true
	})
}

// appendDoubling doubles a list that is full, where append would add a quarter and so copy it more often.
func appendDoubling[T any](list, more []T) []T {
	if needed := len(list) + len(more); needed > cap(list) {
		list = slices.Grow(list, needed)
	}
	return append(list, more...)
}

// entries returns the entry of each of some files, which are in ascending order.
func (r *reader) entries(files []fileID) ([]record.Entry, error) {
	chunkOf := func(id fileID) partID { return partID{id.segment(), chunkPart(id.file() / filesPerChunk)} }
	var ids []partID
	for _, id := range files {
		ids = append(ids, chunkOf(id))
	}
	ids = slices.Compact(ids)
	entries := make([]record.Entry, 0, len(files))
	err := r.read(ids, func(i int, chunk []byte) bool {
		d := decoder{Rest: chunk}
		for at := 0; len(files) > 0 && chunkOf(files[0]) == ids[i]; at++ {
			if e := readEntry(&d); at == files[0].file()%filesPerChunk {
				entries = append(entries, e)
				files = files[1:]
			}
		}
		return !d.Broken
	})
	return entries, err
}

// filesOf returns all the files of a segment, including dead ones.
func (r *reader) filesOf(segment int) []fileID {
	files := make([]fileID, r.Segments[segment].Files)
	for file := range files {
		files[file] = idOf(segment, file)
	}
	return files
}

// liveFiles returns the files of the snapshot, in ascending order.
func (r *reader) liveFiles() (files []fileID) {
	for i, s := range r.Segments {
		for file := range s.Files {
			if !s.isDead(file) {
				files = append(files, idOf(i, file))
			}
		}
	}
	return files
}
