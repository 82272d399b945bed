package store

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// Compact replaces the file with one that has the same records and no free
// pages. It refuses a file with damaged pages or checksums. It may run beside a
// scan, but if the file is too large to hold for that long, the error wraps ErrBusy.
func (db *DB) Compact() error { return db.rewrite((*image).damage, nil) }

// Backup writes a compact copy of the database as it is at one moment, with
// mode 0600. The copy appears whole or not at all. Unless replace is set, the
// error for a file that exists wraps fs.ErrExist.
func (db *DB) Backup(path string, replace bool) error {
	if existing, err := os.Stat(path); err == nil {
		switch {
		case isFileAt(existing, db.path):
			return fmt.Errorf("%s is the database itself; choose another file", path)
		case !existing.Mode().IsRegular():
			return fmt.Errorf("%s is not a regular file; name a file for the backup", path)
		case !replace:
			return fmt.Errorf("%s: %w", path, fs.ErrExist)
		}
	}
	var fresh *draft
	defer func() { fresh.remove() }()
	err := db.withImage(func(im *image) (err error) {
		if err := im.damage(); err != nil {
			return explain(db.path, err)
		}
		fresh, err = newDraft(path, im.writeTo)
		return explain(path, err)
	})
	if err != nil {
		return err
	}
	move := os.Link
	if replace {
		move = os.Rename
	}
	return explain(path, fresh.publish(path, move))
}

// rewrite replaces the file with an edited image of it. It works without the
// lock, and starts again with the lock held if anyone has written meanwhile.
// If that would keep others waiting too long, the error wraps ErrBusy instead.
// If beforeSwap is set, it is given the old file's path at the last moment.
func (db *DB) rewrite(edit func(*image) error, beforeSwap func(path string) error) error {
	path, err := filepath.EvalSymlinks(db.path)
	if err != nil {
		return explain(db.path, err)
	}
	var fresh *draft
	var metaPages []byte
	defer func() { fresh.remove() }()
	prepare := func(im *image) (err error) {
		metaPages = im.metaPages
		if err := edit(im); err != nil {
			return err
		}
		fresh, err = newDraft(path, im.writeTo)
		return err
	}
	began := time.Now()
	if err := db.withImage(func(im *image) error { return explain(db.path, prepare(im)) }); err != nil {
		return err
	}
	isQuick := time.Since(began) < db.timeout/3
	return db.withLock(writing, func(old *os.File, size int64) error {
		if !beginsWith(old, metaPages) {
			if !isQuick {
				return ErrBusy
			}
			fresh.remove()
			im := readImage(old, uint64(size))
			if err := prepare(im); err != nil || im.file.Err != nil {
				return cmp.Or(im.file.Err, err)
			}
		}
		if err := copyOwnerAndMode(fresh.path, old); err != nil {
			return err
		}
		if beforeSwap != nil {
			if err := beforeSwap(path); err != nil {
				return err
			}
		}
		// Nobody may write to the new file until the rename is on disk, or a power
		// cut could bring back the old file without what they wrote.
		locked, _, err := tryLock(fresh.path, writing)
		if err != nil {
			return err
		}
		defer unlock(locked)
		return fresh.publish(path, os.Rename)
	})
}

func beginsWith(file *os.File, prefix []byte) bool {
	start := make([]byte, len(prefix))
	_, err := file.ReadAt(start, 0)
	return err == nil && bytes.Equal(start, prefix)
}

func copyOwnerAndMode(path string, old *os.File) error {
	info, err := old.Stat()
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		_ = os.Chown(path, int(stat.Uid), int(stat.Gid)) // Only root may give a file away.
	}
	return os.Chmod(path, info.Mode().Perm())
}
