//go:build unix

package walk

import (
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// readFlags open a FIFO without waiting for a writer.
const readFlags = os.O_RDONLY | unix.O_NONBLOCK | unix.O_NOCTTY

// openBelow descends from dir one name at a time, since O_NOFOLLOW guards only
// the last name of a path. An os.Root would follow links that stay inside it.
func openBelow(dir *os.File, names []string) (*os.File, error) {
	fd := int(dir.Fd())
	for i, name := range names {
		flags := readFlags | unix.O_NOFOLLOW | unix.O_CLOEXEC
		if i < len(names)-1 {
			flags |= unix.O_DIRECTORY
		}
		next, err := unix.Openat(fd, name, flags, 0)
		for errors.Is(err, unix.EINTR) {
			next, err = unix.Openat(fd, name, flags, 0)
		}
		if i > 0 {
			_ = unix.Close(fd) // nothing was written
		}
		if errors.Is(err, unix.ELOOP) {
			return nil, errNotRegular
		} else if err != nil {
			return nil, err
		}
		fd = next
	}
	return os.NewFile(uintptr(fd), names[len(names)-1]), nil
}
