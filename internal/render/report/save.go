package report

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Save replaces the file at path with what write writes, whole or not at all.
// Only its owner may read it, since it may hold private code.
func Save(path string, write func(io.Writer) error) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not an ordinary file; choose another name for the report", path)
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".irisd-report-*")
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return fmt.Errorf("cannot write %s (%w); choose a folder that you can write to", path, failure.Err)
	} else if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	if err := errors.Join(write(draft), draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
}
