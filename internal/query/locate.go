// Package query answers questions about stored scans. It reads the database
// and nothing else, so it works once the source is gone.
package query

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/store"
)

// A Place is a file or a folder in a scan.
type Place struct {
	db   *store.DB
	Scan *record.Scan
	// Path is relative to the scan's root, and empty for the root itself.
	Path string

	summaries map[string]record.Summary // loaded along with the entries
}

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
// latest scan that covers it.
func Locate(db *store.DB, target string) (*Place, error) {
	roots, err := db.Roots()
	if err != nil {
		return nil, err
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
		places, err := covering(db, roots, path)
		if err != nil {
			return nil, err
		}
		if len(places) > 0 {
			return choose(places), nil
		}
	}
	return nil, &NotScanned{absolute, roots}
}

// covering returns the place of a path under each root that it lies in. Since
// roots are sorted, the outermost comes first.
func covering(db *store.DB, roots []string, path string) ([]*Place, error) {
	var places []*Place
	for _, root := range roots {
		relative, inside := below(root, path)
		if !inside {
			continue
		}
		scan, err := db.CurrentScan(root)
		if err != nil {
			return nil, err
		}
		if !scan.SingleFile {
			places = append(places, &Place{db: db, Scan: scan, Path: relative})
		} else if relative == "" {
			places = append(places, &Place{db: db, Scan: scan, Path: filepath.Base(root)})
		}
	}
	return places, nil
}

// choose takes the innermost place, unless a scan further out is later and has
// results there too. It has none for what it ignores, or for vendored code.
func choose(places []*Place) *Place {
	best := places[len(places)-1]
	for _, outer := range places {
		if outer.Scan.Finished.After(best.Scan.Finished) {
			if entries, _ := outer.Entries(); slices.ContainsFunc(entries, func(e record.Entry) bool { return e.HasResult() }) {
				best = outer
			}
		}
	}
	return best
}

func below(root, path string) (relative string, inside bool) {
	if path = strings.TrimSuffix(path, "/"); path == strings.TrimSuffix(root, "/") {
		return "", true
	}
	return strings.CutPrefix(path, strings.TrimSuffix(root, "/")+"/")
}

// resolve makes a path absolute, and follows the links in as much of it as
// still exists, since roots are recorded that way. A link to a file is itself
// an entry of a scan.
func resolve(target string) string {
	path, err := filepath.Abs(target)
	if err != nil {
		return target
	}
	for rest := ""; ; {
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			if resolved, err := filepath.EvalSymlinks(path); err == nil {
				return filepath.Join(resolved, rest)
			}
		}
		parent := filepath.Dir(path)
		if parent == path {
			return filepath.Join(path, rest)
		}
		path, rest = parent, filepath.Join(filepath.Base(path), rest)
	}
}
