package store

import (
	"maps"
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
	// not there. That is no fault once a repair or a purge has noted it.
	Records Counts `json:"records"`
	Absent  Counts `json:"absent"`
	// SetAside is where Repair left the damaged file.
	SetAside string `json:"set_aside,omitempty"`
}

// Check verifies every page, checksum and reference of the database at path,
// which need not open. It works on a copy in memory. Damage is no error.
func Check(path string) (*Health, error) {
	db, refusal := OpenExisting(path)
	if refusal != nil {
		db = &DB{path: path, timeout: lockTimeout}
	}
	data, err := db.copyFile()
	if err != nil {
		return nil, err
	}
	im := readImage(data)
	switch {
	case refusal != nil && len(im.faults) == 0:
		return nil, refusal
	case im.file.Tx == 0 && len(im.strays()) == 0:
		return nil, explain(path, errForeign)
	}
	return im.health(im.verify()), nil
}

// verify adds the faults in references, and returns the records that are missing.
func (im *image) verify() []address {
	missing := im.missing()
	im.requireNoted(missing)
	for _, a := range im.unbacked() {
		im.fault("record %s has lost its source or its outline", a)
	}
	return missing
}

func (im *image) health(missing []address) *Health {
	return &Health{Faults: append([]string{}, im.faults...), Records: count(slices.Collect(maps.Keys(im.records))), Absent: count(missing)}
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
	var aside string
	err = db.rewrite(func(im *image) error {
		im.verify()
		found := slices.Clone(im.faults)
		health = im.health(im.salvage())
		health.Faults = found
		return nil
	}, func(old string) (err error) {
		aside, err = setAside(old)
		return err
	})
	if err != nil {
		return nil, err
	}
	health.SetAside = aside
	return health, nil
}
