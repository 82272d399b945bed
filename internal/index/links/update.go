package links

// This file brings a graph up to some entries, and saves it.

import (
	"context"
	"crypto/sha256"
	"errors"
	"runtime"
	"slices"

	"irisd/internal/record"
	"irisd/internal/record/varint"
	"irisd/internal/source/role"
	"irisd/stages/outline"
	"irisd/store"
)

// Resolve returns the graph of a root's entries, which are sorted by path and must not
// change afterwards. An entry needs no result: its source and outline must be stored, and
// one that has no outline is left out. The root's stored graph only saves work, and stays
// as it is, though the new pages of a large graph are written beside it to save memory.
func Resolve(ctx context.Context, db *store.DB, root string, entries []record.Entry) (*Graph, error) {
	return ResolveScan(ctx, db, &record.Scan{Root: root}, entries)
}

// ResolveScan is Resolve for the entries of a scan that is under way.
func ResolveScan(ctx context.Context, db *store.DB, scan *record.Scan, entries []record.Entry) (*Graph, error) {
	g := &Graph{contents: &contents{db: db, scan: scan, entries: entries}}
	if err := g.build(ctx, entries, true); err != nil {
		return nil, err
	}
	return g, nil
}

// rebuild makes the graph of a scan whose stored one is of other entries, or has lost a page.
func (g *Graph) rebuild() error {
	if g.entries != nil {
		return g.build(context.Background(), g.entries, false)
	}
	entries, err := g.db.Entries(g.scan.Snapshot, "")
	if err != nil {
		return err
	}
	isToBeSaved := !g.scan.Comparison && g.db.IsCurrent(g.scan)
	if err := g.build(context.Background(), entries, isToBeSaved); err != nil {
		return err
	}
	if isToBeSaved {
		_ = g.Save(g.scan) // It only saves the next reader the work.
	}
	return nil
}

// build gives the graph the tables of some entries, starting from those that are stored.
func (g *Graph) build(ctx context.Context, entries []record.Entry, writesAhead bool) error {
	t, err := startingTables(g.db, g.scan, writesAhead)
	if err != nil {
		return err
	}
	done, err := t.update(ctx, g.scan.Root, entries)
	if errors.Is(err, errLost) {
		// Someone else has published a graph meanwhile. Pages in memory are safe from that.
		t = emptyTables(g.db, g.scan.Series())
		done, err = t.update(ctx, g.scan.Root, entries)
	}
	if err != nil {
		return err
	}
	g.tables = t
	g.work = done
	g.resolver = nil
	return nil
}

// update makes the tables those of some entries. After a failure they must be thrown away.
func (t *tables) update(ctx context.Context, root string, entries []record.Entry) (work, error) {
	inputs := digestEntries(entries)
	if t.Inputs == inputs {
		return work{}, nil
	}
	oldLinks := t.links.pages
	u := newUpdater(root, t, entries)
	if err := u.list(ctx); err != nil {
		return work{}, err
	}
	if err := u.resolve(ctx, u.affected()); err != nil {
		return work{}, err
	}
	// These two are all that is kept of the updater, so that the rest can be collected.
	done := u.work
	files := &listing{entries: u.listing.entries}
	// The cross-references of many files are most of the heap, and are garbage now.
	// Left to itself, the collector would let the heap grow well past them first.
	const manyFiles = 2000
	if done.resolved >= manyFiles {
		runtime.GC()
	}
	if !slices.Equal(t.links.pages, oldLinks) {
		t.derive(files)
	}
	t.unread = writeUnread(t.pager, entries)
	t.Inputs = inputs
	t.Snapshot = record.Key{} // It is not known until the entries are saved.
	return done, t.pager.err
}

// writeUnread returns the table behind Graph.Unread.
func writeUnread(p *pager, entries []record.Entry) table {
	w := p.newTable()
	for i := range entries {
		if e := &entries[i]; isUnread(e) {
			w.add(row{e.Path, encodeUnread(e)})
		}
	}
	return w.finish()
}

// isUnread reports whether an entry may stand for code whose present links are not known.
func isUnread(e *record.Entry) bool {
	switch {
	case e.Failed != "":
		return true
	case hasOutline(e) && Links(e.Language):
		return false
	case e.Language == "":
		return (e.IsPassedOver() || e.IsRuledOut()) && role.IsCode(e.Path)
	}
	return outline.TraitsOf(e.Language).Class == outline.Code || role.IsCode(e.Path)
}

// digestEntries digests all that a root's graph depends on.
func digestEntries(entries []record.Entry) record.Key {
	digest := sha256.New()
	var inputs []byte
	for i := range entries {
		e := &entries[i]
		inputs = varint.AppendTexts(inputs[:0], e.Path, e.Language, e.Skipped, e.Failed)
		inputs = varint.AppendTexts(inputs, e.Hash[:], e.Outline[:], e.Result[:])
		digest.Write(inputs)
	}
	return record.Key(digest.Sum(nil))
}

// Save stores the graph as that of a saved scan of its entries, unless it is stored
// already. The scan of a revision leaves a work tree's graph as it is. Save is not safe
// for concurrent use. After a failure, Open does what was left undone.
func (g *Graph) Save(scan *record.Scan) error {
	if g.tables.Snapshot == scan.Snapshot || !scan.Comparison && !g.db.IsCurrent(scan) {
		return nil
	}
	if err := g.db.Commit(&g.work.extracted); err != nil || g.work.isIncomplete {
		return err
	}
	return g.tables.save(scan.Snapshot)
}
