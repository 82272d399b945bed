package search

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"sync/atomic"

	"irisd/internal/record"
	"irisd/store"
)

// An Index answers for one scan, whatever scans come after it. It is safe for
// concurrent use and needs no closing.
type Index struct {
	db   *store.DB
	scan *record.Scan
	view atomic.Pointer[view]
}

// Open returns the index of a scan. What the stored index lacks is made from
// the stored sources. That is saved if the scan is its root's current one and the
// database can be written, and is otherwise kept in memory.
func Open(db *store.DB, scan *record.Scan) (*Index, error) {
	x := &Index{db: db, scan: scan}
	if err := x.load(); err != nil {
		return nil, err
	}
	return x, nil
}

// load finds or makes a view that does without some segments.
func (x *Index) load(lost ...record.Key) error {
	v, err := loadView(x.db, x.scan.Root)
	if err != nil {
		return err
	}
	before := len(v.Segments)
	v.Segments = slices.DeleteFunc(v.Segments, func(s *segment) bool { return slices.Contains(lost, s.ID) })
	if v.Snapshot != x.scan.Snapshot || len(v.Segments) < before {
		if err := x.rebuild(v, true); err != nil {
			return err
		}
	}
	x.view.Store(v)
	return nil
}

func (x *Index) rebuild(v *view, save bool) error {
	entries, err := x.db.Entries(x.scan.Snapshot, "")
	if err != nil {
		return err
	}
	current, err := x.db.CurrentScan(x.scan.Root)
	save = save && err == nil && current.Snapshot == x.scan.Snapshot
	err = v.cover(context.Background(), x.scan.Snapshot, entries, func(s *segment) error {
		save = save && s.store(x.db, x.scan.Root) == nil
		return nil
	})
	if err == nil && save {
		_ = v.publish() // It only saves the next reader the work.
	}
	return err
}

// ask puts a question to the view, and again to another if a segment is lost.
func ask[T any](x *Index, question func(*view) (T, error)) (none T, _ error) {
	for range attempts {
		answer, err := question(x.view.Load())
		lost, ok := errors.AsType[lostSegment](err)
		if !ok {
			return answer, err
		}
		if err := x.load(record.Key(lost)); err != nil {
			return none, err
		}
	}
	// Nothing can take away a view that is wholly in memory.
	v := &view{db: x.db, root: x.scan.Root}
	if err := x.rebuild(v, false); err != nil {
		return none, err
	}
	x.view.Store(v)
	return question(v)
}

// Containing returns, by path, a superset of the files whose text has all the
// words, each as a whole run of word bytes and in any case. A word that has other
// bytes counts as the runs in it. With no words it returns every file that has a
// result.
func (x *Index) Containing(words ...string) ([]record.Entry, error) {
	terms := []term{unreadable}
	for run := range runs(strings.Join(words, " ")) {
		terms = append(terms, termOf(run))
	}
	entries, err := ask(x, func(v *view) ([]record.Entry, error) {
		if len(terms) == 1 {
			return v.entries(v.liveFiles())
		}
		lists, err := v.occurrences(terms)
		if err != nil {
			return nil, err
		}
		var files []fileID
		for _, o := range slices.Concat(lists[0], intersect(lists[1:])) {
			files = append(files, o.file)
		}
		slices.Sort(files)
		return v.entries(slices.Compact(files))
	})
	slices.SortFunc(entries, func(a, b record.Entry) int { return strings.Compare(a.Path, b.Path) })
	return entries, err
}

// intersect returns an occurrence for each file that has every term in its text.
func intersect(lists [][]occurrence) []occurrence {
	shortest := slices.MinFunc(lists, func(a, b []occurrence) int { return cmp.Compare(len(a), len(b)) })
	return slices.DeleteFunc(slices.Clone(shortest), func(o occurrence) bool {
		return slices.ContainsFunc(lists, func(list []occurrence) bool {
			at, found := slices.BinarySearchFunc(list, o.file, func(o occurrence, id fileID) int { return cmp.Compare(o.file, id) })
			return !found || list[at].counts.text() == 0
		})
	})
}
