package store

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"os"
	"runtime/debug"
	"slices"

	bolt "go.etcd.io/bbolt"

	"irisd/migrations"
	"irisd/store/boltfile"
)

// withLock locks the file for the length of one call to use.
func (db *DB) withLock(mode access, use func(file *os.File, size int64) error) error {
	db.fairLock.acquire(mode)
	defer db.fairLock.release(mode)
	locked, size, err := openLocked(db.path, mode, db.timeout)
	if err == nil {
		defer unlock(locked)
		err = use(locked, size)
	}
	return explain(db.path, err)
}

// withBolt locks the file and opens it with bbolt for one call to use. It turns
// the panics and faults at a damaged page, bbolt's and pageChecker's, into errors.
func (db *DB) withBolt(mode access, use func(*mapping) error) error {
	var file *mapping
	err := db.withLock(mode, func(locked *os.File, size int64) (err error) {
		defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("%w (%v)", errDamaged, cause)
			}
		}()
		file, err = db.spare.open(locked, mode)
		if err != nil {
			return err
		}
		if mode == writing {
			defer func() { err = errors.Join(err, file.Close()) }()
		}

		if err := file.View(func(tx *bolt.Tx) error { return checkTop(tx, size) }); err != nil {
			return err
		}
		file.finder.Reset(locked, uint64(size), uint64(file.Info().PageSize))
		return use(file)
	})
	if file != nil && mode == reading {
		db.spare.keep(file)
	}
	return err
}

// A transaction is a bbolt transaction that checks each page before bbolt reads
// it. The keys and values that it returns are valid only until it ends.
type transaction struct {
	*bolt.Tx
	pages   *pageChecker
	finder  *boltfile.Finder
	opened  map[bucket]*bolt.Bucket
	changed bool
}

// transact runs use in a transaction, and commits that if use has changed
// anything without an error.
func (db *DB) transact(mode access, use func(*transaction) error) error {
	return db.withBolt(mode, func(file *mapping) error {
		tx, err := file.Begin(mode == writing)
		if err != nil {
			return err
		}
		defer func() { _ = tx.Rollback() }()
		t := &transaction{Tx: tx, pages: pagesOf(tx), finder: &file.finder, opened: map[bucket]*bolt.Bucket{}}
		// Another process may have upgraded the file since the last transaction.
		if err := t.checkFormat(); err != nil {
			return err
		}
		if err := use(t); err != nil || !t.changed {
			return err
		}
		if err := migrations.Mark(tx); err != nil {
			return err
		}
		return tx.Commit()
	})
}

func (db *DB) read(use func(*transaction)) error {
	return db.transact(reading, func(t *transaction) error {
		use(t)
		return nil
	})
}

// checkFormat tells a damaged format number from another program's file by the
// page size, since other programs keep bbolt's default.
func (t *transaction) checkFormat() error {
	err := migrations.Check(t.Tx)
	hasNoNumber := errors.Is(err, migrations.ErrForeign) || errors.Is(err, migrations.ErrBadNumber)
	if hasNoNumber && t.DB().Info().PageSize == pageSize {
		return fmt.Errorf("%w (format number)", errDamaged)
	}
	return err
}

// open returns a bucket, or nil if there is none.
func (t *transaction) open(name bucket) *bolt.Bucket {
	if t.opened[name] == nil {
		t.opened[name] = t.Bucket([]byte(name))
	}
	return t.opened[name]
}

func (t *transaction) openForWriting(name bucket) (*bolt.Bucket, error) {
	b, err := t.CreateBucketIfNotExists([]byte(name))
	if err != nil {
		return nil, fmt.Errorf("%w (bucket %s: %w)", errDamaged, name, err)
	}
	b.FillPercent = fillPercent
	return b, nil
}

// get returns the value under key, or nil if it is absent or damaged.
func (t *transaction) get(name bucket, key []byte) value {
	b := t.open(name)
	if b == nil {
		return nil
	}
	t.pages.checkKey(uint64(b.Root()), key, 0)
	if v := value(b.Get(key)); v.isSound(key) {
		return v
	}
	return nil
}

// find is like get, but for one of many keys that lie far apart. It sees no change
// that t has made, and its value is valid only until the next call.
func (t *transaction) find(name bucket, key []byte) (value, error) {
	b := t.open(name)
	if b == nil || b.Root() == 0 { // A tiny bucket has no page of its own.
		return t.get(name, key), nil
	}
	found, err := t.finder.Find(uint64(b.Root()), key)
	if _, isDamage := errors.AsType[boltfile.PageError](err); isDamage {
		return nil, fmt.Errorf("%w (%w)", errDamaged, err)
	}
	if v := value(found); v.isSound(key) {
		return v, nil
	}
	return nil, err
}

// all yields, in order, the keys that have a prefix and their values, which may
// be damaged.
func (t *transaction) all(name bucket, prefix []byte) iter.Seq2[[]byte, value] {
	return func(yield func([]byte, value) bool) {
		b := t.open(name)
		if b == nil {
			return
		}
		t.pages.checkPrefix(uint64(b.Root()), prefix, 0)
		c := b.Cursor()
		for key, v := c.Seek(prefix); key != nil && bytes.HasPrefix(key, prefix); key, v = c.Next() {
			if !yield(key, v) {
				return
			}
		}
	}
}

// after yields, in order, the keys beyond last and their values, which may be damaged.
// It checks each page only when it gets there, and sees no change that t has made.
func (t *transaction) after(name bucket, last []byte) iter.Seq2[[]byte, value] {
	return func(yield func([]byte, value) bool) {
		yieldLater := func(key []byte, v value) bool { return bytes.Compare(key, last) <= 0 || yield(key, v) }
		switch b := t.open(name); {
		case b == nil:
		case b.Root() == 0: // A tiny bucket has no page of its own.
			t.all(name, nil)(yieldLater)
		default:
			t.pages.walk(uint64(b.Root()), last, 0, yieldLater)
		}
	}
}

// keys returns copies of the keys that have a prefix.
func (t *transaction) keys(name bucket, prefix []byte) (keys [][]byte) {
	for key := range t.all(name, prefix) {
		keys = append(keys, slices.Clone(key))
	}
	return keys
}

// apply stores or deletes items in order, and skips those that change nothing.
func (t *transaction) apply(items ...item) error {
	for _, it := range items {
		b, err := t.openForWriting(it.bucket)
		if err != nil {
			return err
		}
		t.pages.checkKey(uint64(b.Root()), it.key, 0)
		switch {
		case bytes.Equal(b.Get(it.key), it.value):
			continue
		case it.value == nil:
			err = b.Delete(it.key)
		default:
			err = b.Put(it.key, it.value)
		}
		if err != nil {
			return err
		}
		t.changed = true
	}
	return nil
}
