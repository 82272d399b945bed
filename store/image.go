package store

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"slices"

	"irisd/migrations"
	"irisd/store/boltfile"
)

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

// An image is the database as it was at one moment, for checking, repairing,
// sweeping and compacting. The records stay in a file, which is never written, and
// memory holds only a slot for each. Edits change the slots.
// It is read with package boltfile, because bbolt stops at the first damage.
type image struct {
	file *boltfile.File
	size uint64
	// metaPages change with every commit.
	metaPages []byte
	// slots has those of the sound records of each known bucket, sorted by key.
	// Those in added join them at the next call to settle.
	slots, added map[bucket][]slot
	// made has the keys and values that edits made. It counts as following the file.
	made       []byte
	lastSerial uint64
	// verbatim has the header, and any buckets that this version does not know.
	verbatim []boltfile.Bucket
	// unnamed has the sound records of buckets whose names are damaged.
	unnamed []slot
	// removal counts the records that were dropped.
	removal Removal
	faults  faultList
}

// A faultList has the first faults that were found, and counts the rest.
type faultList struct {
	first []string
	more  int
}

// listedFaults is a limit because a file that is cut short may have millions.
const listedFaults = 1000

// withImage calls use with an image. That is of a private copy, so the file is held only
// while it is copied. If no copy can be made, the file is held against writers throughout.
func (db *DB) withImage(use func(*image) error) error {
	removeDeadDrafts(db.path)
	var copied *os.File
	var size int64
	var outcome error
	err := db.withLock(reading, func(file *os.File, length int64) error {
		size = length
		copied = privateCopy(file, size)
		if copied == nil {
			outcome = db.useImage(file, size, use)
		}
		return nil
	})
	if copied == nil {
		return cmp.Or(err, outcome)
	}
	defer copied.Close()
	return db.useImage(copied, size, use)
}

// useImage calls use with the image of a file that does not change meanwhile. After a failed
// read the image is wrong, so nothing that use found may be acted on until this has returned.
func (db *DB) useImage(file *os.File, size int64, use func(*image) error) error {
	im := readImage(file, uint64(size))
	err := use(im)
	return cmp.Or(explain(db.path, im.file.Err), err)
}

func readImage(file *os.File, size uint64) *image {
	im := &image{size: size, slots: map[bucket][]slot{}, added: map[bucket][]slot{}, removal: Removal{Records: Counts{}}}
	im.file = boltfile.Read(file, size, pageSize, boltfile.Visitor{Take: im.take, Fault: im.fault})
	im.metaPages = im.file.Bytes(0, min(size, 2*pageSize))
	hasFormat := false
	for _, b := range im.file.Top.Buckets {
		switch name := bucket(b.Name); {
		case name == scans:
			im.lastSerial = b.Sequence
		case keySizes[name] != nil:
		case name == header:
			if slices.ContainsFunc(b.Pairs, isFormatNumber) {
				hasFormat = true
				im.verbatim = append(im.verbatim, b)
			}
		case isMisspelt(name):
			im.fault("the name of bucket %q is damaged", name)
		default:
			im.verbatim = append(im.verbatim, b)
		}
	}
	if im.file.IsDamaged { // Only then can the keys be out of order.
		im.slots, im.added = im.added, im.slots
		im.settle()
	}
	for r := range im.in(scans) {
		if serial := serialOf(r.key()); serial > im.lastSerial {
			im.fault("scan %d is beyond the count of scans", serial)
		}
	}
	if len(im.file.Top.Pairs) > 0 {
		im.fault("the list of buckets is damaged")
	}
	if !hasFormat {
		im.fault("the format number is damaged or missing")
	}
	return im
}

// take gives a slot to a sound record. It leaves the pairs of the buckets that are kept verbatim.
func (im *image) take(bucketName string, p boltfile.Pair) bool {
	switch name := bucket(bucketName); {
	case name.accepts(p.Key, p.Value):
		im.slots[name] = append(im.slots[name], slotOf(p))
	case keySizes[name] != nil:
		im.fault("record %s has a wrong checksum", at(name, p.Key))
	case !isMisspelt(name):
		return false
	case len(p.Key) <= longestKey && value(p.Value).isSound(p.Key):
		im.unnamed = append(im.unnamed, slotOf(p))
	}
	return true
}

func isFormatNumber(p boltfile.Pair) bool {
	return string(p.Key) == migrations.FormatKey && migrations.ParseFormat(p.Value) > 0
}

var (
	knownBuckets   = slices.Sorted(maps.Keys(keySizes))
	knownAndHeader = slices.Concat(knownBuckets, []bucket{header})
)

// isMisspelt reports whether a name is one byte away from a known bucket's.
// Names have no checksum, so this is how damage to one is told from a bucket of
// a later version. No new bucket may have a name so like an old one's.
func isMisspelt(name bucket) bool {
	for _, known := range knownAndHeader {
		different := 0
		for i := range min(len(name), len(known)) {
			if known[i] != name[i] {
				different++
			}
		}
		if different == 1 && len(name) == len(known) {
			return true
		}
	}
	return false
}

func (im *image) fault(format string, args ...any) {
	if len(im.faults.first) == listedFaults {
		im.faults.more++
		return
	}
	im.faults.first = append(im.faults.first, fmt.Sprintf(format, args...))
}

// damage returns an error if any fault has been found.
func (im *image) damage() error {
	if len(im.faults.first) == 0 {
		return nil
	}
	return fmt.Errorf("%w (%s)", errDamaged, im.faults.first[0])
}
