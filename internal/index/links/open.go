package links

// This file opens a graph, and deals with the failures to read it.

import (
	"cmp"
	"errors"
	"sync"

	"irisd/internal/record"
	"irisd/store"
)

// A Graph answers for one set of entries, whatever scans come after it. It is safe for
// concurrent use and needs no closing.
//
// A large graph is read as it is asked, so an answer costs little more than its size. If
// that fails in a method that returns no error, its answer is empty. So every operation
// must check Err before it gives its result.
type Graph struct {
	*contents
	err error // guarded by mu
}

// contents are what a graph shares with its forks.
type contents struct {
	db      *store.DB
	scan    *record.Scan
	entries []record.Entry // nil in a graph that was opened

	mu       sync.Mutex
	tables   *tables
	work     work
	resolver *resolver // made when it is first needed
}

// Open returns the graph of a scan. What the stored graph lacks is resolved now. That
// is saved if the scan is its root's current one and the database can be written.
func Open(db *store.DB, scan *record.Scan) (*Graph, error) {
	t, err := loadTables(db, scan.Series())
	if err != nil {
		return nil, err
	}
	g := &Graph{contents: &contents{db: db, scan: scan, tables: t}}
	if t.Snapshot != scan.Snapshot {
		if err := g.rebuild(); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// Err returns the first failure of any of the graph's questions.
func (g *Graph) Err() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.err
}

// Fork returns the same graph with an Err of its own. Whoever keeps a graph for long takes
// a fork for each operation, so that one failure does not fail all the later ones.
func (g *Graph) Fork() *Graph { return &Graph{contents: g.contents} }

// mostRebuilds bounds those for one question. A graph that was made again rests on
// stored pages too, which yet another scan may delete.
const mostRebuilds = 3

// ask answers a question under the lock. If a page has gone, as it does when a later scan
// is saved, it makes the graph again.
func ask[T any](g *Graph, question func(*tables) T) (T, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	answer := question(g.tables)
	err := g.takeFailure()
	for rebuilds := 0; errors.Is(err, errLost) && rebuilds < mostRebuilds; rebuilds++ {
		if err = g.rebuild(); err == nil {
			answer = question(g.tables)
			err = g.takeFailure()
		}
	}
	if err != nil {
		g.err = cmp.Or(g.err, err)
		var none T
		return none, err
	}
	return answer, nil
}

// view is ask for a method that leaves its failure to Err.
func view[T any](g *Graph, question func(*tables) T) T {
	answer, _ := ask(g, question)
	return answer
}

// takeFailure also drops the resolver after one, since what that has noted may be wrong.
func (g *Graph) takeFailure() error {
	err := g.tables.pager.err
	g.tables.pager.err = nil
	if g.resolver != nil {
		err = cmp.Or(err, g.resolver.err)
	}
	if err != nil {
		g.resolver = nil
	}
	return err
}
