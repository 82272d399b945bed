package store

import (
	"bytes"
	"fmt"
	"unsafe"

	bolt "go.etcd.io/bbolt"

	"irisd/store/boltfile"
)

// pages is a view of the mapped file, valid until its transaction ends. Damaged
// pages can crash bbolt beyond recovery, so they are vetted before it sees them.
type pages struct {
	boltfile.Pages
	// vetted is the last sound page at each depth. Keys share the upper ones.
	vetted *[boltfile.MaxDepth]uint64
}

func pagesOf(tx *bolt.Tx) pages {
	info := tx.DB().Info()
	start := *(**byte)(unsafe.Pointer(&info.Data))
	return pages{boltfile.Pages{Data: unsafe.Slice(start, tx.Size()), Size: uint64(info.PageSize)}, new([boltfile.MaxDepth]uint64)}
}

// vetTop checks the pages that any transaction may use: the meta pages, the
// list of free pages and the list of buckets. With one meta page damaged, bbolt
// might silently go back a commit.
func (p pages) vetTop(tx *bolt.Tx) error {
	for id := range uint64(2) {
		meta, sound := p.Meta(id)
		if !sound {
			return fmt.Errorf("%w (meta page %d)", errDamaged, id)
		}
		if meta.Tx != uint64(tx.ID()) || tx.DB().IsReadOnly() {
			continue
		}
		if _, sound := p.Free(meta.Freelist); !sound {
			return fmt.Errorf("%w (list of free pages)", errDamaged)
		}
	}
	return p.vet(tx.Cursor().Bucket(), nil)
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
	if err != nil || page.IsLeaf() {
		return err
	}
	if key != nil {
		return p.descend(page.Child(page.ChildFor(key)), key, depth+1)
	}
	for i := range page.Count() {
		if err := p.descend(page.Child(i), nil, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// vetPrefix checks the pages that lead to the keys with a prefix, and to the
// key after them, where a cursor learns that it is done.
func (p pages) vetPrefix(id uint64, prefix []byte, depth int) error {
	page, err := p.checked(id, depth)
	if err != nil || page.IsLeaf() {
		return err
	}
	first := page.ChildFor(prefix)
	for i := first; i < page.Count(); i++ {
		if i > first && !bytes.HasPrefix(page.Key(i), prefix) {
			return p.descend(page.Child(i), []byte{}, depth+1)
		}
		if err := p.vetPrefix(page.Child(i), prefix, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// checked returns a page if it is sound.
func (p pages) checked(id uint64, depth int) (boltfile.Page, error) {
	page := p.At(id)
	if page == nil || depth == boltfile.MaxDepth || p.vetted[depth] != id && !p.WellFormed(page) {
		return nil, fmt.Errorf("%w (page %d)", errDamaged, id)
	}
	p.vetted[depth] = id
	return page, nil
}
