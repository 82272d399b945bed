package store

// This file copies an image into a new database.

import (
	"errors"

	bolt "go.etcd.io/bbolt"

	"irisd/migrations"
	"irisd/store/boltfile"
)

// writeTo copies the image into an empty database.
func (im *image) writeTo(file *bolt.DB) error {
	err := file.Update(func(tx *bolt.Tx) error {
		emptyScans := boltfile.Bucket{Name: string(scans), Sequence: im.lastSerial}
		if err := copyBuckets(tx.Cursor().Bucket(), append(im.verbatim, emptyScans)); err != nil {
			return err
		}
		if tx.Bucket([]byte(header)) == nil {
			return migrations.Mark(tx)
		}
		return migrations.Check(tx)
	})
	if err != nil {
		return err
	}
	var batch Batch
	for r := range im.in(knownBuckets...) {
		batch.add(r.item())
		if batch.isFull() {
			if err := appendItems(file, batch.items); err != nil {
				return err
			}
			batch = Batch{}
		}
	}
	return appendItems(file, batch.items)
}

// appendItems stores items that are in order, and come after all that is stored.
func appendItems(file *bolt.DB, items []item) error {
	return file.Update(func(tx *bolt.Tx) error {
		for _, it := range items {
			b, err := tx.CreateBucketIfNotExists([]byte(it.bucket))
			if err != nil {
				return err
			}
			b.FillPercent = 1 // No page needs spare room.
			if err := b.Put(it.key, it.value); err != nil {
				return err
			}
		}
		return nil
	})
}

func copyBuckets(parent *bolt.Bucket, buckets []boltfile.Bucket) error {
	for _, from := range buckets {
		b, err := parent.CreateBucketIfNotExists([]byte(from.Name))
		if err != nil {
			return err
		}
		for _, p := range from.Pairs {
			if err := b.Put(p.Key, p.Value); err != nil {
				return err
			}
		}
		if err := errors.Join(copyBuckets(b, from.Buckets), b.SetSequence(from.Sequence)); err != nil {
			return err
		}
	}
	return nil
}
