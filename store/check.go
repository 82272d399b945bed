package store

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"irisd/migrations"
)

// Counts counts records by bucket.
type Counts map[string]int

// A Health is what Check or Repair found.
type Health struct {
	// Faults is empty for a file that is, or was, sound. MoreFaults counts those beyond the first thousand.
	Faults     []string `json:"faults"`
	MoreFaults int      `json:"more_faults,omitempty"`
	// Records counts the sound records, and Absent those that are pointed to but
	// not there. An absence is no fault once a repair or a purge has noted it.
	Records Counts `json:"records"`
	Absent  Counts `json:"absent"`
	// SetAside is where Repair left the damaged file.
	SetAside string `json:"set_aside,omitempty"`
}

// Check verifies every page, checksum and reference of the database at path,
// even if it is too damaged to open. Damage gives faults, not an error.
func Check(path string) (*Health, error) {
	db, refusal := OpenExisting(path)
	if errors.Is(refusal, migrations.ErrTooNew) { // Its records would pass for damage.
		return nil, refusal
	}
	if refusal != nil {
		db = &DB{path: path, timeout: lockTimeout}
	}
	var health *Health
	err := db.withImage(func(im *image) error {
		switch {
		case refusal != nil && im.damage() == nil: // It is refused for something other than damage.
			return refusal
		case im.file.Tx == 0 && !im.hasStrays(): // Nothing in it looks like a database.
			return explain(path, errForeign)
		}
		missing := im.verify()
		health = im.health(missing, im.faults)
		return nil
	})
	if err != nil {
		return nil, err
	}
	return health, nil
}

// verify adds the faults in references, and returns the records that are missing.
func (im *image) verify() missingSet {
	missing := im.follow(im.requireNoted, inUse...)
	for r := range im.incompleteResults() {
		im.fault("record %s has lost its source or its outline", r.address())
	}
	return missing
}

func (im *image) health(missing missingSet, faults faultList) *Health {
	present := Counts{}
	for r := range im.in(knownBuckets...) {
		present[string(r.bucket)]++
	}
	return &Health{Faults: append([]string{}, faults.first...), MoreFaults: faults.more, Records: present, Absent: missing.counts}
}

// Repair replaces the database at path, if it is damaged, with a new one that
// has all that is sound, and keeps the old file beside it. The next scan of a
// root restores what it lost. While a scan runs, the error wraps ErrBusy.
func Repair(path string) (*Health, error) {
	health, err := Check(path)
	if err != nil || len(health.Faults) == 0 {
		return health, err
	}
	absolute, err := filepath.Abs(path)
	if err != nil {
		return nil, explain(path, err)
	}
	db := &DB{path: absolute, timeout: lockTimeout}
	release, err := db.excludeScans()
	if err != nil {
		return nil, err
	}
	defer release()
	repair := func(im *image) error {
		im.verify()
		found := im.faults
		health = im.health(im.salvage(), found)
		return nil
	}
	// A second name keeps the damaged file when it is replaced.
	setAside := func(old string) error {
		for n := 1; ; n++ {
			health.SetAside = fmt.Sprintf("%s.damaged-%d", old, n)
			if err := os.Link(old, health.SetAside); !errors.Is(err, fs.ErrExist) {
				return err
			}
		}
	}
	if err := db.rewrite(repair, setAside); err != nil {
		return nil, err
	}
	return health, nil
}
