package store

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"irisd/store/boltfile"
)

// keySizes has every bucket of sealed values, with the sizes of its keys.
var keySizes = map[bucket][]int{
	sources: {32}, outlines: {48}, results: {48}, answers: {16}, folders: {16}, scans: {24}, receipts: {24},
	jobs: {32}, trees: {16}, views: {16}, requests: {16}, blobs: {16}, subjects: {24}, indices: {17, 33, 37},
	witnesses: {20}, spend: {10}, absences: {16},
}

// An address is where a record belongs.
type address struct {
	bucket bucket
	key    string
}

func at(name bucket, key []byte) address { return address{name, string(key)} }

func (a address) String() string { return fmt.Sprintf("%s/%x", a.bucket, a.key) }

func byAddress(a, b address) int {
	return cmp.Or(cmp.Compare(a.bucket, b.bucket), cmp.Compare(a.key, b.key))
}

// An image is a copy of the whole database in memory, so that work on it keeps
// nobody waiting. It is read without bbolt, which cannot go past damage.
type image struct {
	file *boltfile.File
	// records has the sound values of the known buckets.
	records map[address]value
	// serial is the last that a scan was given.
	serial uint64
	// others has the header, and any buckets that this version does not know.
	others []boltfile.Bucket
	// misfiled has the pairs of buckets whose names are damaged.
	misfiled []boltfile.Pair
	faults   []string
}

// copyFile reads the file's bytes, and holds it no longer than that takes.
func (db *DB) copyFile() (data []byte, err error) {
	err = db.lock(reading, func(file *os.File, size int64) error {
		data, err = readAll(file, size)
		return err
	})
	return data, err
}

func readAll(file *os.File, size int64) ([]byte, error) {
	data := make([]byte, size)
	_, err := io.ReadFull(io.NewSectionReader(file, 0, size), data)
	return data, err
}

func readImage(data []byte) *image {
	file := boltfile.Read(boltfile.Pages{Data: data, Size: pageSize})
	im := &image{file: file, records: map[address]value{}, faults: slices.Clone(file.Faults)}
	hasFormat := false
	for _, b := range file.Top.Buckets {
		switch name := bucket(b.Name); {
		case keySizes[name] != nil:
			im.addBucket(b)
		case name == header:
			if slices.ContainsFunc(b.Pairs, func(p boltfile.Pair) bool { return string(p.Key) == formatKey && isFormat(p.Value) }) {
				hasFormat, im.others = true, append(im.others, b)
			}
		case isMisspelt(name):
			im.fault("the name of bucket %q is damaged", name)
			im.misfiled = append(im.misfiled, b.Pairs...)
		default:
			im.others = append(im.others, b)
		}
	}
	if len(file.Top.Pairs) > 0 {
		im.fault("the list of buckets is damaged")
	}
	if !hasFormat {
		im.fault("the format number is damaged or missing")
	}
	return im
}

func (im *image) addBucket(b boltfile.Bucket) {
	name := bucket(b.Name)
	for _, p := range b.Pairs {
		if !value(p.Value).sound(p.Key) || !slices.Contains(keySizes[name], len(p.Key)) {
			im.fault("record %s has a wrong checksum", at(name, p.Key))
			continue
		}
		im.records[at(name, p.Key)] = p.Value
		if name == scans && serialOf(p.Key) > b.Sequence {
			im.fault("scan %d is beyond the count of scans", serialOf(p.Key))
		}
	}
	if name == scans {
		im.serial = b.Sequence
	}
}

// isMisspelt reports whether a name is one byte away from a known bucket's.
// Names have no checksum, so no two may ever be so alike.
func isMisspelt(name bucket) bool {
	return slices.ContainsFunc(append(slices.Collect(maps.Keys(keySizes)), header), func(known bucket) bool {
		if len(known) != len(name) {
			return false
		}
		different := 0
		for i := range len(name) {
			if known[i] != name[i] {
				different++
			}
		}
		return different == 1
	})
}

func (im *image) fault(format string, args ...any) {
	im.faults = append(im.faults, fmt.Sprintf(format, args...))
}

// damage returns an error if any fault has been found.
func (im *image) damage() error {
	if len(im.faults) == 0 {
		return nil
	}
	return fmt.Errorf("%w (%s)", errDamaged, im.faults[0])
}

// in returns the addresses of the records in some buckets, sorted.
func (im *image) in(names ...bucket) []address {
	var found []address
	for a := range im.records {
		if slices.Contains(names, a.bucket) {
			found = append(found, a)
		}
	}
	slices.SortFunc(found, byAddress)
	return found
}

// sameCommit reports whether a file still begins with the meta pages of a copy.
func sameCommit(file *os.File, copied []byte) bool {
	metas := copied[:min(len(copied), 2*pageSize)]
	now, err := readAll(file, int64(len(metas)))
	return err == nil && bytes.Equal(now, metas)
}
