package links

// This file holds the graph that queries read: which files use which, and by what names.

import (
	"cmp"
	"errors"
	"maps"
	"path"
	"slices"
	"strings"
	"sync"

	"irisd/internal/record"
	"irisd/store"
)

// Kinds is a set of the ways in which one file depends on another.
type Kinds uint8

// The kinds of link.
const (
	// Import leads to the file that an import statement names, as it is written.
	Import Kinds = 1 << iota
	// Use leads to the file that declares a name in use.
	Use
	// Guess leads to the only file that declares a method of some name. It always stands alone.
	Guess
)

// Names returns the kinds as users see them.
func (k Kinds) Names() []string {
	names := []string{}
	for i, name := range []string{"import", "use", "guess"} {
		if k&(1<<i) != 0 {
			names = append(names, name)
		}
	}
	return names
}

// A Link says that one file depends on another.
type Link struct {
	From, To string
	Kinds    Kinds
	// Weight counts the distinct declarations that are used.
	Weight int
}

// A Reference is a declaration's mention of another.
type Reference struct {
	// From is the full name of the declaration that holds the mention, or "" outside any.
	From string
	// Line is that of the first such mention in From.
	Line int
	// File declares Name, and may be the file of the mention itself. It is "" for the
	// call of a method that could not be resolved, and Name is then the method's alone.
	File string
	// Name is "Owner.name" or "name". A field may be in no outline, though its owner is.
	Name        string
	Call, Guess bool
}

// A Mention is a reference at one place.
type Mention struct {
	// Offset is that of the name's first byte in the stored source.
	Offset int
	Reference
}

// A Graph answers for one set of entries, whatever scans come after it. It is safe for
// concurrent use and needs no closing.
//
// A large graph is read as it is asked, so an answer costs little more than its size. If
// that fails in a method that returns no error, its answer is empty and Err says why.
type Graph struct {
	db      *store.DB
	scan    *record.Scan
	entries []record.Entry // nil in a graph that was opened

	mu       sync.Mutex
	tables   *tables
	work     work
	resolver *resolver // made when it is first needed
	err      error
}

// Open returns the graph of a scan. What the stored graph lacks is resolved now. That
// is saved if the scan is its root's current one and the database can be written.
func Open(db *store.DB, scan *record.Scan) (*Graph, error) {
	t, err := loadTables(db, scan.Series())
	if err != nil {
		return nil, err
	}
	g := &Graph{db: db, scan: scan, tables: t}
	if t.Snapshot != scan.Snapshot {
		if err := g.rebuild(); err != nil {
			return nil, err
		}
	}
	return g, nil
}

// Err returns the first failure to read that a method could not return itself.
func (g *Graph) Err() error {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.err
}

// ask answers a question under the lock. If a page has gone, as it does when a later scan
// is saved, it makes the graph again. No failure lasts, so a graph that is kept for long recovers.
func ask[T any](g *Graph, question func(*tables) T) (T, error) {
	g.mu.Lock()
	defer g.mu.Unlock()
	answer := question(g.tables)
	err := g.takeFailure()
	if errors.Is(err, errLost) {
		if err = g.rebuild(); err == nil {
			answer = question(g.tables)
			err = g.takeFailure()
		}
	}
	if err != nil {
		var none T
		return none, err
	}
	return answer, nil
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

// view is ask for a method that returns no error.
func view[T any](g *Graph, question func(*tables) T) T {
	answer, err := ask(g, question)
	if err != nil {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.err = cmp.Or(g.err, err)
	}
	return answer
}

// Count returns the number of Files.
func (g *Graph) Count() int { return view(g, func(t *tables) int { return t.Linked }) }

// Files returns, sorted, the files whose language is linked.
func (g *Graph) Files() []string {
	return view(g, func(t *tables) []string {
		paths := make([]string, 0, t.Linked)
		for path := range t.links.all {
			paths = append(paths, strings.Clone(path))
		}
		return paths
	})
}

// FilesBeside returns those of Files that lie in the very folder of a file.
func (g *Graph) FilesBeside(file string) []string {
	prefix, _ := path.Split(file)
	return view(g, func(t *tables) (paths []string) {
		for next := prefix; ; {
			found := t.links.seek(next).key
			name, isBelow := strings.CutPrefix(found, prefix)
			if found == "" || !isBelow {
				return paths
			}
			if subfolder, _, isNested := strings.Cut(name, "/"); isNested {
				next = prefix + subfolder + afterSlash
			} else {
				paths = append(paths, found)
				next = found + "\x00"
			}
		}
	})
}

// Has reports whether a file is among Files. Another may still be imported, as a style sheet is.
func (g *Graph) Has(path string) bool {
	return view(g, func(t *tables) bool { return t.links.get(path) != "" })
}

// From returns the links to what a file uses, by path.
func (g *Graph) From(path string) []Link {
	return view(g, func(t *tables) []Link {
		links, _ := decodeLinks(path, t.links.get(path))
		return links
	})
}

// To returns the links from what uses a file, by path.
func (g *Graph) To(path string) []Link {
	return view(g, func(t *tables) (links []Link) {
		for user, encoded := range t.users.withPrefix(usersPrefix(path)) {
			links = append(links, packedLink(decodeNumber(encoded)).between(user, path))
		}
		return links
	})
}

// Outside returns the names of the outside dependencies that a file imports.
func (g *Graph) Outside(path string) []string {
	return view(g, func(t *tables) []string {
		_, outside := decodeLinks(path, t.links.get(path))
		return decodeTexts(outside)
	})
}

// Missing returns a file's imports that should lead to a file of the scan, and do not.
func (g *Graph) Missing(path string) []string {
	return view(g, func(t *tables) []string { return decodeTexts(t.missing.get(path)) })
}

// A MissingImport is one of a file's that are Missing.
type MissingImport struct{ Path, Import string }

// AllMissing returns those of every file, by path.
func (g *Graph) AllMissing() []MissingImport {
	return view(g, func(t *tables) (all []MissingImport) {
		for path, encoded := range t.missing.all {
			for _, imported := range decodeTexts(encoded) {
				all = append(all, MissingImport{path, imported})
			}
		}
		return all
	})
}

// Tests returns, sorted, the paths that have an outline and the role of a test, and that
// pass a filter. The filter must not use the graph.
func (g *Graph) Tests(passes func(path, language string) bool) []string {
	return view(g, func(t *tables) (paths []string) {
		for path, language := range t.tests.all {
			if passes(path, language) {
				paths = append(paths, path)
			}
		}
		return paths
	})
}

// Unread returns, by path, the entries that have failed, and the others outside Files that
// may be code or folders of it. They lack their hashes and outlines.
func (g *Graph) Unread() []record.Entry {
	return view(g, func(t *tables) (entries []record.Entry) {
		for path, encoded := range t.unread.all {
			entries = append(entries, decodeUnread(path, encoded))
		}
		return entries
	})
}

// References returns what the declarations of a file mention, in the order of the source.
func (g *Graph) References(path string) ([]Reference, error) {
	return ask(g, func(t *tables) []Reference { return decodeReferences(path, strings.Clone(t.references.get(path))) })
}

// FetchReferences reads those of many files in one step, which makes References quicker for them.
func (g *Graph) FetchReferences(paths []string) error {
	_, err := ask(g, func(t *tables) (none struct{}) {
		wanted := map[record.Key]bool{}
		for _, path := range paths {
			if pages := t.references.pagesFrom(path); len(pages) > 0 {
				wanted[pages[0].digest] = true
			}
		}
		t.pager.fetch(slices.Collect(maps.Keys(wanted)))
		return none
	})
	return err
}
