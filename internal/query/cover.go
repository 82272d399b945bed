package query

// When one scanned root lies inside another, two scans may hold the same path.
// This file decides which of them answers. The newer does, unless it is the outer
// one and never looked at the path, as it would not at an ignored folder.

import (
	"context"
	"errors"
	"os"
	"path"
	"slices"

	"irisd/internal/record"
	"irisd/internal/source/rules"
	"irisd/internal/source/walk"
	"irisd/store"
)

// A reach says whether the scan of an outer root looked inside an inner root.
type reach int

const (
	entered reach = iota
	passedOver
	// unknown is for a path that the scan does not list, once the source is gone:
	// it was either deleted or ignored.
	unknown
)

func isUncovered(e record.Entry) bool { return e.IsPassedOver() }

// choose returns the place whose scan is the newest to cover a path. The places
// are that path in several roots, outermost first.
func choose(places []*Place) (*Place, error) {
	best := places[len(places)-1]
	for _, outer := range slices.Backward(places[:len(places)-1]) {
		if !outranks(outer.Scan, best.Scan) {
			continue
		}
		r, err := outer.reach(best.Scan)
		if err != nil {
			return nil, err
		}
		replaces := r == entered
		if r == passedOver {
			replaces, err = outer.contradicts(best)
			if err != nil {
				return nil, err
			}
		}
		if replaces {
			outer.superseded = best
			best = outer
		} else if r == unknown {
			best.missingFrom = outer.Scan
		}
	}
	return best, nil
}

// outranks puts a work tree before any revision, and then the newer scan first.
func outranks(a, b *record.Scan) bool {
	if (a.Rev == "") != (b.Rev == "") {
		return a.Rev == ""
	}
	return a.Finished.After(b.Finished)
}

// reach says whether the place's scan looked at the place, which also lies in the
// root of the scan inner.
func (p *Place) reach(inner *record.Scan) (reach, error) {
	entries, err := p.recorded()
	if err != nil {
		return 0, err
	}
	if slices.ContainsFunc(entries, func(e record.Entry) bool { return e.Skipped == "" }) {
		return entered, nil
	}
	if slices.ContainsFunc(entries, isUncovered) {
		return passedOver, nil
	}
	if p.IsFile(entries) {
		return entered, nil
	}
	// A scan does not list what it ignores, so only the disk can tell an ignored
	// path from a deleted one.
	innerPath, _ := record.RelativeTo(p.Scan.Root, inner.Root)
	if _, err := os.Stat(p.Scan.Root); err == nil {
		if walk.PassesOver(context.Background(), p.Scan.Root, innerPath) {
			return passedOver, nil
		}
		return entered, nil
	}
	if len(entries) > 0 {
		return entered, nil
	}
	return p.reachWithoutSource(innerPath)
}

// reachWithoutSource looks for evidence in the records. A scan goes into a
// folder if it, or the scan before it, lists anything there.
func (p *Place) reachWithoutSource(folder string) (reach, error) {
	for above := folder; above != ""; above = record.FolderOf(above) {
		place := InScan(p.db, p.Scan, above)
		entries, err := place.recorded()
		if err != nil {
			return 0, err
		}
		if place.IsFile(entries) && isUncovered(entries[0]) {
			return passedOver, nil
		}
		if len(entries) > 0 && above == folder && !place.IsFile(entries) {
			return entered, nil
		}
	}
	if InScan(p.db, p.Scan, folder).wasInScanBefore() {
		return entered, nil
	}
	return unknown, nil
}

// contradicts reports whether the place's scan, though it passed over the place,
// found a file excluded or gone that has a result in inner.
func (p *Place) contradicts(inner *Place) (bool, error) {
	listed, err := p.recorded()
	if err != nil {
		return false, err
	}
	entries, err := inner.recorded()
	if err != nil {
		return false, err
	}
	// Vendored files are listed one by one, and ignored ones are not.
	listsAll := !p.IsFile(listed) && slices.ContainsFunc(listed, isUncovered)
	byPath := entriesByPath(listed)
	excludes := exclusionsOf(p.Scan)
	return slices.ContainsFunc(entries, func(e record.Entry) bool {
		if !e.HasResult() {
			return false
		}
		file := p.pathOf(inner.Scan, e.Path)
		found, isListed := byPath[file]
		judged := isListed || listsAll
		return judged && !isUncovered(found) || excludes(file)
	}), nil
}

// exclusionsOf returns a test of whether a scan's exclude patterns match a file.
// The entries cannot tell, if the scan passed over the file for another reason.
func exclusionsOf(scan *record.Scan) func(file string) bool {
	flags, err := rules.ParsePaths(nil, scan.Selection.Exclude)
	if err != nil || len(flags.Exclude) == 0 {
		return func(string) bool { return false }
	}
	filter := rules.NewFilter(walk.OfText(scan.Root, "", ""), rules.Settings{}, flags)
	return func(file string) bool {
		verdict, _ := filter.Check(context.Background(), file) // a broken rule file excludes nothing here
		return verdict.Excluded != ""
	}
}

// recorded returns the place's entries as they were stored, if it has any.
func (p *Place) recorded() ([]record.Entry, error) {
	entries, err := p.db.Entries(p.Scan.Snapshot, p.Path)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return entries, err
}

// pathOf turns a path of a scan further in into one of the place's scan.
func (p *Place) pathOf(inner *record.Scan, relative string) string {
	converted, _ := record.RelativeTo(p.Scan.Root, path.Join(BaseOf(inner), relative))
	return converted
}

func entriesByPath(entries []record.Entry) map[string]record.Entry {
	byPath := make(map[string]record.Entry, len(entries))
	for _, e := range entries {
		byPath[e.Path] = e
	}
	return byPath
}

// wasInScanBefore reports whether the work tree's scan before the place's own
// had anything there.
func (p *Place) wasInScanBefore() bool {
	scans, _ := p.db.Scans(p.Scan.Root) // Without them the answer is simply no.
	at := slices.IndexFunc(scans, func(s record.Scan) bool { return s.ID == p.Scan.ID })
	for i := at - 1; i >= 0; i-- {
		if scans[i].Rev == p.Scan.Rev && scans[i].Snapshot != p.Scan.Snapshot {
			entries, _ := InScan(p.db, &scans[i], p.Path).recorded()
			return len(entries) > 0
		}
	}
	return false
}
