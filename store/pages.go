package store

import (
	"bytes"
	"fmt"
	"unsafe"

	bolt "go.etcd.io/bbolt"

	"irisd/store/boltfile"
)

// A pageChecker checks the pages of the mapped file before bbolt reads them,
// because some damage would crash bbolt beyond recovery. At such a page it
// panics, for withBolt to catch. It lasts for one transaction.
type pageChecker struct {
	boltfile.Pages
	// lastChecked has a sound page for each depth. Most keys share the upper ones.
	lastChecked [boltfile.MaxDepth]uint64
}

func pagesOf(tx *bolt.Tx) *pageChecker { return &pageChecker{Pages: mappedPages(tx.DB(), tx.Size())} }

// mappedPages returns the first bytes of an open file.
func mappedPages(file *bolt.DB, size int64) boltfile.Pages {
	info := file.Info()
	start := *(**byte)(unsafe.Pointer(&info.Data))
	return boltfile.Pages{Data: unsafe.Slice(start, size), Size: uint64(info.PageSize)}
}

// checkTop checks the pages that any transaction may use: the meta pages, the
// list of free pages and the list of buckets. With one meta page damaged, bbolt
// might silently go back a commit.
func checkTop(tx *bolt.Tx, fileSize int64) error {
	if fileSize < tx.Size() {
		return fmt.Errorf("%w (cut short at %d of %d bytes)", errDamaged, fileSize, tx.Size())
	}
	p := pagesOf(tx)
	for id := range uint64(2) {
		meta, sound := p.Meta(id)
		if !sound {
			panic(fmt.Sprint("meta page ", id))
		}
		if meta.Tx != uint64(tx.ID()) || tx.DB().IsReadOnly() {
			continue
		}
		if _, sound := p.Free(meta.Freelist); !sound {
			panic("list of free pages")
		}
	}
	p.checkPrefix(uint64(tx.Cursor().Bucket().Root()), nil, 0)
	return nil
}

// checkKey checks the pages on the way from page id to a key.
func (p *pageChecker) checkKey(id uint64, key []byte, depth int) {
	if branch := p.checkPage(id, depth); branch != nil {
		p.checkKey(branch.Child(branch.ChildFor(key)), key, depth+1)
	}
}

// checkPrefix checks the pages on the way from page id to the keys with a
// prefix, and to the key after them, which a cursor reads before it stops.
func (p *pageChecker) checkPrefix(id uint64, prefix []byte, depth int) {
	branch := p.checkPage(id, depth)
	if branch == nil {
		return
	}
	first := branch.ChildFor(prefix)
	for i := first; i < branch.Count(); i++ {
		if i > first && !bytes.HasPrefix(branch.Key(i), prefix) {
			p.checkKey(branch.Child(i), nil, depth+1)
			return
		}
		p.checkPrefix(branch.Child(i), prefix, depth+1)
	}
}

// walk yields the pairs below page id, from the leaf in which a key belongs, until yield returns false.
func (p *pageChecker) walk(id uint64, from []byte, depth int, yield func([]byte, value) bool) bool {
	if branch := p.checkPage(id, depth); branch != nil {
		for i := branch.ChildFor(from); i < branch.Count(); i++ {
			if !p.walk(branch.Child(i), from, depth+1, yield) {
				return false
			}
		}
		return true
	}
	leaf := p.At(id)
	for i := range leaf.Count() {
		if !yield(leaf.Key(i), leaf.Value(i)) {
			return false
		}
	}
	return true
}

// checkPage checks one page, and returns it if it is a branch.
func (p *pageChecker) checkPage(id uint64, depth int) boltfile.Page {
	if id == 0 && depth == 0 { // A new or tiny bucket has no page of its own.
		return nil
	}
	page := p.At(id)
	if page == nil || depth == boltfile.MaxDepth || p.lastChecked[depth] != id && !p.WellFormed(page) {
		panic(fmt.Sprint("page ", id))
	}
	p.lastChecked[depth] = id
	if page.IsLeaf() {
		return nil
	}
	return page
}
