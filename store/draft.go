package store

// A new database file is built as a draft under another name, so that nobody can
// meet a half-made one. Package atomicfile will not do, since bbolt needs that name.

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/google/uuid"
	bolt "go.etcd.io/bbolt"
)

// draftInfix comes between the name of a file and a UUID, in the name of its draft's folder.
const draftInfix = ".new-"

// A draft is a database in a folder of its own, which its maker keeps locked. So a folder with no
// lock held is that of a killed process. The file's own lock would not do, since bbolt releases it.
type draft struct {
	folder *os.File
	path   string
}

// newDraft makes a database beside path, and fills and syncs it. The caller must remove it.
func newDraft(path string, fill func(*bolt.DB) error) (*draft, error) {
	removeDeadDrafts(path)
	folder, err := newDraftFolder(path)
	if err != nil {
		return nil, err
	}
	d := &draft{folder: folder, path: filepath.Join(folder.Name(), "draft")}
	file, err := bolt.Open(d.path, 0o600, &bolt.Options{PageSize: pageSize, NoSync: true, NoGrowSync: true})
	if err == nil {
		err = errors.Join(fill(file), file.Sync(), file.Close())
	}
	if err != nil {
		d.remove()
		return nil, err
	}
	return d, nil
}

func newDraftFolder(path string) (*os.File, error) {
	for {
		name := path + draftInfix + uuid.NewString()
		if err := os.Mkdir(name, 0o700); err != nil {
			return nil, err
		}
		folder, err := lockFolder(name)
		// Until it is locked, another process may take it for a dead one.
		if !errors.Is(err, errLocked) && !errors.Is(err, fs.ErrNotExist) {
			return folder, err
		}
	}
}

// lockFolder opens and locks a folder. It returns errLocked if another has it, or has just removed it.
func lockFolder(name string) (*os.File, error) {
	folder, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	err = syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
	held, _ := folder.Stat()
	if errors.Is(err, syscall.EWOULDBLOCK) || !isFileAt(held, name) {
		err = errLocked
	}
	if err != nil {
		folder.Close()
		return nil, err
	}
	return folder, nil
}

// remove does nothing to a nil draft. What it fails to remove is left to removeDeadDrafts.
func (d *draft) remove() {
	if d != nil {
		os.RemoveAll(d.folder.Name())
		unlock(d.folder)
	}
}

// removeDeadDrafts removes the drafts of a file that killed processes left, since they
// hold source. It does what it can, as the folder may be read-only.
func removeDeadDrafts(path string) {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	dir := filepath.Dir(path)
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		id, isDraft := strings.CutPrefix(entry.Name(), filepath.Base(path)+draftInfix)
		if !isDraft || !entry.IsDir() || uuid.Validate(id) != nil {
			continue
		}
		if folder, err := lockFolder(filepath.Join(dir, entry.Name())); err == nil {
			dead := draft{folder: folder}
			dead.remove()
		}
	}
}

// publish gives the draft its name with os.Rename or os.Link, and makes that
// durable. Unlike a rename, a link fails if there is a file at path.
func (d *draft) publish(path string, move func(from, to string) error) error {
	if err := move(d.path, path); err != nil {
		return err
	}
	folder, err := os.Open(filepath.Dir(path))
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Sync()
}
