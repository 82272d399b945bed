package store

import (
	"bytes"

	bolt "go.etcd.io/bbolt"
)

// visitPrefixed calls found with each sound value whose key has the prefix, in
// the order of the keys. Both are borrowed, and the file is locked meanwhile.
func (db *DB) visitPrefixed(name bucket, prefix []byte, found func(key []byte, v value)) error {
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
