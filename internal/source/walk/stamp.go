package walk

import (
	"encoding/binary"
	"time"
)

// settlingTime is the coarsest tick of any file system's clock. A file that is
// younger could change again and keep its times.
const settlingTime = 2 * time.Second

// stampOf returns a file's stamp, or "" if it changed too shortly before now.
// The time of the last change of status is what gives away a tool that
// restores the time of modification.
func stampOf(size int64, inode uint64, modified, changed, now time.Time) string {
	if now.Sub(modified) < settlingTime || now.Sub(changed) < settlingTime {
		return ""
	}
	stamp := make([]byte, 0, 32)
	for _, n := range []uint64{uint64(size), inode, uint64(modified.UnixNano()), uint64(changed.UnixNano())} {
		stamp = binary.BigEndian.AppendUint64(stamp, n)
	}
	return string(stamp)
}
