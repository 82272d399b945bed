package mcp

// This file turns the repo and path of a call into a place in a scan.

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"strings"

	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/text/suggest"
	"irisd/store"
)

// locate begins the answer about the place that a call names.
func (s *server) locate(repo, name string) (*answer, error) {
	t := target{served: s.Paths[0]}
	if repo != "" {
		var err error
		t, err = s.choose(repo)
		if err != nil {
			return nil, err
		}
	}
	if path.IsAbs(name) {
		return s.locateAbsolute(t.served, name)
	}
	a, err := s.begin(t.served)
	if err != nil {
		return nil, err
	}
	switch clean := path.Clean(name); {
	case name == "":
		a.place.Path = path.Join(a.top, t.rest)
	case clean == ".":
	case strings.HasPrefix(clean+"/", "../"):
		return nil, outside(name, []string{t.served})
	case record.Within(clean, a.top):
		a.place.Path = clean
	default:
		// Read from the root, the path is not served, so it must start at the served folder.
		a.place.Path = path.Join(a.top, clean)
	}
	return a, a.checkPath()
}

// locateAbsolute keeps a path in the scan of the call's repository if it can, so
// that the paths of one answer are good for the next call.
func (s *server) locateAbsolute(repo, name string) (*answer, error) {
	t, err := s.choose(name)
	if err != nil {
		return nil, err
	}
	if rest, inside := record.RelativeTo(repo, path.Join(t.served, t.rest)); inside && t.served != repo {
		if a, err := s.at(target{repo, rest}); err == nil {
			return a, nil
		}
	}
	return s.at(t)
}

func (s *server) at(t target) (*answer, error) {
	a, err := s.begin(t.served)
	if err != nil {
		return nil, err
	}
	a.place.Path = path.Join(a.top, t.rest)
	return a, a.checkPath()
}

// scanned returns the place of a served path in the scan that stands for it.
func scanned(db *store.DB, served, rev string) (*query.Place, error) {
	place, err := query.LocateRev(db, served, rev)
	if e, ok := errors.AsType[*query.NotScanned](err); ok {
		return nil, &query.NotScanned{Path: e.Path} // The other roots are not served.
	}
	if _, ok := errors.AsType[*query.RevNotScanned](err); ok {
		return nil, fmt.Errorf("%w; run irisd scan on that revision first", err)
	}
	if err != nil {
		return nil, err
	}
	// Locate follows links, and one may have taken the served path's place.
	found := place.Scan.Root
	if !place.Scan.SingleFile && place.Path != "" {
		found = filepath.Join(found, place.Path)
	}
	if filepath.IsAbs(served) && found != served {
		return nil, errRelinked(served)
	}
	return place, nil
}

func errRelinked(served string) error {
	return fmt.Errorf("%s leads elsewhere than when this server started; start it again", served)
}

// checkPath explains a path that the scan lacks, with those that may have been
// meant.
func (a *answer) checkPath() error {
	place := a.place
	if place.Path == "" {
		return nil
	}
	_, err := a.db.Entries(place.Scan.Snapshot, place.Path)
	if !errors.Is(err, store.ErrNotFound) {
		return err
	}
	entries, err := a.db.Entries(place.Scan.Snapshot, a.top)
	if err != nil && !errors.Is(err, store.ErrNotFound) {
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
		nearest, _ := suggest.Nearest(pathText(place.Path), all)
		likely = append(likely, cmp.Or(nearest, "none"))
	}
	return a.explain(fmt.Errorf("the scan of %s has no %s (nearest: %s); map lists the paths, which leave out ignored files",
		place.Scan.Root, pathText(place.Path), fewPaths(likely)))
}
