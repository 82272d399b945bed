package store

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
)

// Compact replaces the file with one that has the same records and no free
// pages. It may run beside a scan, and refuses a file with damaged pages or
// checksums.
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
	im, err := db.loadImage()
	if err != nil {
		return err
	}
	if err := im.damage(); err != nil {
		return explain(db.path, err)
	}
	draft, err := newDraft(path, im.writeTo)
	if err != nil {
		return explain(path, err)
	}
	defer os.Remove(draft)
	move := os.Link
	if replace {
		move = os.Rename
	}
	return explain(path, publish(draft, path, move))
}

// rewrite replaces the file with an edited image of it. It works without the
// lock, and starts again with the lock held if anyone has written meanwhile.
// If beforeSwap is set, it is given the old file's path at the last moment.
func (db *DB) rewrite(edit func(*image) error, beforeSwap func(path string) error) error {
	path, err := filepath.EvalSymlinks(db.path)
	if err != nil {
		return explain(db.path, err)
	}
	prepare := func(im *image) (string, error) {
		if err := edit(im); err != nil {
			return "", err
		}
		return newDraft(path, im.writeTo)
	}
	im, err := db.loadImage()
	if err != nil {
		return err
	}
	draft, err := prepare(im)
	if err != nil {
		return explain(db.path, err)
	}
	defer func() { os.Remove(draft) }()
	return db.withLock(writing, func(old *os.File, size int64) error {
		metaPages, err := readFirst(old, int64(len(im.metaPages)))
		if err != nil || !bytes.Equal(metaPages, im.metaPages) {
			os.Remove(draft)
			data, err := readFirst(old, size)
			if err != nil {
				return err
			}
			draft, err = prepare(parseImage(data))
			if err != nil {
				return err
			}
		}
		if err := copyOwnerAndMode(draft, old); err != nil {
			return err
		}
		if beforeSwap != nil {
			if err := beforeSwap(path); err != nil {
				return err
			}
		}
		// Nobody may write to the new file until the rename is on disk, or a power
		// cut could bring back the old file without what they wrote.
		locked, _, err := tryLock(draft, writing)
		if err != nil {
			return err
		}
		defer unlock(locked)
		return publish(draft, path, os.Rename)
	})
}

func copyOwnerAndMode(draft string, old *os.File) error {
	info, err := old.Stat()
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		_ = os.Chown(draft, int(stat.Uid), int(stat.Gid)) // Only root may give a file away.
	}
	return os.Chmod(draft, info.Mode().Perm())
}
