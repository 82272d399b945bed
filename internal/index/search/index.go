package search

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"irisd/internal/record"
	"irisd/store"
)

// An Index answers for one scan, whatever scans come after it. It is safe for
// concurrent use and needs no closing.
type Index struct {
	db     *store.DB
	scan   *record.Scan
	reader atomic.Pointer[reader]
}

// Open returns the index of a scan. What the stored index lacks is made from
// the stored sources. That is saved if the scan is its root's current one and the
// database can be written, and is otherwise kept in memory.
func Open(db *store.DB, scan *record.Scan) (*Index, error) {
	x := &Index{db: db, scan: scan}
	return x, x.load()
}

// load reads the stored index, leaves out the lost segments, and rebuilds what is missing.
func (x *Index) load(lost ...record.Key) error {
	r, err := loadReader(x.db, x.scan.Root)
	if err != nil {
		return err
	}
	before := len(r.Segments)
	r.Segments = slices.DeleteFunc(r.Segments, func(s *segment) bool { return slices.Contains(lost, s.ID) })
	if r.Snapshot != x.scan.Snapshot || len(r.Segments) < before {
		if err := x.rebuild(r, true); err != nil {
			return err
		}
	}
	x.reader.Store(r)
	return nil
}

// rebuild brings r up to the scan. A failure to save is no error, since the
// segments then stay in memory.
func (x *Index) rebuild(r *reader, save bool) error {
	entries, err := x.db.Entries(x.scan.Snapshot, "")
	if err != nil {
		return err
	}
	save = save && x.db.IsCurrent(x.scan)
	err = r.updateTo(context.Background(), x.scan.Snapshot, entries, func(s *segment) error {
		save = save && s.store(x.db, x.scan.Root) == nil
		return nil
	})
	if err == nil && save {
		_ = r.publish() // It only saves the next reader the work.
	}
	return err
}

// withReader calls use, and calls it again with a new reader if a segment is lost.
func withReader[T any](x *Index, use func(*reader) (T, error)) (none T, _ error) {
	for range attempts {
		found, err := use(x.reader.Load())
		lost, ok := errors.AsType[lostSegment](err)
		if !ok {
			return found, err
		}
		if err := x.load(record.Key(lost)); err != nil {
			return none, err
		}
	}
	// The last resort is an index wholly in memory, which no other scan can delete.
	r := &reader{db: x.db, root: x.scan.Root}
	if err := x.rebuild(r, false); err != nil {
		return none, err
	}
	x.reader.Store(r)
	return use(r)
}

// Containing returns, by path, a superset of the files whose text has all the
// words, each as a whole run of word bytes and in any case. A word that has other
// bytes counts as the runs in it. With no words it returns every file that has a
// result.
func (x *Index) Containing(words ...string) ([]record.Entry, error) {
	return x.ContainingAtMost(math.MaxInt, words...)
}

// ErrTooCommon says that more files have some words than were asked for.
var ErrTooCommon = errors.New("too many files have the words")

// ContainingAtMost is like Containing, but returns ErrTooCommon if the words are in more than
// so many files. Finding that out is quick, and listing the files is not.
func (x *Index) ContainingAtMost(most int, words ...string) ([]record.Entry, error) {
	terms := []term{unreadable}
	for run := range runs(strings.Join(words, " ")) {
		terms = append(terms, termOf(run))
	}
	entries, err := withReader(x, func(r *reader) ([]record.Entry, error) {
		if len(terms) == 1 {
			return r.entries(r.liveFiles())
		}
		lists, err := r.occurrences(terms)
		if err != nil {
			return nil, err
		}
		common := intersect(lists[1:])
		if len(common) > most {
			return nil, ErrTooCommon
		}
		var files []fileID
		for _, o := range slices.Concat(lists[0], common) {
			files = append(files, o.file)
		}
		slices.Sort(files)
		return r.entries(slices.Compact(files))
	})
	slices.SortFunc(entries, byPath)
	return entries, err
}

// intersect returns an occurrence for each file that has every term in its text.
func intersect(lists [][]occurrence) []occurrence {
	common := slices.Clone(slices.MinFunc(lists, func(a, b []occurrence) int { return len(a) - len(b) }))
	for _, list := range lists {
		common = slices.DeleteFunc(common, func(o occurrence) bool {
			at, found := slices.BinarySearchFunc(list, o, func(a, b occurrence) int { return int(a.file - b.file) })
			return !found || list[at].counts.text() == 0
		})
	}
	return common
}
