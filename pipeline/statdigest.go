package pipeline

// A stat digest spares a scan reading a file. It digests the file's path and
// metadata together with what reading it found: a hash and a language, or a
// reason to skip it. If the file's metadata now and its last entry give a digest
// that the last scan stored, that entry still holds. Otherwise the file is read
// again, so a lost digest costs only time.

import (
	"encoding/binary"
	"fmt"
	"os"
	"slices"
	"strconv"

	"irisd/internal/record"
	"irisd/stages"
	"irisd/stages/outline"
)

// executableID tells this program from other versions, whose rules for languages,
// encodings and generated code may differ. A new one reads each file once more,
// which costs no analysis. It is empty if there is no telling.
var executableID = func() string {
	path, err := os.Executable()
	if err != nil {
		return ""
	}
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	return fmt.Sprint(path, info.Size(), info.ModTime().UnixNano())
}()

// shortStamp digests the Stamp of a walk.File, and returns 0 if it has none.
func shortStamp(stamp string) uint64 {
	if stamp == "" {
		return 0
	}
	key := record.KeyOf(stamp)
	return binary.BigEndian.Uint64(key[:])
}

// statDigest returns the digest which says that reading f finds e, or 0 if its
// metadata cannot tell. It must cover every option that stages.Load is given.
func (sc *scan) statDigest(f *File, e *record.Entry) uint64 {
	if f.stamp == 0 || executableID == "" {
		return 0
	}
	key := record.KeyOf(executableID, strconv.FormatBool(f.hints.Generated), f.hints.Language, f.Path, strconv.FormatUint(f.stamp, 16),
		string(e.Hash[:]), e.Language, string(e.Outline[:]), e.Skipped)
	return binary.BigEndian.Uint64(key[:])
}

// identifyByMetadata identifies a file without reading it, if it can.
func (sc *scan) identifyByMetadata(f *File) bool {
	old := f.last
	digest := sc.statDigest(f, old)
	if _, found := slices.BinarySearch(sc.previous.statDigests, digest); !found {
		return false
	}
	f.statDigest = digest
	if old.Skipped != "" {
		*f.Entry = *old
		f.outcome = skipped
	} else {
		f.setIdentity(stages.Identity{Hash: old.Hash, Language: outline.Lookup(old.Outline, old.Language)})
	}
	return true
}

// statDigestsOf returns the digests of the files that have one, sorted.
func statDigestsOf(files []*File) []uint64 {
	digests := make([]uint64, 0, len(files))
	for _, f := range files {
		if f.statDigest != 0 {
			digests = append(digests, f.statDigest)
		}
	}
	slices.Sort(digests)
	return digests
}
