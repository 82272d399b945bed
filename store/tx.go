package store

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"strconv"

	bolt "go.etcd.io/bbolt"

	"irisd/migrations"
)

// A bucket is the name of a bbolt bucket.
type bucket string

const (
	sources  bucket = "sources"
	outlines bucket = "outlines"
	results  bucket = "results"
	answers  bucket = "answers"
	folders  bucket = "folders"
	scans    bucket = "scans"
	requests bucket = "requests"
	blobs    bucket = "blobs"
	subjects bucket = "subjects"
	jobs     bucket = "jobs"
)

// Package migrations keeps the format number here.
const (
	header    bucket = "irisd"
	formatKey string = "format"
)

// lock locks the file for the length of one call to use.
func (db *DB) lock(mode access, use func(file *os.File, size int64) error) (err error) {
	defer func() { err = explain(db.path, err) }()
	db.turns.take(mode)
	defer db.turns.release(mode)
	locked, size, err := openLocked(db.path, mode, db.timeout)
	if err != nil {
		return err
	}
	defer unlock(locked)
	return use(locked, size)
}

// hold locks and opens the file for the length of one call to use.
func (db *DB) hold(mode access, use func(*bolt.DB) error) error {
	return db.lock(mode, func(locked *os.File, size int64) error { return db.open(locked, size, mode, use) })
}

// open hands a locked file to bbolt. Damaged pages make that panic or fault;
// open turns both into errors.
func (db *DB) open(locked *os.File, size int64, mode access, use func(*bolt.DB) error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w (%v)", errDamaged, cause)
		}
	}()
	file, err := bolt.Open(db.path, 0, &bolt.Options{
		ReadOnly:     mode == reading,
		NoStatistics: true,
		OpenFile:     func(string, int, os.FileMode) (*os.File, error) { return locked, nil },
	})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, file.Close()) }()
	// By default the file doubles, and later grows by 16 MB at a time.
	file.AllocSize = int(size / 128)

	err = file.View(func(tx *bolt.Tx) error {
		if size < tx.Size() {
			return fmt.Errorf("%w (cut short at %d of %d bytes)", errDamaged, size, tx.Size())
		}
		return pagesOf(tx).vetTop(tx)
	})
	if err != nil {
		return err
	}
	return use(file)
}

// transact runs use in a transaction, which is rolled back unless use commits
// it. The format is checked each time: another process may have upgraded it.
func (db *DB) transact(mode access, use func(*bolt.Tx) error) error {
	return db.hold(mode, func(file *bolt.DB) error {
		tx, err := file.Begin(mode == writing)
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }()
		if err := checkFormat(tx); err != nil {
			return err
		}
		return use(tx)
	})
}

// checkFormat tells a lost format number from a file that never had one. Other
// programs leave bbolt its usual page size.
func checkFormat(tx *bolt.Tx) error {
	err := migrations.Check(tx)
	if err != nil && tx.DB().Info().PageSize == pageSize {
		if b := tx.Bucket([]byte(header)); b == nil || !isFormat(b.Get([]byte(formatKey))) {
			return fmt.Errorf("%w (format number)", errDamaged)
		}
	}
	return err
}

func isFormat(text []byte) bool {
	number, err := strconv.Atoi(string(text))
	return err == nil && number > 0
}

func (db *DB) view(read func(*bolt.Tx) error) error { return db.transact(reading, read) }

// visit calls found with the index and value of each key that has a sound one.
// The value is borrowed, and the file is locked during the call.
func (db *DB) visit(name bucket, keys [][]byte, found func(i int, v value)) error {
	for start := 0; start < len(keys); start += chunkSize {
		err := db.view(func(tx *bolt.Tx) error {
			b := tx.Bucket([]byte(name))
			if b == nil {
				return nil
			}
			pages := pagesOf(tx)
			for i := start; i < min(start+chunkSize, len(keys)); i++ {
				if err := pages.vet(b, keys[i]); err != nil {
					return err
				}
				if v := value(b.Get(keys[i])); v.sound(keys[i]) {
					found(i, v)
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// An item is a value and the place where it belongs. A nil value deletes.
type item struct {
	bucket bucket
	key    []byte
	value  value
}

// write stores items in one transaction, and reorders them. Of those with the
// same key the last wins. If all are there already, the file is not touched.
func (db *DB) write(items []item) error {
	if len(items) == 0 {
		return nil
	}
	// Unsorted keys make a large transaction quadratic.
	slices.SortStableFunc(items, func(a, b item) int {
		return cmp.Or(cmp.Compare(a.bucket, b.bucket), bytes.Compare(a.key, b.key))
	})
	return db.transact(writing, func(tx *bolt.Tx) error {
		pages, changed := pagesOf(tx), false
		for _, it := range items {
			b, err := writableBucket(tx, it.bucket)
			if err != nil {
				return err
			}
			if err := pages.vet(b, it.key); err != nil {
				return err
			}
			if bytes.Equal(b.Get(it.key), it.value) {
				continue
			}
			if it.value == nil {
				err = b.Delete(it.key)
			} else {
				err = b.Put(it.key, it.value)
			}
			if err != nil {
				return err
			}
			changed = true
		}
		if !changed {
			return nil
		}
		return tx.Commit()
	})
}

func writableBucket(tx *bolt.Tx, name bucket) (*bolt.Bucket, error) {
	b, err := tx.CreateBucketIfNotExists([]byte(name))
	if err != nil {
		return nil, fmt.Errorf("%w (bucket %s: %w)", errDamaged, name, err)
	}
	b.FillPercent = fillPercent
	return b, nil
}
