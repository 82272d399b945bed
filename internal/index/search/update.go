package search

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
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
	draft    draft
	segments []*segment
}

// NewUpdater returns an updater for the scan of a root.
func NewUpdater(db *store.DB, root string) *Updater { return &Updater{db: db, root: root} }

// Add indexes a file that has just been analysed, which saves Finish reading
// it from the database. It takes the place of any equal entry in the index.
func (u *Updater) Add(entry record.Entry, text string, outline *record.Outline, result *record.Result) {
	doc := newDocument(entry, text, outline, result)
	var full draft
	u.mu.Lock()
	if u.draft.add(doc); u.draft.isFull() {
		full, u.draft = u.draft, draft{}
	}
	u.mu.Unlock()
	u.save(&full)
}

// save stores a draft. If that fails, Finish finds its files missing and tries
// them again, and so it is Finish that reports a lasting cause.
func (u *Updater) save(d *draft) {
	if d.files == 0 {
		return
	}
	if s := d.seal(); s.store(u.db, u.root) == nil {
		u.mu.Lock()
		defer u.mu.Unlock()
		u.segments = append(u.segments, s)
	}
}

// Finish makes the index that of a saved scan, given its entries. If it is that
// already, nothing is written. After a failure, Open does what was left undone.
// The scan of a revision leaves a work tree's index as it is.
func (u *Updater) Finish(ctx context.Context, scan *record.Scan, entries []record.Entry) error {
	step := u.discard
	if u.isCurrent(scan) {
		u.save(&u.draft)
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
		if err = change(); !errors.Is(err, store.ErrNotFound) {
			break
		}
	}
	return err
}

// isCurrent reports whether a scan found what queries answer from.
func (u *Updater) isCurrent(scan *record.Scan) bool {
	if scan.Rev == "" {
		return true
	}
	current, err := u.db.CurrentScan(u.root)
	return err == nil && current.Snapshot == scan.Snapshot
}

// discard removes the segments that Add has stored, which the manifest does not name.
func (u *Updater) discard() error {
	if len(u.segments) == 0 {
		return nil
	}
	v, err := loadView(u.db, u.root)
	if err != nil {
		return err
	}
	return v.publish()
}

func (u *Updater) finish(ctx context.Context, snapshot record.Key, entries []record.Entry) error {
	v, err := loadView(u.db, u.root)
	if err != nil || v.Snapshot == snapshot && len(u.segments) == 0 {
		return err
	}
	v.Segments = append(v.Segments, u.segments...)
	if err := v.cover(ctx, snapshot, entries, func(s *segment) error { return s.store(u.db, u.root) }); err != nil {
		return err
	}
	return v.publish()
}

// store moves a segment from memory to the database.
func (s *segment) store(db *store.DB, root string) error {
	err := db.PutSegment(root, s.ID, s.parts)
	if err == nil {
		s.parts = nil
	}
	return err
}

func (v *view) publish() error {
	content, err := json.Marshal(v.manifest)
	if err != nil {
		return err
	}
	ids := make([]record.Key, len(v.Segments))
	for i, s := range v.Segments {
		ids[i] = s.ID
	}
	return v.db.PublishManifest(v.root, content, ids)
}

// cover makes v a view of a snapshot. It keeps what it can of its segments, and
// calls sealed with each that it has to make.
func (v *view) cover(ctx context.Context, snapshot record.Key, entries []record.Entry, sealed func(*segment) error) error {
	homes, err := v.markDead(entries)
	if err != nil {
		return err
	}
	v.Snapshot, v.Segments = snapshot, worthKeeping(v.Segments)
	var missing []record.Entry
	for i := range entries {
		if entries[i].HasResult() && !slices.Contains(v.Segments, homes[i]) {
			missing = append(missing, entries[i])
		}
	}
	var d draft
	for chunk := range slices.Chunk(missing, filesPerChunk) {
		if err := ctx.Err(); err != nil {
			return err
		}
		analyses, err := v.db.Analyses(chunk)
		if err != nil {
			return err
		}
		for i, entry := range chunk {
			if d.add(storedDocument(entry, analyses[i])); d.isFull() || entry == missing[len(missing)-1] {
				s := d.seal()
				if err := sealed(s); err != nil {
					return err
				}
				v.Segments, d = append(v.Segments, s), draft{}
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

// markDead returns the newest segment that has each entry, or nil, and marks
// all other files dead. Those of a lost segment are all dead. The dead stay so,
// since the result under an entry's keys may have been overwritten.
func (v *view) markDead(entries []record.Entry) ([]*segment, error) {
	places := make(map[string]int, len(entries))
	for i := range entries {
		places[entries[i].Path] = i
	}
	homes := make([]*segment, len(entries))
	for i, s := range slices.Backward(v.Segments) {
		indexed, err := v.entries(v.filesOf(i))
		lost := errors.Is(err, lostSegment(s.ID))
		if err != nil && !lost {
			return nil, err
		}
		var dead []int
		for file := range s.Files {
			if !lost && !s.isDead(file) {
				if at, ok := places[indexed[file].Path]; ok && homes[at] == nil && entries[at] == indexed[file] {
					homes[at] = s
					continue
				}
			}
			dead = append(dead, file)
		}
		s.Dead = dead
	}
	return homes, nil
}
