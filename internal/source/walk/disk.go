package walk

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

var (
	errOutside    = errors.New("the path is not inside the scanned folder")
	errNotRegular = errors.New("it is no longer a regular file")
)

// A disk reads the files below one open folder.
type disk struct{ dir *os.File }

func openDisk(path string) (disk, error) {
	dir, err := os.Open(path)
	return disk{dir}, err
}

func (d disk) read(path string, limit int) ([]byte, error) {
	names := strings.Split(path, "/")
	if !filepath.IsLocal(path) || slices.Contains(names, "..") {
		return nil, errOutside
	}
	file, err := openBelow(d.dir, names)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return readRegular(file, limit)
}

func (d disk) close() error { return d.dir.Close() }

func readRegular(file *os.File, limit int) ([]byte, error) {
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() {
		return nil, errNotRegular
	}
	size := min(info.Size(), int64(max(limit, 0)))
	buf := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = buf.ReadFrom(io.LimitReader(file, int64(limit)))
	return buf.Bytes(), err
}

// describe lists as path what is at abs, which is not a folder.
func describe(abs, path string, info fs.FileInfo, now time.Time) File {
	switch mode := info.Mode(); {
	case mode&fs.ModeSymlink != 0:
		return File{Path: path, Skipped: skippedLink}
	case mode&fs.ModeNamedPipe != 0:
		return File{Path: path, Skipped: "FIFO"}
	case mode&fs.ModeSocket != 0:
		return File{Path: path, Skipped: "socket"}
	case !mode.IsRegular():
		return File{Path: path, Skipped: "special file"}
	case mode&0o444 != 0o444:
		// Not everybody may read it, and only trying tells whether we may.
		file, err := os.OpenFile(abs, readFlags, 0)
		if err != nil {
			return unreadableFile(path, err)
		}
		defer file.Close()
	}
	return File{Path: path, Size: info.Size(), Stamp: stamp(info, now)}
}

func unreadableFile(path string, err error) File {
	return File{Path: path, Skipped: "unreadable file: " + cause(err).Error()}
}
