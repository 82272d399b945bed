package links

import (
	"context"
	"testing"

	"irisd/internal/record"
	"irisd/store"
)

// ResolveFrom returns the graph of a scan, made from the stored graph of another root, or
// from nothing if that is "". It also counts the files that it resolved, and stores nothing.
func ResolveFrom(db *store.DB, scan *record.Scan, from string) (g *Graph, resolved int, err error) {
	t, err := loadWholeTables(db, from)
	if err != nil {
		return nil, 0, err
	}
	entries, err := db.Entries(scan.Snapshot, "")
	if err != nil {
		return nil, 0, err
	}
	done, err := t.update(context.Background(), scan.Root, entries)
	return &Graph{contents: &contents{db: db, scan: scan, entries: entries, tables: t}}, done.resolved, err
}

// ResolveUnloading returns the graph of a scan, in which each file was last resolved with nothing else loaded.
func ResolveUnloading(ctx context.Context, db *store.DB, scan *record.Scan) (*Graph, error) {
	g, _, err := ResolveFrom(db, scan, "")
	if err != nil {
		return nil, err
	}
	u := newUpdater(scan.Root, g.tables, g.entries)
	if err := u.list(ctx); err != nil {
		return nil, err
	}
	for _, e := range u.listing.entries {
		u.unloadAll()
		if err := u.resolve(ctx, []string{e.Path}); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// Pages returns the digests of a graph's pages, table by table.
func (g *Graph) Pages() (pages [][]record.Key) {
	for _, t := range g.tables.list() {
		pages = append(pages, digestsOf(t.pages))
	}
	return pages
}

// ForgetPages leaves a graph as a large one is when it has just been opened.
func (g *Graph) ForgetPages() {
	clear(g.tables.pager.fetched)
	clear(g.tables.pager.decoded)
}

// BeforeEachRead treats every graph as a large one until the test ends, and calls a
// function before each read of pages. The read fails if that does.
func BeforeEachRead(t *testing.T, before func() error) {
	usualSize, usualRead := smallGraph, readPages
	t.Cleanup(func() { smallGraph, readPages = usualSize, usualRead })
	smallGraph = 0
	readPages = func(db *store.DB, series string, digests []record.Key) ([]store.LinksPage, error) {
		if err := before(); err != nil {
			return nil, err
		}
		return usualRead(db, series, digests)
	}
}

// UseTinyPages gives each row a page of its own until the test ends.
func UseTinyPages(t *testing.T) {
	usual := pageSize
	t.Cleanup(func() { pageSize = usual })
	pageSize = 1
}
