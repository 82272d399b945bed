package boltfile

// This file fetches pages. A damaged length must not make it fetch much.

import (
	"cmp"
	"io"
	"slices"
)

// A reader copies pages out of a file.
type reader struct {
	// Err is the first failure to read. After one, nothing that was found can be trusted.
	Err error

	source         io.ReaderAt
	size, pageSize uint64
}

// Bytes reads a part of the file. If that fails it sets Err, and returns zeros.
func (r *reader) Bytes(offset, length uint64) []byte { return r.readInto(nil, offset, length) }

// readInto is like Bytes, but overwrites a buffer if that is large enough.
func (r *reader) readInto(buffer []byte, offset, length uint64) []byte {
	data := slices.Grow(buffer[:0], int(length))[:length]
	if n, err := r.source.ReadAt(data, int64(offset)); err != nil {
		clear(data[n:])
		r.Err = cmp.Or(r.Err, err)
	}
	return data
}

func (r *reader) count() uint64 { return r.size / r.pageSize }

// head returns a page without its overflow, or nil if its header cannot be right.
func (r *reader) head(id uint64, buffer []byte) Page {
	if id < 2 || id >= r.count() {
		return nil
	}
	page := Page(r.readInto(buffer, id*r.pageSize, r.pageSize))
	if page.id() != id || id+page.length() > r.count() {
		return nil
	}
	return page
}

// extend returns at least the first length bytes of a page and its overflow, or nil if it has fewer.
func (r *reader) extend(page Page, length uint64) Page {
	switch {
	case length <= uint64(len(page)):
		return page
	case length > page.length()*r.pageSize:
		return nil
	}
	return r.readInto(page, page.id()*r.pageSize, length)
}

// node returns a branch or a leaf, or nil unless it is well formed. It may overwrite the buffer.
func (r *reader) node(id uint64, buffer []byte) Page {
	page := r.head(id, buffer)
	if page != nil {
		page = r.extend(page, page.tableEnd())
	}
	if page == nil {
		return nil
	}
	used, ok := page.used()
	if !ok || used <= (page.length()-1)*r.pageSize {
		return nil
	}
	return r.extend(page, used)
}

// freelist returns the list of free pages, or nil if it is of another kind or cut short.
func (r *reader) freelist(id uint64) Page {
	page := r.head(id, nil)
	if page == nil || page.kind() != freelistKind {
		return nil
	}
	start, count := page.freeSpan()
	if count > r.count() {
		return nil
	}
	return r.extend(page, start+8*count)
}
