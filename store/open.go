package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"

	bolt "go.etcd.io/bbolt"

	"irisd/migrations"
)

const (
	// pageSize is small because most values are a kilobyte or two, and each
	// leaf wastes part of its last page.
	pageSize = 1024
	// fillPercent is how full bbolt leaves a page that it splits. Keys are
	// random, so a page left quite full would only split again.
	fillPercent = 0.75
	// chunkSize bounds the keys that are handled under one lock.
	chunkSize = 2048
	// scatteredKeys is the bound for keys that may lie anywhere in the file. Each may take
	// several reads from the disk, and in the mapping of a large file makes about 200 kB resident.
	scatteredKeys = 256
	// lockTimeout is far longer than any batch holds the file.
	lockTimeout = 30 * time.Second
)

// A DB names a database. It holds no lock between calls, and needs no closing. It is safe
// for concurrent use.
type DB struct {
	path     string
	timeout  time.Duration
	fairLock fairLock
	spare    spareMapping
	// remembered holds the Contents of whole snapshots, by their keys. It is nil unless RememberSnapshots was called.
	remembered *sync.Map
}

// Open returns the database at path, creating it and its folder if need be, and
// upgrading it if its format is old. A file that is in a newer format, or is
// not an irisd database, is refused untouched.
func Open(path string) (*DB, error) {
	db, err := OpenExisting(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return db, err
	}
	if err := create(path); err != nil {
		return nil, explain(path, err)
	}
	return OpenExisting(path)
}

// OpenExisting is like Open, but if there is no such file its error wraps
// fs.ErrNotExist. It needs no right to write unless the format is old.
func OpenExisting(path string) (*DB, error) {
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, explain(path, err)
	}
	db := &DB{path: absolute, timeout: lockTimeout}
	err = db.read(func(*transaction) {})
	if errors.Is(err, migrations.ErrOutdated) {
		err = db.withBolt(writing, func(file *mapping) error { return migrations.Upgrade(file.DB) })
	}
	if err != nil {
		return nil, err
	}
	return db, nil
}

// create makes an empty database, unless another process does so first.
func create(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	empty, err := newDraft(path, func(file *bolt.DB) error { return file.Update(migrations.Mark) })
	if err != nil {
		return err
	}
	defer empty.remove()
	return empty.publish(path, func(from, to string) error {
		if err := os.Link(from, to); err != nil && !errors.Is(err, fs.ErrExist) {
			return fmt.Errorf("cannot publish the new file: %w", err)
		}
		return nil
	})
}
