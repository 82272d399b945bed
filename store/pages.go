package store

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"sort"
	"unsafe"

	bolt "go.etcd.io/bbolt"
)

// bbolt trusts its pages. A flipped bit in a link can make it recurse without
// end, and one in a length can make it free pages in use or exhaust memory.
// None of that can be recovered from, so pages are vetted before bbolt sees them.

// The facts of bbolt's file format 2 that vetting needs. A page header is an id
// (8 bytes), a kind (2), a count of elements (2) and of overflow pages (4).
const (
	pageHeaderSize = 16
	elementSize    = 16
	branchPage     = 1
	leafPage       = 2
	metaFreelistAt = 48
	metaTxAt       = 64

	// maxTreeDepth is beyond any real tree, so reaching it means a cycle.
	maxTreeDepth = 40
)

var native = binary.NativeEndian

// pages is a view of the mapped file, valid until its transaction ends.
type pages struct {
	data []byte
	size uint64 // of one page
	// vetted is the last sound page at each depth. Keys share the upper ones.
	vetted *[maxTreeDepth]uint64
}

func pagesOf(tx *bolt.Tx) pages {
	info := tx.DB().Info()
	start := *(**byte)(unsafe.Pointer(&info.Data))
	return pages{unsafe.Slice(start, tx.Size()), uint64(info.PageSize), new([maxTreeDepth]uint64)}
}

// vetTop checks the pages that any transaction may use: the list of buckets and
// the list of free pages.
func (p pages) vetTop(tx *bolt.Tx) error {
	for _, meta := range [][]byte{p.data, p.data[p.size:]} {
		if native.Uint64(meta[metaTxAt:]) != uint64(tx.ID()) {
			continue
		}
		if id := native.Uint64(meta[metaFreelistAt:]); tx.DB().IsReadOnly() || p.page(id) != nil {
			return p.vet(tx.Cursor().Bucket(), nil)
		}
	}
	return fmt.Errorf("%w (list of free pages)", errDamaged)
}

// vet checks the pages of b that lead to key, or all of them if key is nil.
func (p pages) vet(b *bolt.Bucket, key []byte) error {
	if b.Root() == 0 { // A new or tiny bucket has no page of its own.
		return nil
	}
	return p.descend(uint64(b.Root()), key, 0)
}

func (p pages) descend(id uint64, key []byte, depth int) error {
	page, err := p.checked(id, depth)
	if err != nil || page.kind() == leafPage {
		return err
	}
	if key != nil {
		return p.descend(page.child(page.childFor(key)), key, depth+1)
	}
	for i := range page.count() {
		if err := p.descend(page.child(i), nil, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// vetPrefix checks the pages that lead to the keys with a prefix, and to the
// key after them, where a cursor learns that it is done.
func (p pages) vetPrefix(id uint64, prefix []byte, depth int) error {
	page, err := p.checked(id, depth)
	if err != nil || page.kind() == leafPage {
		return err
	}
	first := page.childFor(prefix)
	for i := first; i < page.count(); i++ {
		if i > first && !bytes.HasPrefix(page.key(i), prefix) {
			return p.descend(page.child(i), []byte{}, depth+1)
		}
		if err := p.vetPrefix(page.child(i), prefix, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// checked returns a page if it is sound.
func (p pages) checked(id uint64, depth int) (page, error) {
	page := p.page(id)
	if page == nil || depth == maxTreeDepth || p.vetted[depth] != id && !p.wellFormed(page) {
		return nil, fmt.Errorf("%w (page %d)", errDamaged, id)
	}
	p.vetted[depth] = id
	return page, nil
}

// page returns a page with its overflow, or nil if its header cannot be right.
func (p pages) page(id uint64) page {
	total := uint64(len(p.data)) / p.size
	if id < 2 || id >= total { // The first two are meta pages.
		return nil
	}
	header := p.data[id*p.size:]
	length := 1 + uint64(native.Uint32(header[12:]))
	if native.Uint64(header) != id || id+length > total {
		return nil
	}
	return header[:length*p.size]
}

// wellFormed reports whether the contents of a page's elements lie end to end
// and need just as many overflow pages as it has.
func (p pages) wellFormed(page page) bool {
	length, used := uint64(len(page)), uint64(pageHeaderSize+page.count()*elementSize)
	known := page.kind() == leafPage || page.kind() == branchPage && page.count() > 0
	if !known || used > length {
		return false
	}
	for i := range page.count() {
		start, end := page.span(i)
		if start != used {
			return false
		}
		used = end
	}
	return length-p.size < used && used <= length
}

// A page is a header, a table of elements, and their contents.
type page []byte

func (p page) kind() uint16 { return native.Uint16(p[8:]) }

func (p page) count() int { return int(native.Uint16(p[10:])) }

func (p page) child(i int) uint64 { return native.Uint64(p[pageHeaderSize+i*elementSize+8:]) }

// span locates a branch element's key, or a leaf element's key and value.
func (p page) span(i int) (start, end uint64) {
	at := uint64(pageHeaderSize + i*elementSize)
	field := func(n uint64) uint64 { return uint64(native.Uint32(p[at+4*n:])) }
	if p.kind() == branchPage { // offset, key length, child
		return at + field(0), at + field(0) + field(1)
	}
	return at + field(1), at + field(1) + field(2) + field(3) // flags, offset, key length, value length
}

// key returns the first key below a branch's child.
func (p page) key(i int) []byte {
	start, end := p.span(i)
	return p[start:end]
}

// childFor returns the child of a branch in which a key belongs.
func (p page) childFor(key []byte) int {
	return max(0, sort.Search(p.count(), func(i int) bool { return bytes.Compare(p.key(i), key) > 0 })-1)
}
