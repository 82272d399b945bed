package store

import (
	"context"
	"errors"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// ErrBusy is wrapped by the error for work that cannot be done beside a scan.
var ErrBusy = errors.New("a scan or other work is under way; run the command again when that has ended")

// Pin keeps every record from being swept until release is called or the process
// ends. A scan needs that, because nothing points to its results until it ends.
// Pin waits for a sweep that has begun, and removes the drafts of killed processes.
func (db *DB) Pin(ctx context.Context) (release func(), err error) {
	const poll = 20 * time.Millisecond
	removeDeadDrafts(db.path)
	return db.lockBeside(func(l *flock.Flock) (bool, error) { return l.TryRLockContext(ctx, poll) })
}

// excludeScans makes Pin wait until release is called. If a scan is under way it
// fails at once with ErrBusy, since a scan can last a day.
func (db *DB) excludeScans() (release func(), err error) {
	return db.lockBeside((*flock.Flock).TryLock)
}

// lockBeside locks a separate file, so that the lock outlasts a replaced database.
func (db *DB) lockBeside(try func(*flock.Flock) (bool, error)) (release func(), err error) {
	path, err := filepath.EvalSymlinks(db.path)
	if err != nil {
		return nil, explain(db.path, err)
	}
	lock := flock.New(path + ".lock")
	won, err := try(lock)
	if err == nil && !won {
		err = ErrBusy
	}
	if err != nil {
		return nil, explain(db.path, err)
	}
	return func() { _ = lock.Unlock() }, nil
}
