package search

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sort"
	"strings"
	"sync"

	"irisd/internal/record"
	"irisd/store"
)

// attempts bounds how often work is begun again because a segment was lost.
const attempts = 5

// An Updater brings a root's index up to date with one scan. Add is safe for
// concurrent use. Nothing shows in the index until Finish.
type Updater struct {
	db   *store.DB
	root string

	mu       sync.Mutex
	builder  builder
	segments []*segment
}

// NewUpdater returns an updater for the scan of a root.
func NewUpdater(db *store.DB, root string) *Updater { return &Updater{db: db, root: root} }

// Add indexes a file that has just been analysed, which saves Finish reading
// it from the database. It takes the place of any equal entry in the index.
func (u *Updater) Add(entry record.Entry, text string, outline *record.Outline, result *record.Result) {
	doc := newDocument(entry, text, outline, result)
	var full builder
	u.mu.Lock()
	u.builder.add(doc)
	if u.builder.isFull() {
		full, u.builder = u.builder, full
	}
	u.mu.Unlock()
	u.save(&full)
}

// save builds a segment and stores it. A failure is ignored here, because Finish
// finds the files missing, tries them again and reports it.
func (u *Updater) save(b *builder) {
	if len(b.documents) == 0 {
		return
	}
	s := b.build()
	if s.store(u.db, u.root) == nil {
		u.mu.Lock()
		defer u.mu.Unlock()
		u.segments = append(u.segments, s)
	}
}

// Finish brings the index up to a saved scan, given its entries. If it is up to
// date, nothing is written. After a failure, Open does what was left undone.
// The scan of a revision leaves a work tree's index as it is.
func (u *Updater) Finish(ctx context.Context, scan *record.Scan, entries []record.Entry) error {
	step := u.discard
	if scan.Rev == "" || u.db.IsCurrent(scan) {
		u.save(&u.builder)
		step = func() error { return u.finish(ctx, scan.Snapshot, entries) }
	}
	if err := retry(step); err != nil {
		return fmt.Errorf("the index is left for the next search to update: %w", err)
	}
	return nil
}

// retry repeats a change to an index while other scans of its root remove the
// segments that it counts on.
func retry(change func() error) (err error) {
	for range attempts {
		err = change()
		if !errors.Is(err, store.ErrNotFound) {
			break
		}
	}
	return err
}

// discard deletes the segments that Add has stored, by publishing the old manifest again.
func (u *Updater) discard() error {
	if len(u.segments) == 0 {
		return nil
	}
	r, err := loadReader(u.db, u.root)
	if err != nil {
		return err
	}
	return r.publish()
}

func (u *Updater) finish(ctx context.Context, snapshot record.Key, entries []record.Entry) error {
	r, err := loadReader(u.db, u.root)
	if err != nil || r.Snapshot == snapshot && len(u.segments) == 0 {
		return err
	}
	r.Segments = append(r.Segments, u.segments...)
	if err := r.updateTo(ctx, snapshot, entries, func(s *segment) error { return s.store(u.db, u.root) }); err != nil {
		return err
	}
	return r.publish()
}

// store moves a segment from memory to the database.
func (s *segment) store(db *store.DB, root string) error {
	err := db.PutSegment(root, s.ID, s.parts)
	if err == nil {
		s.parts = nil
	}
	return err
}

func (r *reader) publish() error {
	content, err := json.Marshal(r.manifest)
	if err != nil {
		return err
	}
	var ids []record.Key
	for _, s := range r.Segments {
		ids = append(ids, s.ID)
	}
	return r.db.PublishManifest(r.root, content, ids)
}

// updateTo makes r the index of a snapshot. It keeps what it can of its segments,
// and calls built with each that it has to make.
func (r *reader) updateTo(ctx context.Context, snapshot record.Key, entries []record.Entry, built func(*segment) error) error {
	if !slices.IsSortedFunc(entries, byPath) {
		entries = slices.SortedFunc(slices.Values(entries), byPath)
	}
	segmentOf := make([]*segment, len(entries))
	_, err := r.markDead(func(s *segment, indexed *record.Entry) bool {
		at := sort.Search(len(entries), func(i int) bool { return entries[i].Path >= indexed.Path })
		if at == len(entries) || segmentOf[at] != nil || entries[at] != *indexed {
			return true
		}
		segmentOf[at] = s
		return false
	})
	if err != nil {
		return err
	}
	r.Snapshot = snapshot
	r.Segments = withoutMergeable(r.Segments)
	isKept := map[*segment]bool{}
	for _, s := range r.Segments {
		isKept[s] = true
	}
	var missing []*record.Entry
	for i := range entries {
		if entries[i].HasResult() && !isKept[segmentOf[i]] {
			missing = append(missing, &entries[i])
		}
	}
	return r.addStored(ctx, missing, built)
}

func byPath(a, b record.Entry) int { return strings.Compare(a.Path, b.Path) }

// addStored indexes files from what is stored of them, and calls built with each segment that it adds.
func (r *reader) addStored(ctx context.Context, files []*record.Entry, built func(*segment) error) error {
	var b builder
	for chunk := range slices.Chunk(files, filesPerChunk) {
		if err := ctx.Err(); err != nil {
			return err
		}
		entries := make([]record.Entry, len(chunk))
		for i, entry := range chunk {
			entries[i] = *entry
		}
		analyses, err := r.db.Analyses(entries)
		if err != nil {
			return err
		}
		for i, entry := range chunk {
			b.add(storedDocument(*entry, analyses[i]))
			if b.isFull() || entry == files[len(files)-1] {
				s := b.build()
				if err := built(s); err != nil {
					return err
				}
				r.Segments = append(r.Segments, s)
				b = builder{}
			}
		}
	}
	return nil
}

func storedDocument(entry record.Entry, a store.Analysis) *document {
	doc := newDocument(entry, string(a.Text), a.Outline, a.Result)
	if a.Text == nil {
		doc.postings = append(doc.postings, newPosting(unreadable, onceInText))
	}
	return doc
}

// markDead asks isDead about each live file, newest segment first, and drops the
// segments that are lost. A dead file stays dead even if its entry comes back,
// since its result may have been overwritten.
func (r *reader) markDead(isDead func(*segment, *record.Entry) bool) (changed bool, err error) {
	for i, s := range slices.Backward(r.Segments) {
		indexed, err := r.entries(r.filesOf(i))
		if errors.Is(err, lostSegment(s.ID)) {
			r.Segments = slices.Delete(r.Segments, i, i+1)
			changed = true
			continue
		} else if err != nil {
			return false, err
		}
		var dead []int
		for file := range indexed {
			if s.isDead(file) || isDead(s, &indexed[file]) {
				dead = append(dead, file)
			}
		}
		changed = changed || len(dead) > len(s.Dead)
		s.Dead = dead
	}
	return changed, nil
}
