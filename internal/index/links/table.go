package links

// This file holds a sorted list of rows that is cut into pages.

import (
	"bytes"
	"cmp"
	"iter"
	"maps"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"irisd/internal/record"
	"irisd/internal/record/varint"
)

// pageSize is the mean size of a page before it is compressed. Tests lower it.
var pageSize = 16 << 10

type row struct{ key, value string }

func compareKey(r row, key string) int { return strings.Compare(r.key, key) }

// endsPage depends on the row alone, so a table has the same pages whatever edits led to it.
func (r row) endsPage() bool {
	return digestOf(r.key)%digest(pageSize) < digest(len(r.key)+len(r.value))
}

// A pageRef names a page, and the key of its last row.
type pageRef struct {
	last   string
	digest record.Key
}

func digestsOf(refs []pageRef) []record.Key {
	digests := make([]record.Key, len(refs))
	for i, ref := range refs {
		digests[i] = ref.digest
	}
	return digests
}

// A table never changes. The strings that it returns keep their pages in memory.
type table struct {
	pager *pager
	pages []pageRef
}

// pagesFrom returns the page that would hold a key, and those after it.
func (t table) pagesFrom(key string) []pageRef {
	first, _ := slices.BinarySearchFunc(t.pages, key, func(ref pageRef, key string) int { return strings.Compare(ref.last, key) })
	return t.pages[first:]
}

// seek returns the first row whose key is not less than key, or the zero row.
func (t table) seek(key string) row {
	for r := range t.from(key) {
		return r
	}
	return row{}
}

// get returns the value under a key, or "".
func (t table) get(key string) string {
	if r := t.seek(key); r.key == key {
		return r.value
	}
	return ""
}

// getAll is get for many keys, which may lie far apart. It keeps no page, and has
// all cores decompress them.
func (t table) getAll(keys []string) []string {
	wanted := map[record.Key][]int{} // the indexes of the keys that each page would hold
	for i, key := range keys {
		if pages := t.pagesFrom(key); len(pages) > 0 {
			wanted[pages[0].digest] = append(wanted[pages[0].digest], i)
		}
	}
	// In this order, the pages of a chunk lie together in the database.
	digests := slices.SortedFunc(maps.Keys(wanted), func(a, b record.Key) int { return bytes.Compare(a[:], b[:]) })
	values := make([]string, len(keys))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for chunk := range slices.Chunk(digests, pagesAtOnce) {
		pages := t.pager.read(chunk)
		group.Go(func() error {
			for n, page := range pages {
				content := page.Content()
				if len(content) == 0 {
					return errLost
				}
				for _, i := range wanted[chunk[n]] {
					values[i] = valueIn(content, keys[i])
				}
			}
			return nil
		})
	}
	t.pager.err = cmp.Or(t.pager.err, group.Wait())
	return values
}

// valueIn returns a copy of the value that a decompressed page has for a key, or "".
func valueIn(content []byte, key string) string {
	for r := (varint.Reader[[]byte]{Rest: content}); r.More(); {
		if found, value := r.Text(), r.Text(); string(found) == key {
			return string(value)
		}
	}
	return ""
}

// from yields the rows whose keys are not less than key.
func (t table) from(key string) iter.Seq[row] {
	return func(yield func(row) bool) {
		for _, page := range t.pagesFrom(key) {
			rows := t.pager.rows(page.digest)
			first, _ := slices.BinarySearchFunc(rows, key, compareKey)
			for _, r := range rows[first:] {
				if !yield(r) {
					return
				}
			}
		}
	}
}

// withPrefix yields the rest of each key that has a prefix, and its value.
func (t table) withPrefix(prefix string) iter.Seq2[string, string] {
	return func(yield func(rest, value string) bool) {
		for r := range t.from(prefix) {
			if rest, hasPrefix := strings.CutPrefix(r.key, prefix); !hasPrefix || !yield(rest, r.value) {
				return
			}
		}
	}
}

// all yields every key and its value. It reads several pages at once, and keeps none.
func (t table) all(yield func(key, value string) bool) {
	for chunk := range slices.Chunk(t.pages, pagesAtOnce) {
		for _, page := range t.pager.read(digestsOf(chunk)) {
			rows, _ := t.pager.decode(page)
			for _, r := range rows {
				if !yield(r.key, r.value) {
					return
				}
			}
		}
	}
}

// A tableWriter makes a table from an old one and from changes, which come in the order of their keys.
type tableWriter struct {
	table
	// oldRows are what is left of the old page in hand, and oldPages those after it.
	oldRows  []row
	oldPages []pageRef
	// content and last are of the page that is being filled.
	content []byte
	last    string
}

// newTable returns a writer that starts from nothing.
func (p *pager) newTable() *tableWriter { return table{pager: p}.edit() }

func (t table) edit() *tableWriter {
	return &tableWriter{table: table{pager: t.pager}, oldPages: t.pages}
}

// set adds or replaces a row, and deletes it if the value is empty.
func (w *tableWriter) set(key, value string) {
	w.copyWhile(func(old string) bool { return old < key })
	if len(w.oldRows) > 0 && w.oldRows[0].key == key {
		w.oldRows = w.oldRows[1:]
	}
	if value != "" {
		w.add(row{key, value})
	}
}

// copyWhile keeps the old rows whose keys come before a change. It reads only the pages that differ.
func (w *tableWriter) copyWhile(isBefore func(key string) bool) {
	for {
		for len(w.oldRows) > 0 && isBefore(w.oldRows[0].key) {
			w.add(w.oldRows[0])
			w.oldRows = w.oldRows[1:]
		}
		if len(w.oldRows) > 0 || len(w.oldPages) == 0 {
			return
		}
		next := w.oldPages[0]
		w.oldPages = w.oldPages[1:]
		// The last page may have ended only because the table did.
		if len(w.content) == 0 && isBefore(next.last) && len(w.oldPages) > 0 {
			w.pages = append(w.pages, next)
		} else {
			w.oldRows, _ = w.pager.decode(w.pager.read([]record.Key{next.digest})[0])
		}
	}
}

// add appends a row, which may have no value.
func (w *tableWriter) add(r row) {
	w.content = varint.AppendTexts(w.content, r.key, r.value)
	w.last = r.key
	if r.endsPage() {
		w.endPage()
	}
}

func (w *tableWriter) endPage() {
	if len(w.content) > 0 {
		w.pages = append(w.pages, pageRef{last: strings.Clone(w.last), digest: w.pager.add(w.content)})
		w.content = w.content[:0]
	}
}

func (w *tableWriter) finish() table {
	w.copyWhile(func(string) bool { return true })
	w.endPage()
	return w.table
}
