package diff

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/store"
)

// At compares two scans of a place, each named as for Pick. An empty to is the
// latest scan, and an empty from is the one before to.
func At(db *store.DB, place *query.Place, from, to string, now time.Time) (*Diff, error) {
	scans, err := db.Scans(place.Scan.Root)
	if err != nil {
		return nil, err
	}
	later, err := Pick(scans, cmp.Or(to, place.Scan.ID), now)
	if err != nil {
		return nil, err
	}
	if from == "" {
		switch i := slices.IndexFunc(scans, func(s record.Scan) bool { return s.ID == later.ID }); {
		case len(scans) == 1:
			return nil, fmt.Errorf("%s has only one scan, so there is no earlier scan to compare with; scan again after a change, or scan an older commit with --rev", later.Root)
		case i == 0:
			return nil, fmt.Errorf("%s is the first scan of %s, so there is no earlier scan to compare with; name another with --from", later.ID, later.Root)
		default:
			return Between(db, &scans[i-1], later, place.Path)
		}
	}
	earlier, err := Pick(scans, from, now)
	if err != nil {
		return nil, err
	}
	return Between(db, earlier, later, place.Path)
}

// Previous returns the last scan before one that is of its kind: of the work
// tree, or of the revision of the same name. Scans are a root's, oldest first.
// It returns nil if there is none.
func Previous(scans []record.Scan, scan *record.Scan) *record.Scan {
	at := slices.IndexFunc(scans, func(s record.Scan) bool { return s.ID == scan.ID })
	for i := at - 1; i >= 0; i-- {
		if scans[i].Rev == scan.Rev {
			return &scans[i]
		}
	}
	return nil
}

// An age has at most three digits before a d, since longer ones are more likely
// to be the start of a commit.
var agePattern = regexp.MustCompile(`^(\d{1,3}d|\d{1,4}[smhw])$`)

var units = map[byte]time.Duration{'s': time.Second, 'm': time.Minute, 'h': time.Hour, 'd': 24 * time.Hour, 'w': 7 * 24 * time.Hour}

// Pick chooses among the scans of a root, which are oldest first. The spec is
// the start of a scan's id or of its commit, or an age such as 12h or 7d, which
// means the newest scan at least that old. Of several scans that found the very
// same at one commit, it takes the newest.
func Pick(scans []record.Scan, spec string, now time.Time) (*record.Scan, error) {
	if agePattern.MatchString(spec) {
		count, _ := strconv.Atoi(spec[:len(spec)-1]) // the pattern allows only a few digits
		limit := now.Add(-time.Duration(count) * units[spec[len(spec)-1]])
		for i := range slices.Backward(scans) {
			if !scans[i].Finished.After(limit) {
				return &scans[i], nil
			}
		}
		return nil, fmt.Errorf("no scan is as old as %s; choose one of %s", spec, list(scans))
	}
	prefix := strings.ToLower(spec)
	matches := slices.DeleteFunc(slices.Clone(scans), func(s record.Scan) bool {
		return prefix == "" || !strings.HasPrefix(s.ID, prefix) && !strings.HasPrefix(s.Commit, prefix)
	})
	if len(matches) == 0 {
		return nil, fmt.Errorf("no scan has an id or a commit that begins with %q; give an age such as 12h or 7d, or choose one of %s", spec, list(scans))
	}
	newest := &matches[len(matches)-1]
	for _, s := range matches[:len(matches)-1] {
		if !strings.HasPrefix(s.Commit, prefix) || s.Commit != newest.Commit || s.Snapshot != newest.Snapshot {
			return nil, fmt.Errorf("%q matches %d scans; choose by id from %s", spec, len(matches), list(matches))
		}
	}
	return newest, nil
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
		details := side.when()
		if side.Commit != "" {
			details += ", commit " + record.ShortCommit(side.Commit)
		}
		names = append(names, side.Scan+" ("+details+")")
	}
	return strings.Join(names, ", ")
}

func (s *Side) when() string { return s.Finished.Local().Format("2006-01-02 15:04") }
