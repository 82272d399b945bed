package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"irisd/internal/query"
	"irisd/internal/suggest"
	"irisd/internal/walk"
	"irisd/store"
)

// locate finds the place that a call names. A path stays in the repository's own
// scan if it can, so that the paths of one answer are good for the next call.
func locate(db *store.DB, defaultRepo, repo, target string) (*query.Place, error) {
	place, err := scanned(db, cmp.Or(repo, defaultRepo))
	if path.IsAbs(target) {
		if err == nil {
			if relative, ok := strings.CutPrefix(path.Clean(target)+"/", place.Scan.Root+"/"); ok && !place.Scan.SingleFile {
				if place.Path = strings.TrimSuffix(relative, "/"); has(db, place) == nil {
					return place, nil
				}
			}
		}
		place, err = scanned(db, target)
		target = ""
	}
	if err != nil {
		return nil, err
	}
	switch clean := path.Clean(target); {
	case target == "":
	case clean == ".":
		place.Path = ""
	case strings.HasPrefix(clean+"/", "../"):
		return nil, fmt.Errorf("%s is outside %s; give a path relative to that root, or name another scanned one as repo", text(target), place.Scan.Root)
	default:
		place.Path = clean
	}
	if err = has(db, place); errors.Is(err, store.ErrNotFound) {
		err = missing(db, place)
	}
	return place, err
}

func scanned(db *store.DB, target string) (*query.Place, error) {
	place, err := query.Locate(db, walk.RootOf(target))
	if e, ok := errors.AsType[*query.NotScanned](err); ok && len(e.Roots) > 0 {
		return nil, fmt.Errorf("no scan covers %s; run irisd scan on it first, or give one of these as repo: %s", text(e.Path), few(e.Roots, maxChoices))
	}
	return place, err
}

// has returns nil if the place's scan has its path.
func has(db *store.DB, place *query.Place) error {
	if place.Path == "" {
		return nil
	}
	_, err := db.Entries(place.Scan.Snapshot, place.Path)
	return err
}

// missing explains a path that a scan lacks, with those that may have been meant.
func missing(db *store.DB, place *query.Place) error {
	entries, err := db.Entries(place.Scan.Snapshot, "")
	if err != nil {
		return err
	}
	var all, likely []string
	for i := range entries {
		all = append(all, entries[i].Path)
		if path.Base(entries[i].Path) == path.Base(place.Path) {
			likely = append(likely, entries[i].Path)
		}
	}
	if len(likely) == 0 {
		nearest, _ := suggest.Nearest(text(place.Path), all)
		likely = append(likely, cmp.Or(nearest, "none"))
	}
	return fmt.Errorf("the latest scan of %s has no %s (nearest: %s); map lists the paths, and a new file needs irisd scan first",
		place.Scan.Root, text(place.Path), few(likely, maxChoices))
}
