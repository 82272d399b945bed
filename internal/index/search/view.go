package search

import (
	"encoding/json"
	"slices"

	"irisd/internal/record"
	"irisd/store"
)

// version changes with the layout, and with whatever decides a file's terms,
// counts or role. An index of another version is made again.
const version = 2

// A manifest lists the segments that cover a snapshot, oldest first.
type manifest struct {
	Version  int        `json:"version"`
	Snapshot record.Key `json:"snapshot"`
	Segments []*segment `json:"segments"`
}

// A view reads the segments of one manifest.
type view struct {
	db   *store.DB
	root string
	manifest
}

// loadView returns what was last published for a root, or else an empty view.
func loadView(db *store.DB, root string) (*view, error) {
	content, err := db.Manifest(root)
	if err != nil {
		return nil, err
	}
	v := &view{db: db, root: root}
	if json.Unmarshal(content, &v.manifest) != nil || v.Version != version || slices.ContainsFunc(v.Segments, isAbsurd) {
		v.manifest = manifest{Version: version}
	}
	return v, nil
}

func isAbsurd(s *segment) bool { return s == nil || s.Files < 1 || s.Files > maxFiles || s.Shards < 1 }

// A lostSegment is the error for a segment that is damaged, or that a later
// scan has removed.
type lostSegment record.Key

func (lostSegment) Error() string { return "a segment of the index is lost" }

// A fileID is a segment's place in the view, and then a file's number in it.
type fileID int

func idOf(segment, file int) fileID { return fileID(segment<<fileBits | file) }

func (id fileID) segment() int { return int(id >> fileBits) }
func (id fileID) file() int    { return int(id % maxFiles) }

// A partID is a segment's place in the view, and a part's number in it.
type partID struct{ segment, number int }

// read hands each part to decode, which reports whether it made sense. It takes
// them from the database all at once.
func (v *view) read(ids []partID, decode func(i int, content []byte) bool) error {
	var wanted []store.Part
	for _, id := range ids {
		if s := v.Segments[id.segment]; s.parts == nil {
			wanted = append(wanted, store.Part{Segment: s.ID, Number: id.number})
		}
	}
	stored, err := v.db.Parts(v.root, wanted)
	if err != nil {
		return err
	}
	for i, id := range ids {
		s, sound := v.Segments[id.segment], false
		if s.parts != nil {
			sound = decode(i, s.parts[id.number])
		} else {
			sound, stored = stored[0] != nil && decode(i, stored[0]), stored[1:]
		}
		if !sound {
			return lostSegment(s.ID)
		}
	}
	return nil
}

// An occurrence is a term's counts in a file.
type occurrence struct {
	file   fileID
	counts counts
}

// occurrences returns the live files that have each term, in ascending order.
func (v *view) occurrences(terms []term) ([][]occurrence, error) {
	var ids []partID
	for _, t := range terms {
		for i, s := range v.Segments {
			ids = append(ids, partID{i, s.shardPart(t)})
		}
	}
	lists := make([][]occurrence, len(terms))
	return lists, v.read(ids, func(i int, shard []byte) bool {
		s, t := v.Segments[ids[i].segment], i/len(v.Segments)
		return findPostings(shard, terms[t], s.Files, func(file int, c counts) {
			if !s.isDead(file) {
				lists[t] = append(lists[t], occurrence{idOf(ids[i].segment, file), c})
			}
		})
	})
}

// entries returns the entry of each of some files, which are in ascending order.
func (v *view) entries(files []fileID) ([]record.Entry, error) {
	chunkOf := func(id fileID) partID { return partID{id.segment(), chunkPart(id.file() / filesPerChunk)} }
	ids := make([]partID, len(files))
	for i, id := range files {
		ids[i] = chunkOf(id)
	}
	ids = slices.Compact(ids)
	entries := make([]record.Entry, 0, len(files))
	err := v.read(ids, func(i int, chunk []byte) bool {
		d := decoder{rest: chunk}
		for at := 0; len(files) > 0 && chunkOf(files[0]) == ids[i]; at++ {
			if e := d.entry(); at == files[0].file()%filesPerChunk {
				entries, files = append(entries, e), files[1:]
			}
		}
		return !d.broken
	})
	return entries, err
}

// filesOf returns all the files of a segment, the dead too.
func (v *view) filesOf(segment int) []fileID {
	files := make([]fileID, v.Segments[segment].Files)
	for file := range files {
		files[file] = idOf(segment, file)
	}
	return files
}

// liveFiles returns the files of the snapshot, in ascending order.
func (v *view) liveFiles() []fileID {
	var files []fileID
	for i, s := range v.Segments {
		files = append(files, slices.DeleteFunc(v.filesOf(i), func(id fileID) bool { return s.isDead(id.file()) })...)
	}
	return files
}

// measures returns those of every file, by its segment and its number.
func (v *view) measures() ([][]measures, error) {
	ids := make([]partID, len(v.Segments))
	for i := range ids {
		ids[i] = partID{i, measuresPart}
	}
	all := make([][]measures, len(ids))
	return all, v.read(ids, func(i int, content []byte) bool {
		d := decoder{rest: content}
		all[i] = make([]measures, v.Segments[i].Files)
		for file := range all[i] {
			all[i][file] = d.measures()
		}
		return !d.broken
	})
}
