package store

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"syscall"

	berrors "go.etcd.io/bbolt/errors"
)

// ErrNotFound is wrapped by the error for a record that is absent or damaged.
var ErrNotFound = errors.New("not found")

var (
	errLocked  = errors.New("another process holds it")
	errForeign = errors.New("it is not an irisd database")
	errDamaged = errors.New("it is damaged")
)

// An Error is a failure of a database file, as opposed to a mistake in what was
// asked of it. Its message has the file's path, the cause and the next step.
type Error struct {
	Path string
	Err  error
}

func (e *Error) Error() string { return fmt.Sprintf("database %s: %v", e.Path, e.Err) }

func (e *Error) Unwrap() error { return e.Err }

// explain turns err into an *Error, and adds the next step. Nil stays nil.
func explain(path string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errLocked):
		err = fmt.Errorf("%w; wait for that to finish, or choose another file", err)
	case errors.Is(err, errForeign):
		err = fmt.Errorf("%w; choose another file", err)
	case errors.Is(err, berrors.ErrInvalid), errors.Is(err, berrors.ErrVersionMismatch),
		strings.Contains(err.Error(), "file size too small"): // bbolt has no sentinel for this.
		err = fmt.Errorf("%w, or its first pages are damaged; choose another file, or run irisd db repair", errForeign)
	case errors.Is(err, errDamaged), errors.Is(err, berrors.ErrChecksum):
		err = fmt.Errorf("%w; run irisd db repair, which keeps all that is sound", err)
	case errors.Is(err, ErrNotFound):
		err = fmt.Errorf("%w; if it was there before, run irisd db repair and scan again", err)
	case isOutOfSpace(err):
		err = fmt.Errorf("there is no room to write (%w); earlier work is safe, so free some space and run the command again", err)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		err = fmt.Errorf("%w; check its permissions, or choose another file", err)
	}
	return &Error{Path: path, Err: err}
}

// isOutOfSpace has to compare text, because bbolt does not wrap the cause when
// it fails to grow the file.
func isOutOfSpace(err error) bool {
	for _, cause := range []error{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG} {
		if strings.Contains(err.Error(), cause.Error()) {
			return true
		}
	}
	return false
}
