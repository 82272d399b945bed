package store

import (
	"bytes"
	"fmt"
	"sort"

	bolt "go.etcd.io/bbolt"
)

// visitPrefix calls found with each sound value whose key has the prefix, in
// the order of the keys. Both are borrowed, and the file is locked meanwhile.
func (db *DB) visitPrefix(name bucket, prefix []byte, found func(key []byte, v value)) error {
	return db.view(func(tx *bolt.Tx) error {
		b := tx.Bucket([]byte(name))
		if b == nil {
			return nil
		}
		if b.Root() != 0 {
			if err := pagesOf(tx).vetPrefix(uint64(b.Root()), prefix, 0); err != nil {
				return err
			}
		}
		c := b.Cursor()
		for key, v := c.Seek(prefix); key != nil && bytes.HasPrefix(key, prefix); key, v = c.Next() {
			if value(v).sound(key) {
				found(key, v)
			}
		}
		return nil
	})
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

// key returns the first key below a branch's child.
func (p page) key(i int) []byte {
	start, end := p.span(i)
	return p[start:end]
}

// childFor returns the child of a branch in which a key belongs.
func (p page) childFor(key []byte) int {
	return max(0, sort.Search(p.count(), func(i int) bool { return bytes.Compare(p.key(i), key) > 0 })-1)
}
