package store

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	bolt "go.etcd.io/bbolt"

	"irisd/migrations"
	"irisd/store/boltfile"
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
		if own, err := os.Stat(db.path); err == nil && os.SameFile(existing, own) {
			return fmt.Errorf("%s is the database itself; choose another file", path)
		}
		if !existing.Mode().IsRegular() {
			return fmt.Errorf("%s is not a regular file; name a file for the backup", path)
		}
		if !replace {
			return fmt.Errorf("%s: %w", path, fs.ErrExist)
		}
	}
	data, err := db.copyFile()
	if err != nil {
		return err
	}
	im := readImage(data)
	if err := im.damage(); err != nil {
		return explain(db.path, err)
	}
	publish := os.Link // which fails if the file has appeared meanwhile
	if replace {
		publish = os.Rename
	}
	draft, err := im.draft(path)
	if err == nil {
		defer os.Remove(draft)
		if err = publish(draft, path); err == nil {
			err = syncFile(filepath.Dir(path))
		}
	}
	return explain(path, err)
}

// rewrite replaces the file with an edited image of it. It works without the
// lock, and starts again with the lock held if anyone has written meanwhile. A
// process that waits then finds the new file. If leaving is set, it is called
// with the old file's path just before.
func (db *DB) rewrite(edit func(*image) error, leaving func(path string) error) error {
	path, err := filepath.EvalSymlinks(db.path)
	if err != nil {
		return explain(db.path, err)
	}
	prepare := func(data []byte) (string, error) {
		im := readImage(data)
		if err := edit(im); err != nil {
			return "", err
		}
		return im.draft(path)
	}
	data, err := db.copyFile()
	if err != nil {
		return err
	}
	draft, err := prepare(data)
	if err != nil {
		return explain(db.path, err)
	}
	defer func() { os.Remove(draft) }()
	return db.lock(writing, func(file *os.File, size int64) (err error) {
		if !sameCommit(file, data) {
			os.Remove(draft)
			if data, err = readAll(file, size); err != nil {
				return err
			}
			if draft, err = prepare(data); err != nil {
				return err
			}
		}
		if err := inherit(draft, file); err != nil {
			return err
		}
		if leaving != nil {
			if err := leaving(path); err != nil {
				return err
			}
		}
		return swap(draft, path)
	})
}

// swap renames draft to path. Nobody may write to it until that is on disk, or
// a power cut could bring back the old file without what they wrote.
func swap(draft, path string) error {
	locked, _, err := tryLock(draft, writing)
	if err != nil {
		return err
	}
	defer unlock(locked)
	if err := os.Rename(draft, path); err != nil {
		return err
	}
	return syncFile(filepath.Dir(path))
}

// inherit gives a draft the mode and the owner of the file that it replaces.
func inherit(draft string, old *os.File) error {
	info, err := old.Stat()
	if err != nil {
		return err
	}
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		_ = os.Chown(draft, int(stat.Uid), int(stat.Gid)) // Only root may give a file away.
	}
	return os.Chmod(draft, info.Mode().Perm())
}

// setAside gives a file a second name that no other has, and returns it.
func setAside(path string) (string, error) {
	for n := 1; ; n++ {
		aside := fmt.Sprintf("%s.damaged-%d", path, n)
		if err := os.Link(path, aside); !errors.Is(err, fs.ErrExist) {
			return aside, err
		}
	}
}

func syncFile(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return file.Sync()
}

// draft writes the image to a new file beside path, and returns its name.
func (im *image) draft(path string) (string, error) {
	empty, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".new-*")
	if err != nil {
		return "", err
	}
	empty.Close()
	file, err := bolt.Open(empty.Name(), 0o600, &bolt.Options{PageSize: pageSize, NoSync: true, NoGrowSync: true})
	if err == nil {
		err = errors.Join(im.fill(file), file.Sync(), file.Close())
	}
	if err != nil {
		os.Remove(empty.Name())
		return "", err
	}
	return empty.Name(), nil
}

func (im *image) fill(file *bolt.DB) error {
	err := file.Update(func(tx *bolt.Tx) error {
		for _, other := range im.others {
			if err := copyBucket(tx.Cursor().Bucket(), other); err != nil {
				return err
			}
		}
		if err := copyBucket(tx.Cursor().Bucket(), boltfile.Bucket{Name: string(scans), Sequence: im.serial}); err != nil {
			return err
		}
		if tx.Bucket([]byte(header)) == nil {
			return migrations.Init(tx)
		}
		return migrations.Check(tx)
	})
	if err != nil {
		return err
	}
	for chunk := range slices.Chunk(slices.SortedFunc(maps.Keys(im.records), byAddress), chunkSize) {
		err := file.Update(func(tx *bolt.Tx) error {
			for _, a := range chunk {
				b, err := writableBucket(tx, a.bucket)
				if err != nil {
					return err
				}
				b.FillPercent = 1 // The keys come in order.
				if err := b.Put([]byte(a.key), im.records[a]); err != nil {
					return err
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

func copyBucket(parent *bolt.Bucket, from boltfile.Bucket) error {
	b, err := parent.CreateBucketIfNotExists([]byte(from.Name))
	if err != nil {
		return err
	}
	for _, p := range from.Pairs {
		if err := b.Put(p.Key, p.Value); err != nil {
			return err
		}
	}
	for _, inner := range from.Buckets {
		if err := copyBucket(b, inner); err != nil {
			return err
		}
	}
	return b.SetSequence(from.Sequence)
}
