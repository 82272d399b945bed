package store

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
)

// Counts counts records by bucket.
type Counts map[string]int

func count(addresses []address) Counts {
	counts := Counts{}
	for _, a := range addresses {
		counts[string(a.bucket)]++
	}
	return counts
}

// A Health is what Check or Repair found.
type Health struct {
	// Faults is empty for a file that is, or was, sound.
	Faults []string `json:"faults"`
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
	if refusal != nil {
		db = &DB{path: path, timeout: lockTimeout}
	}
	im, err := db.loadImage()
	if err != nil {
		return nil, err
	}
	switch {
	case refusal != nil && len(im.faults) == 0: // It is refused for something other than damage.
		return nil, refusal
	case im.file.Tx == 0 && len(im.strays()) == 0: // Nothing in it looks like a database.
		return nil, explain(path, errForeign)
	}
	return im.health(im.verify()), nil
}

// verify adds the faults in references, and returns the records that are missing.
func (im *image) verify() []address {
	missing := im.missing()
	im.requireNoted(missing)
	for _, a := range im.incompleteResults() {
		im.fault("record %s has lost its source or its outline", a)
	}
	return missing
}

func (im *image) health(missing []address) *Health {
	present := slices.Collect(maps.Keys(im.records))
	return &Health{Faults: append([]string{}, im.faults...), Records: count(present), Absent: count(missing)}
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
		found := slices.Clone(im.faults)
		health = im.health(im.salvage())
		health.Faults = found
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
