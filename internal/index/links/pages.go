package links

// This file reads and writes the pages of a graph, and keeps a bounded part of them in memory.

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"irisd/internal/record"
	"irisd/internal/record/varint"
	"irisd/store"
)

const (
	// mostDecoded bounds the bytes of the pages that are kept decoded.
	mostDecoded = 24 << 20
	// pagesAtOnce is how many are read in one step where all are needed in turn.
	pagesAtOnce = 64
)

var errLost = errors.New("a page of the stored links is missing or damaged; run irisd db repair")

// readPages is a variable so that tests can make a read fail.
var readPages = (*store.DB).LinksPages

// A pager holds the pages of one graph. A page that it cannot read is empty, and sets err.
type pager struct {
	db     *store.DB
	series string
	// writesAhead lets new pages go to the database as they gather, before a head names them.
	writesAhead bool

	// known has the pages that are stored or unsaved, and so need not be compressed again.
	known       map[record.Key]bool
	unsaved     map[record.Key]store.LinksPage
	unsavedSize int
	fetched     map[record.Key]store.LinksPage
	decoded     map[record.Key][]row
	decodedSize int

	err error
}

func newPager(db *store.DB, series string) *pager {
	return &pager{
		db:      db,
		series:  series,
		known:   map[record.Key]bool{},
		unsaved: map[record.Key]store.LinksPage{},
		fetched: map[record.Key]store.LinksPage{},
		decoded: map[record.Key][]row{},
	}
}

// read returns pages, and takes those that are not in memory from the database in one step.
func (p *pager) read(digests []record.Key) []store.LinksPage {
	pages := make([]store.LinksPage, len(digests))
	var absent []record.Key
	for i, digest := range digests {
		if pages[i] = p.fetched[digest]; pages[i] == nil {
			pages[i] = p.unsaved[digest]
		}
		if pages[i] == nil {
			absent = append(absent, digest)
		}
	}
	if len(absent) == 0 || p.err != nil {
		return pages
	}
	stored, err := readPages(p.db, p.series, absent)
	p.err = err
	for i := range pages {
		if pages[i] == nil && err == nil {
			pages[i] = stored[0]
			stored = stored[1:]
		}
		if pages[i] == nil {
			p.err = cmp.Or(p.err, errLost)
		}
	}
	return pages
}

// fetch keeps some pages in memory, compressed.
func (p *pager) fetch(digests []record.Key) {
	for i, page := range p.read(digests) {
		p.fetched[digests[i]] = page
	}
}

// rows returns those of a page, and keeps them for a while.
func (p *pager) rows(digest record.Key) []row {
	if rows, isDecoded := p.decoded[digest]; isDecoded {
		return rows
	}
	rows, size := p.decode(p.read([]record.Key{digest})[0])
	if p.decodedSize > mostDecoded {
		clear(p.decoded)
		p.decodedSize = 0
	}
	if rows != nil {
		p.decoded[digest] = rows
		p.decodedSize += size
	}
	return rows
}

// decode returns the rows of a page, and the bytes that they take.
func (p *pager) decode(page store.LinksPage) (rows []row, size int) {
	const rowSize = 32
	content := string(page.Content())
	for r := (varint.Reader[string]{Rest: content}); r.More(); {
		rows = append(rows, row{key: r.Text(), value: r.Text()})
	}
	if rows == nil {
		p.err = cmp.Or(p.err, errLost)
	}
	return rows, len(content) + rowSize*cap(rows)
}

// add makes a page, and returns its digest.
func (p *pager) add(content []byte) record.Key {
	hash := record.HashOf(content)
	digest := record.Key(hash[:len(record.Key{})])
	if !p.known[digest] {
		p.put(digest, store.NewLinksPage(content))
	}
	return digest
}

func (p *pager) put(digest record.Key, page store.LinksPage) {
	p.known[digest] = true
	p.unsaved[digest] = page
	p.unsavedSize += len(page)
	if p.writesAhead && p.unsavedSize >= store.CommitSize {
		// A database that cannot be written leaves the pages in memory.
		p.writesAhead = p.flush() == nil
	}
}

func (p *pager) flush() error {
	if err := p.db.PutLinksPages(p.series, p.unsaved); err != nil {
		return err
	}
	clear(p.unsaved)
	p.unsavedSize = 0
	return nil
}

// copyFrom takes some pages from the graph of another series.
func (p *pager) copyFrom(other *pager, digests []record.Key) error {
	for chunk := range slices.Chunk(digests, pagesAtOnce) {
		pages := other.read(chunk)
		if other.err != nil {
			return other.err
		}
		for i, page := range pages {
			p.put(chunk[i], page)
		}
	}
	return nil
}

// publish stores a head with all the pages that it leads to.
func (p *pager) publish(head []byte, digests []record.Key) error {
	clear(p.known)
	for _, digest := range digests {
		p.known[digest] = true
	}
	maps.DeleteFunc(p.unsaved, func(digest record.Key, _ store.LinksPage) bool { return !p.known[digest] })
	// A small graph stays whole in memory, as one that was opened is.
	if len(digests) <= smallGraph {
		maps.Copy(p.fetched, p.unsaved)
	}
	if err := p.flush(); err != nil {
		return err
	}
	return p.db.PublishLinks(p.series, head, digests)
}
