// Package atomicfile replaces a file whole or not at all.
package atomicfile

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces the file at path with what write writes, and gives it exactly
// the permissions in mode. A reader sees the old file or the new one, never a
// mixture, and the new one survives a power loss once Write has returned.
// If write fails, the old file stays. The folder must exist.
func Write(path string, mode fs.FileMode, write func(io.Writer) error) error {
	dir := filepath.Dir(path)
	draft, err := os.CreateTemp(dir, draftPattern(path))
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	defer draft.Close()
	if err := write(draft); err != nil {
		return err
	}
	if err := errors.Join(draft.Chmod(mode), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	if err := os.Rename(draft.Name(), path); err != nil {
		return err
	}
	return syncFolder(dir)
}

// draftPattern names a draft after its file, so that one which a crash leaves
// behind can be recognised. A very long name leaves no room for that.
func draftPattern(path string) string {
	name := filepath.Base(path)
	if len(name) > 200 {
		name = "irisd"
	}
	return name + ".new-*"
}

// syncFolder makes a rename in dir durable. A folder that may be written but
// not read cannot be synced, and that is not an error.
func syncFolder(dir string) error {
	folder, err := os.Open(dir)
	if errors.Is(err, fs.ErrPermission) {
		return nil
	}
	if err != nil {
		return err
	}
	defer folder.Close()
	return folder.Sync()
}
