package query

// This file finds the scan and the place that a path on this machine means.

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"irisd/internal/record"
	"irisd/store"
)

// A NotScanned is the error for a path that no scan covers.
type NotScanned struct {
	Path  string
	Roots []string // those that have been scanned
}

func (e *NotScanned) Error() string {
	message := fmt.Sprintf("no scan covers %s; run irisd scan on it first", e.Path)
	if shown := e.Roots[:min(len(e.Roots), 5)]; len(shown) > 0 {
		message += ", or name a path in " + strings.Join(shown, ", ")
	}
	return message
}

// Locate finds a path on this machine, or a root as it was recorded, in the
// newest scan of a work tree that covers it, or else in the newest of a revision.
// That scan decides even if the path is absent from it.
func Locate(db *store.DB, target string) (*Place, error) {
	places, roots, err := candidates(db, target)
	if err != nil {
		return nil, err
	}
	place, err := choose(places)
	if err != nil {
		return nil, err
	}
	place.others = otherRoots(places, place)
	return place, place.noteLaterScans(roots)
}

// LocateRev is Locate among the scans of one revision; see ScanOfRev. An empty
// rev means the work tree.
func LocateRev(db *store.DB, target, rev string) (*Place, error) {
	if rev == "" {
		return Locate(db, target)
	}
	places, _, err := candidates(db, target)
	if err != nil {
		return nil, err
	}
	var scanned []*Place
	var missing error
	for _, place := range places {
		scan, err := ScanOfRev(db, place.Scan.Root, rev)
		if _, ok := errors.AsType[*RevNotScanned](err); ok {
			missing = err
			continue
		} else if err != nil {
			return nil, err
		}
		scanned = append(scanned, InScan(db, scan, place.Path))
	}
	if len(scanned) == 0 {
		return nil, missing
	}
	place, err := choose(scanned)
	if err != nil {
		return nil, err
	}
	place.others = otherRoots(places, place)
	return place, nil
}

// candidates returns the place of a target in the current scan of each root that
// it lies in, outermost first, and all the roots that there are.
func candidates(db *store.DB, target string) (places []*Place, roots []string, err error) {
	roots, err = db.Roots()
	if err != nil {
		return nil, nil, err
	}
	absolute := target
	if !strings.Contains(target, "://") {
		absolute = resolve(target)
	}
	spellings := []string{absolute}
	if linked, err := filepath.EvalSymlinks(absolute); err == nil {
		spellings = append(spellings, linked) // a file that was scanned through a link
	}
	for _, path := range spellings {
		places, err = inRoots(db, roots, path)
		if err != nil || len(places) > 0 {
			return places, roots, err
		}
	}
	return nil, nil, &NotScanned{absolute, roots}
}

// inRoots returns the place of a path under each root that it lies in. Since
// roots are sorted, the outermost comes first.
func inRoots(db *store.DB, roots []string, path string) ([]*Place, error) {
	var places []*Place
	for _, root := range roots {
		relative, inside := record.RelativeTo(root, path)
		if !inside {
			continue
		}
		scan, err := db.CurrentScan(root)
		if err != nil {
			return nil, err
		}
		if !scan.SingleFile {
			places = append(places, InScan(db, scan, relative))
		} else if relative == "" {
			places = append(places, Whole(db, scan))
		}
	}
	return places, nil
}

func otherRoots(places []*Place, chosen *Place) (others []*Place) {
	for _, place := range places {
		if place.Scan.Root != chosen.Scan.Root {
			others = append(others, place)
		}
	}
	return others
}

// resolve makes a path absolute, and follows the links in the part of it that
// still exists, since roots are recorded that way. It does not follow a link to
// a file, because a scan lists such a link under its own name.
func resolve(target string) string {
	path, err := filepath.Abs(target)
	if err != nil {
		return target
	}
	rest := ""
	for {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			if resolved, err := filepath.EvalSymlinks(path); err == nil {
				return filepath.Join(resolved, rest)
			}
		}
		parent := filepath.Dir(path)
		if parent == path {
			return filepath.Join(path, rest)
		}
		rest = filepath.Join(filepath.Base(path), rest)
		path = parent
	}
}
