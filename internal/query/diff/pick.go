package diff

// This file chooses the two scans to compare.

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/text/age"
	"irisd/store"
)

// The errors for a scan that has none before it.
var (
	ErrOnlyScan  = errors.New("there is no earlier scan to compare with; scan again after a change")
	ErrFirstScan = errors.New("there is no earlier scan to compare with; name another")
)

// At compares two of the scans that cover a place, each named as for Pick. An
// empty to is the place's own scan, and an empty from is the one before to.
func At(place *query.Place, from, to string, now time.Time) (*Diff, error) {
	earlier, later, err := Choose(place, from, to, now)
	if err != nil {
		return nil, err
	}
	return Between(place.DB(), earlier, later.Scan, later.Path)
}

// Choose returns the scans that At compares, the later with the place in it.
func Choose(place *query.Place, from, to string, now time.Time) (earlier *record.Scan, later *query.Place, err error) {
	history, err := place.History()
	if err != nil {
		return nil, nil, err
	}
	scans := scansOf(history)
	last, err := Pick(place.DB(), scans, cmp.Or(to, place.Scan.ID), now)
	if err != nil {
		return nil, nil, err
	}
	switch {
	case from == "":
		earlier, err = neighbour(scans, last)
	case IsAge(from):
		earlier, err = Pick(place.DB(), ofRev(scans, last.Rev), from, now)
	default:
		earlier, err = Pick(place.DB(), scans, from, now)
	}
	return earlier, history[indexOf(scans, last)], err
}

// PickPlace returns the place in one of the scans that cover it, named as for Pick.
func PickPlace(place *query.Place, spec string, now time.Time) (*query.Place, error) {
	history, err := place.History()
	if err != nil {
		return nil, err
	}
	scans := scansOf(history)
	scan, err := Pick(place.DB(), scans, spec, now)
	if err != nil {
		return nil, err
	}
	return history[indexOf(scans, scan)], nil
}

func scansOf(history []*query.Place) []record.Scan {
	scans := make([]record.Scan, len(history))
	for i := range history {
		scans[i] = *history[i].Scan
	}
	return scans
}

// DefaultTo names the later scan for a user who chose none. After two scans of
// revisions it is the second, since they were made to be compared, and otherwise
// it is the place's own.
func DefaultTo(place *query.Place) (string, error) {
	history, err := place.History()
	if err != nil {
		return "", err
	}
	if n := len(history); n >= 2 && history[n-1].Scan.Rev != "" && history[n-2].Scan.Rev != "" {
		return history[n-1].Scan.ID, nil
	}
	return place.Scan.ID, nil
}

// neighbour returns the scan before later. If later is the first, it takes the
// next scan if that is of a revision, which the user probably made as a base. A
// newer scan of the work tree will not do, since every change would be reversed.
func neighbour(scans []record.Scan, later *record.Scan) (*record.Scan, error) {
	scans = withoutAutomatic(scans, later)
	switch i := indexOf(scans, later); {
	case i > 0:
		return &scans[i-1], nil
	case len(scans) == 1:
		return nil, fmt.Errorf("%s has only one scan, so %w", later.Root, ErrOnlyScan)
	case scans[1].Rev != "":
		return &scans[1], nil
	}
	return nil, fmt.Errorf("%s is the first scan of %s, so %w", later.ID, later.Root, ErrFirstScan)
}

// withoutAutomatic leaves out the scans that nobody asked for, which would hide
// all but the last edit. It keeps later, and the first scan, since a history that
// began with an automatic scan has no other start.
func withoutAutomatic(scans []record.Scan, later *record.Scan) []record.Scan {
	return slices.DeleteFunc(slices.Clone(scans), func(s record.Scan) bool {
		return s.Automatic && s.ID != later.ID && s.ID != scans[0].ID
	})
}

func indexOf(scans []record.Scan, scan *record.Scan) int {
	return slices.IndexFunc(scans, func(s record.Scan) bool { return s.ID == scan.ID })
}

