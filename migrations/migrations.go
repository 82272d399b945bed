// Package migrations owns the database's format number and the steps that lead
// from each format to the next.
//
// A step and the number that it reaches are committed together, so a database
// is always wholly in one format, and an interrupted upgrade resumes where it
// stopped. There is no way back but the backup that Upgrade leaves.
//
// A format that only adds to the one before needs no step. A database in the earlier
// one is then read as it is, and takes the new number with its next write.
package migrations

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"

	bolt "go.etcd.io/bbolt"

	"irisd/internal/atomicfile"
)

// A step rewrites a database into the next format. It is nil if nothing needs rewriting.
type step func(*bolt.Tx) error

// A history lists steps in order: the first leads from format 1 to format 2.
type history []step

// released is the history of the format. It only ever grows at the end.
var released = history{
	nil, // Format 2 adds tallies and pieces to the records of folders.
}

// The format number is decimal text under this bucket and key, in every format.
const (
	Bucket    = "irisd"
	FormatKey = "format"
)

// These are among the errors of Check. Upgrade mends only the first.
var (
	ErrOutdated  = errors.New("its format is out of date; run the command again to upgrade it")
	ErrTooNew    = errors.New("upgrade irisd, or choose another file")
	ErrForeign   = errors.New("it is not an irisd database; choose another file")
	ErrBadNumber = errors.New("its format number is damaged; restore a backup, or choose another file")
)

// ParseFormat returns the format number in a stored value, or 0 if it has none.
func ParseFormat(text []byte) int {
	format, err := strconv.Atoi(string(text))
	if err != nil {
		return 0
	}
	return max(format, 0)
}

// Mark says that a database is in the current format. It must be new, or pass Check.
// Every write is marked, so that no earlier release misreads what it has stored.
func Mark(tx *bolt.Tx) error { return setFormat(tx, released.latest()) }

// Check returns an error unless the database can be read as one of the current format.
func Check(tx *bolt.Tx) error { return released.check(tx) }

// Upgrade brings db to the current format. If there is anything to do, it first
// copies the file to one beside it, whose name ends in ".format-N.bak".
func Upgrade(db *bolt.DB) error { return released.upgrade(db) }

func (h history) latest() int { return len(h) + 1 }

func (h history) check(tx *bolt.Tx) error {
	format, err := h.format(tx)
	if err == nil && h.needsRewriting(format) {
		return ErrOutdated
	}
	return err
}

func (h history) needsRewriting(format int) bool {
	return slices.ContainsFunc(h[format-1:], func(s step) bool { return s != nil })
}

// format returns the database's format, provided that h knows it.
func (h history) format(tx *bolt.Tx) (int, error) {
	meta := tx.Bucket([]byte(Bucket))
	if meta == nil {
		return 0, ErrForeign
	}
	format := ParseFormat(meta.Get([]byte(FormatKey)))
	if format == 0 {
		return 0, ErrBadNumber
	}
	if format > h.latest() {
		return 0, fmt.Errorf("it is in format %d, and this irisd knows none newer than %d; %w", format, h.latest(), ErrTooNew)
	}
	return format, nil
}

func setFormat(tx *bolt.Tx, format int) error {
	meta, err := tx.CreateBucketIfNotExists([]byte(Bucket))
	if err != nil {
		return err
	}
	if ParseFormat(meta.Get([]byte(FormatKey))) == format {
		return nil // Storing it again would cost a page.
	}
	return meta.Put([]byte(FormatKey), []byte(strconv.Itoa(format)))
}

func (h history) upgrade(db *bolt.DB) error {
	var format int
	err := db.View(func(tx *bolt.Tx) (err error) {
		format, err = h.format(tx)
		return err
	})
	if err != nil || !h.needsRewriting(format) {
		return err
	}
	backup := fmt.Sprintf("%s.format-%d.bak", db.Path(), format)
	if err := backUp(db, backup); err != nil {
		return fmt.Errorf("no upgrade was begun, because the backup %s could not be written: %w", backup, err)
	}
	for ; format < h.latest(); format++ {
		if err := h.advance(db, format); err != nil {
			return fmt.Errorf("the upgrade stopped at format %d (%w); run the command again to resume, or restore %s", format, err, backup)
		}
	}
	return nil
}

// advance takes db from format to the next. It avoids db.Update, which after a
// panic reads pages in order to roll back, and those may be the damaged ones.
func (h history) advance(db *bolt.DB, format int) error {
	tx, err := db.Begin(true)
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	if rewrite := h[format-1]; rewrite != nil {
		if err := rewrite(tx); err != nil {
			return err
		}
	}
	if err := setFormat(tx, format+1); err != nil {
		return err
	}
	return tx.Commit()
}

func backUp(db *bolt.DB, path string) error {
	return atomicfile.Write(path, 0o600, func(w io.Writer) error {
		return db.View(func(tx *bolt.Tx) error {
			_, err := tx.WriteTo(w)
			return err
		})
	})
}
