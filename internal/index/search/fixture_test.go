package search

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"irisd/internal/record"
	"irisd/store"
)

const root = "/shop"

// A tree is the text of files by their paths.
type tree map[string]string

// A rig scans trees into a database of its own.
type rig struct {
	*testing.T
	path string
	db   *store.DB
}

func newRig(t *testing.T) *rig {
	r := &rig{T: t, path: filepath.Join(t.TempDir(), "irisd.db")}
	var err error
	r.db, err = store.Open(r.path)
	r.check(err)
	return r
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// analyse makes a block of each paragraph, labelled with its first word.
func analyse(text string) *record.Result {
	result, line := &record.Result{Intent: "Exists."}, 1
	for paragraph := range strings.SplitSeq(text, "\n\n") {
		label, _, _ := strings.Cut(paragraph, " ")
		last := line + strings.Count(paragraph, "\n")
		result.Blocks = append(result.Blocks, record.Block{ID: label, Label: label, Ranges: []record.Range{{line, last}}})
		line = last + 2
	}
	return result
}

// save records a scan, and gives u the files that the database did not know.
func (r *rig) save(files tree, u *Updater) (*record.Scan, []record.Entry) {
	var entries []record.Entry
	var keys []record.FileKey
	for _, path := range slices.Sorted(maps.Keys(files)) {
		e := record.Entry{Path: path, Language: "go", Hash: record.HashOf([]byte(files[path])), Outline: record.Key{1}, Result: record.Key{2}}
		entries, keys = append(entries, e), append(keys, e.ResultKey())
	}
	known, err := r.db.Probe(keys)
	r.check(err)
	var batch store.Batch
	for i, e := range entries {
		if text := files[e.Path]; !known[i].Found {
			batch.PutSource(e.Hash, text)
			batch.PutResult(e.ResultKey(), analyse(text))
			u.Add(e, text, nil, analyse(text))
		}
	}
	r.check(r.db.Commit(&batch))
	scan := &record.Scan{Root: root}
	entries = append(entries, record.Entry{Path: "logo.png", Skipped: "binary"})
	r.check(r.db.SaveScan(scan, entries))
	return scan, entries
}

func (r *rig) scan(files tree) *Index {
	u := NewUpdater(r.db, root)
	scan, entries := r.save(files, u)
	r.check(u.Finish(r.Context(), scan, entries))
	if r.published().Snapshot != scan.Snapshot {
		r.Fatal("the scan left the index out of date")
	}
	return r.open(scan)
}

func (r *rig) open(scan *record.Scan) *Index {
	x, err := Open(r.db, scan)
	r.check(err)
	return x
}

func (r *rig) published() *reader {
	v, err := loadReader(r.db, root)
	r.check(err)
	return v
}

// parts returns the first n parts of a segment, with nil for those that are not stored.
func (r *rig) parts(segment record.Key, n int) [][]byte {
	wanted, contents := make([]store.Part, n), make([][]byte, n)
	for i := range wanted {
		wanted[i] = store.Part{Segment: segment, Number: i}
	}
	r.check(r.db.EachPart(root, wanted, func(i int, content []byte) error {
		contents[i] = content
		return nil
	}))
	return contents
}

func (r *rig) search(x *Index, query, below string, limit int) []Hit {
	hits, err := x.Search(query, below, limit)
	r.check(err)
	return hits
}

// wantContaining checks the files, listed with spaces between, that have words.
func (r *rig) wantContaining(x *Index, want string, words ...string) {
	r.Helper()
	entries, err := x.Containing(words...)
	r.check(err)
	var paths []string
	for _, e := range entries {
		paths = append(paths, e.Path)
	}
	if got := strings.Join(paths, " "); got != want {
		r.Errorf("%q is in %q, want %q", words, got, want)
	}
}
