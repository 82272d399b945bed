package boltfile

import (
	"bytes"
	"fmt"
	"io"
)

// A Finder looks up keys by reading the pages on the way to each.
//
// bbolt would find them in its mapping of the file. There the first touch of each page costs
// a fault, for which the kernel maps the neighbours too. For keys that are scattered
// over a large file, that is slower than reading, and makes much of the file resident.
type Finder struct {
	reader
	// path has the page that was last read at each depth. Sorted keys share most of them.
	// An empty one only keeps its buffer.
	path [MaxDepth]Page
}

// Reset points the Finder at the first bytes of a file, which must not change until the next Reset.
func (f *Finder) Reset(source io.ReaderAt, size, pageSize uint64) {
	f.reader = reader{source: source, size: size, pageSize: pageSize}
	for depth, page := range f.path[:] {
		f.path[depth] = page[:0]
	}
}

// A PageError names a page that is damaged or missing.
type PageError uint64

func (id PageError) Error() string { return fmt.Sprint("page ", uint64(id)) }

// Find returns the value of a key in the bucket that has this root page, or nil if there is none.
// The value is valid until the next call.
func (f *Finder) Find(root uint64, key []byte) ([]byte, error) {
	id := root
	for depth, page := range f.path[:] {
		if len(page) == 0 || page.id() != id {
			page = f.node(id, page)
			f.path[depth] = page
		}
		switch {
		case f.Err != nil:
			return nil, f.Err
		case page == nil:
			return nil, PageError(id)
		case page.IsLeaf():
			return page.valueOf(key), nil
		}
		id = page.Child(page.ChildFor(key))
	}
	return nil, PageError(id)
}

// valueOf returns the value that a leaf has for a key, or nil.
func (p Page) valueOf(key []byte) []byte {
	if i := p.ChildFor(key); i < p.Count() && bytes.Equal(p.Key(i), key) {
		return p.Value(i)
	}
	return nil
}
