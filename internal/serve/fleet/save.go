package fleet

// This file moves a job's files between its scratch folder and the storage.

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"irisd/internal/atomicfile"
	"irisd/internal/serve/fleet/storage"
	"irisd/store"
)

// saveWhile saves the database at the fleet's interval, if a model is being paid and the file
// has changed. If a save fails it calls abort, since more answers might be lost too.
func (j *job) saveWhile(ctx context.Context, isPaying func() bool, abort func(error)) (stop func()) {
	stopping := make(chan struct{})
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		var saved time.Time
		for {
			select {
			case <-stopping:
				return
			case <-time.After(j.settings.SaveEvery):
			}
			info, err := os.Stat(j.path(databaseKind))
			if err != nil || !isPaying() || info.ModTime().Equal(saved) {
				continue
			}
			saved = info.ModTime()
			if _, err := j.saveDatabase(ctx); err != nil {
				abort(err)
				return
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

// saveDatabase stores a copy of the database as it is at one moment, and returns its name.
func (j *job) saveDatabase(ctx context.Context) (string, error) {
	path := filepath.Join(j.dir, "copy.db")
	began := time.Now()
	if err := j.db.Backup(path, true); err != nil {
		return "", err
	}
	defer os.Remove(path)
	name, err := j.upload(ctx, databaseKind, path)
	if err == nil {
		j.log.Info("database saved", "name", name, "as_of", began)
	}
	return name, err
}

func (j *job) upload(ctx context.Context, kind storage.Kind, path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	return j.writer.Write(ctx, kind, file, info.Size())
}

// download copies the current file of a kind to path, whole or not at all.
func download(ctx context.Context, shelf storage.Shelf, kind storage.Kind, path string) error {
	return shelf.Read(ctx, kind, func(content io.Reader) error {
		return atomicfile.Write(path, 0o600, func(w io.Writer) error {
			_, err := io.Copy(w, content)
			return err
		})
	})
}

// repair mends a downloaded database if it is damaged, and brings it to the current format.
// Its error names the storage, since the file at path is gone by the time that is read.
func repair(path, repository string) (wasDamaged bool, err error) {
	health, err := store.Repair(path)
	if failure, ok := errors.AsType[*store.Error](err); ok {
		// The next step that the store names is for a file of the user's own.
		cause, _, _ := strings.Cut(failure.Err.Error(), "; ")
		return false, fmt.Errorf("its stored database cannot be used (%s); check this machine's disk and build, and "+
			"then restore the folder %s of the storage, or delete it to pay for a new scan", cause, repository)
	}
	if err != nil {
		return false, err
	}
	return len(health.Faults) > 0, nil
}
