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

// explain adds the file's name and the next step to an error.
func explain(path string, err error) error {
	switch {
	case err == nil:
		return nil
	case errors.Is(err, errLocked):
		err = fmt.Errorf("%w; wait for that to finish, or choose another file", err)
	case errors.Is(err, errForeign):
		err = fmt.Errorf("%w; choose another file", err)
	case errors.Is(err, berrors.ErrInvalid), errors.Is(err, berrors.ErrVersionMismatch), strings.Contains(err.Error(), "file size too small"):
		err = fmt.Errorf("%w, or its first pages are damaged; choose another file, or run irisd db repair", errForeign)
	case errors.Is(err, errDamaged), errors.Is(err, berrors.ErrChecksum):
		err = fmt.Errorf("%w; run irisd db repair, which keeps all that is sound", err)
	case errors.Is(err, ErrNotFound):
		err = fmt.Errorf("%w; if it was there before, run irisd db repair and scan again", err)
	case outOfSpace(err):
		err = fmt.Errorf("there is no room to write (%w); earlier work is safe, so free some space and run the command again", err)
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.EROFS):
		err = fmt.Errorf("%w; check its permissions, or choose another file", err)
	}
	return fmt.Errorf("database %s: %w", path, err)
}

// outOfSpace compares text, because bbolt does not wrap the cause when it fails
// to grow the file.
func outOfSpace(err error) bool {
	for _, cause := range []error{syscall.ENOSPC, syscall.EDQUOT, syscall.EFBIG} {
		if strings.Contains(err.Error(), cause.Error()) {
			return true
		}
	}
	return false
}
