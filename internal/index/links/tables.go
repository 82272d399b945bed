package links

// This file holds the stored form of a graph; see the package's comment.

import (
	"encoding/json"
	"errors"
	"slices"

	"irisd/internal/record"
	"irisd/store"
)

// smallGraph is the most pages that are read as soon as a graph is opened. They take a few
// megabytes. Tests lower it.
var smallGraph = 2048

// A head says what a stored graph is of.
type head struct {
	Version  string     `json:"version"`
	Snapshot record.Key `json:"snapshot"`
	// Inputs is the digest of the entries.
	Inputs record.Key `json:"inputs"`
	// Linked counts the files whose language is linked.
	Linked int `json:"linked"`
	// Index lists the pages of a table whose rows name the pages of the others. A key
	// there is a table's number and the page's last key, and its value the page's digest.
	Index []record.Key `json:"index"`
}

// decodeHead returns the zero head for one that is absent or of another version.
func decodeHead(encoded []byte) head {
	var h head
	if json.Unmarshal(encoded, &h) != nil || h.Version != version {
		return head{}
	}
	return h
}

// tables are all that a graph holds. Their keys are paths, unless a comment says otherwise.
type tables struct {
	head
	pager *pager

	states     table // of each file with an outline
	groups     table // by a group's digest and a path, with no values
	lookups    table // see lookupLog.encode
	links      table // of each linked file: its links, and its outside dependencies
	users      table // by the path of a file, a NUL and that of its user: the link's kinds and weight
	references table // what a file's declarations mention
	missing    table // its imports that lead nowhere
	ranks      table // of each linked file of the product
	tests      table // the language of each test
	unread     table // see Graph.Unread
}

// list returns the tables in the order of their numbers.
func (t *tables) list() []*table {
	return []*table{&t.states, &t.groups, &t.lookups, &t.links, &t.users, &t.references, &t.missing, &t.ranks, &t.tests, &t.unread}
}

func emptyTables(db *store.DB, series string) *tables {
	t := &tables{}
	t.usePager(newPager(db, series))
	return t
}

func (t *tables) usePager(p *pager) {
	t.pager = p
	for _, each := range t.list() {
		each.pager = p
	}
}

func (t *tables) isEmpty() bool { return t.Version == "" }

// digests lists all the pages of a graph whose index is up to date.
func (t *tables) digests() []record.Key {
	digests := slices.Clone(t.Index)
	for _, each := range t.list() {
		digests = append(digests, digestsOf(each.pages)...)
	}
	return digests
}

// loadTables returns the stored graph of a series, or an empty one if that is of another
// version or is found to be damaged. Of a large graph it reads only the index.
func loadTables(db *store.DB, series string) (*tables, error) {
	encoded, err := db.LinksHead(series)
	if err != nil {
		return nil, err
	}
	t := emptyTables(db, series)
	t.head = decodeHead(encoded)
	list := t.list()
	for _, page := range t.pager.read(t.Index) {
		rows, _ := t.pager.decode(page)
		for _, r := range rows {
			owner := list[r.key[0]]
			owner.pages = append(owner.pages, pageRef{last: r.key[1:], digest: record.Key([]byte(r.value))})
		}
	}
	if digests := t.digests(); len(digests) <= smallGraph {
		t.pager.fetch(digests)
	}
	if errors.Is(t.pager.err, errLost) {
		return emptyTables(db, series), nil
	}
	return t, t.pager.err
}

// loadWholeTables is loadTables for an update, which must not keep a damaged page.
func loadWholeTables(db *store.DB, series string) (*tables, error) {
	t, err := loadTables(db, series)
	if err != nil {
		return nil, err
	}
	digests := t.digests()
	if len(digests) > smallGraph {
		if isWhole, err := db.HasLinksPages(series, digests); err != nil || !isWhole {
			return emptyTables(db, series), err
		}
	}
	for _, digest := range digests {
		t.pager.known[digest] = true
	}
	return t, nil
}

// startingTables returns the stored graph of a scan's series. The first side of a
// comparison has none, and starts from a copy of any other graph of its root.
func startingTables(db *store.DB, scan *record.Scan, writesAhead bool) (*tables, error) {
	own, err := loadWholeTables(db, scan.Series())
	if err != nil {
		return nil, err
	}
	own.pager.writesAhead = writesAhead
	if !own.isEmpty() || !scan.Comparison {
		return own, nil
	}
	for _, series := range append(record.ComparisonSeries(scan.Root), scan.Root) {
		other, err := loadTables(db, series)
		if err != nil {
			return nil, err
		}
		if !other.isEmpty() && own.pager.copyFrom(other.pager, other.digests()) == nil {
			other.usePager(own.pager)
			other.Snapshot = record.Key{} // The copy is still to be saved.
			return other, nil
		}
	}
	return own, nil
}

// save stores the tables as those of a snapshot.
func (t *tables) save(snapshot record.Key) error {
	index := t.pager.newTable()
	for number, each := range t.list() {
		for _, page := range each.pages {
			index.add(row{key: string([]byte{byte(number)}) + page.last, value: string(page.digest[:])})
		}
	}
	t.Index = digestsOf(index.finish().pages)
	t.Version = version
	t.Snapshot = snapshot
	encoded, err := json.Marshal(t.head)
	if err != nil {
		return err
	}
	return t.pager.publish(encoded, t.digests())
}
