//go:build !unix

package walk

import (
	"os"
	"path/filepath"
)

const readFlags = os.O_RDONLY

// openBelow checks each name before it opens the last. A link made between
// the check and the opening still cannot lead out of dir.
func openBelow(dir *os.File, names []string) (*os.File, error) {
	path := dir.Name()
	for _, name := range names {
		path = filepath.Join(path, name)
		info, err := os.Lstat(path)
		if err != nil {
			return nil, err
		}
		if !info.IsDir() && !info.Mode().IsRegular() {
			return nil, errNotRegular
		}
	}
	return os.OpenInRoot(dir.Name(), filepath.Join(names...))
}