// ofRev returns the scans of the revision of a name, or of the work tree for "".
func ofRev(scans []record.Scan, rev string) []record.Scan {
	return slices.DeleteFunc(slices.Clone(scans), func(s record.Scan) bool { return s.Rev != rev })
}

// Previous returns the last scan before one that is of its kind: of the work
// tree, or of the revision of the same name. Scans are a root's, oldest first.
// It returns nil if there is none.
func Previous(scans []record.Scan, scan *record.Scan) *record.Scan {
	scans = withoutAutomatic(scans, scan)
	for i := indexOf(scans, scan) - 1; i >= 0; i-- {
		if scans[i].Rev == scan.Rev {
			return &scans[i]
		}
	}
	return nil
}

// IsAge reports whether a name is an age, such as 12h or 7d. Four digits and a d
// are more likely to be the start of a commit.
func IsAge(name string) bool {
	_, isAge := age.Parse(name)
	isLikeCommit := len(name) > len("999d") && strings.HasSuffix(name, "d")
	return isAge && !isLikeCommit
}

// An unmatched is the error for a name that fits no scan.
type unmatched struct{ error }

// IsUnmatched reports whether an error is that for a name which fits no scan.
func IsUnmatched(err error) bool { return errors.As(err, new(unmatched)) }

// Pick chooses among the scans of a root, which are oldest first. The spec is
// the start of a scan's id or of its commit, or an age such as 12h or 7d, which
// means the newest scan at least that old, and of the work tree if any scan is.
// Of several scans with the same commit and the same files, it takes the newest.
func Pick(db *store.DB, scans []record.Scan, spec string, now time.Time) (*record.Scan, error) {
	if IsAge(spec) {
		return pickByAge(scans, spec, now)
	}
	prefix := strings.ToLower(spec)
	matches := slices.DeleteFunc(slices.Clone(scans), func(s record.Scan) bool {
		named := strings.HasPrefix(s.ID, prefix) || strings.HasPrefix(s.Commit, prefix)
		return prefix == "" || !named
	})
	if len(matches) == 0 {
		return nil, unmatched{fmt.Errorf("no scan has an id or a commit that begins with %q; give an age such as 12h or 7d, or choose one of %s",
			spec, list(scans))}
	}
	// A commit means its own files, and not the edits that were made on top of it.
	hasEdits := func(s record.Scan) bool { return s.Uncommitted && !strings.HasPrefix(s.ID, prefix) }
	if clean := slices.DeleteFunc(slices.Clone(matches), hasEdits); len(clean) > 0 {
		matches = clean
	}
	newest := &matches[len(matches)-1]
	for _, s := range matches[:len(matches)-1] {
		if !strings.HasPrefix(s.Commit, prefix) || s.Commit != newest.Commit || !db.HaveSameEntries(s.Snapshot, newest.Snapshot) {
			return nil, fmt.Errorf("%q matches %d scans; choose by id from %s", spec, len(matches), list(matches))
		}
	}
	return newest, nil
}

func pickByAge(scans []record.Scan, spec string, now time.Time) (*record.Scan, error) {
	// The time at which an old release was scanned says nothing of the code at that time.
	if ofWorkTree := ofRev(scans, ""); len(ofWorkTree) > 0 {
		scans = ofWorkTree
	}
	back, _ := age.Parse(spec)
	limit := now.Add(-back)
	for i := range slices.Backward(scans) {
		if !scans[i].Finished.After(limit) {
			return &scans[i], nil
		}
	}
	return nil, fmt.Errorf("no scan is as old as %s; choose one of %s", spec, list(scans))
}

// list names the newest few scans on one line.
func list(scans []record.Scan) string {
	const most = 6
	var names []string
	for i := range slices.Backward(scans) {
		if len(names) == most {
			return fmt.Sprintf("%s, and %d older ones that irisd stats lists", strings.Join(names, ", "), i+1)
		}
		side := sideOf(&scans[i])
		details := side.When()
		if version := side.Describe(); version != "" {
			details += ", " + version
		}
		names = append(names, side.Scan+" ("+details+")")
	}
	return strings.Join(names, ", ")
}
