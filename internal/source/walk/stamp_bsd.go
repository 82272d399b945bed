//go:build darwin || freebsd || netbsd

package walk

import (
	"io/fs"
	"syscall"
	"time"
)

func stamp(info fs.FileInfo, now time.Time) string {
	stat := info.Sys().(*syscall.Stat_t)
	return stampOf(info.Size(), stat.Ino, info.ModTime(), time.Unix(stat.Ctimespec.Unix()), now)
}
