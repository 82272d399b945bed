//go:build !(linux || darwin || freebsd || netbsd)

package walk

import (
	"io/fs"
	"time"
)

// stamp gives none, since a size and a time of modification are not enough.
func stamp(fs.FileInfo, time.Time) string { return "" }
