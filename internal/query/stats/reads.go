package stats

// This file finds the names that models always or never chose to read.

import (
	"cmp"
	"slices"

	"irisd/internal/query"
	"irisd/internal/record"
)

// MinEvidence is how often Stage 1 must have been offered a name before
// "always" or "never" is said of it.
const MinEvidence = 3

// ReadPatterns is what models chose to read for the latest results. Each list
// has the commonest name first, and no name is both in Never and in another.
type ReadPatterns struct {
	// Files counts the distinct contents that hold any evidence.
	Files int `json:"files"`
	// Always and Never are Stage 1's unanimous choices.
	Always []NameCount `json:"always"`
	Never  []NameCount `json:"never"`
	// Missed is what Stage 2 asked for, and the screen had not offered.
	Missed []NameCount `json:"missed"`
}

// A NameCount is a name without its owner, and how many declarations had it.
type NameCount struct {
	Name  string `json:"name"`
	Count int    `json:"count"`
}

// Names returns the names that proved clear to models, and those that did not.
func (r *ReadPatterns) Names() (clearNames, unclearNames []string) {
	for _, n := range r.Never {
		clearNames = append(clearNames, n.Name)
	}
	for _, n := range slices.Concat(r.Always, r.Missed) {
		unclearNames = append(unclearNames, n.Name)
	}
	return clearNames, unclearNames
}

func readPatterns(places []*query.Place) (ReadPatterns, error) {
	trails, err := latestTrails(places)
	if err != nil {
		return ReadPatterns{}, err
	}
	chosen := tally{}
	declined := tally{}
	missed := tally{}
	for _, trail := range trails {
		chosen.add(trail.Chosen)
		declined.add(trail.Declined)
		missed.add(trail.Missed)
	}
	return ReadPatterns{
		Files:  len(trails),
		Always: chosen.ranked(MinEvidence, declined),
		Never:  declined.ranked(MinEvidence, chosen, missed),
		Missed: missed.ranked(1),
	}, nil
}

// latestTrails returns one trail for each content that has any. Where roots
// share a content, the trail is taken from the root that was scanned last.
func latestTrails(places []*query.Place) (map[record.Hash]record.Trail, error) {
	trails := map[record.Hash]record.Trail{}
	byAge := func(a, b *query.Place) int { return a.Scan.Finished.Compare(b.Scan.Finished) }
	for _, p := range slices.SortedStableFunc(slices.Values(places), byAge) {
		entries, err := p.Entries()
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(e record.Entry) bool { return !e.FromModel })
		err = query.EachResult(p.DB(), entries, func(i int, r *record.Result) bool {
			if r != nil && len(r.Trail.Chosen)+len(r.Trail.Declined)+len(r.Trail.Missed) > 0 {
				trails[entries[i].Hash] = r.Trail
			}
			return true
		})
		if err != nil {
			return nil, err
		}
	}
	return trails, nil
}

type tally map[string]int

func (t tally) add(names []string) {
	for _, name := range names {
		t[name]++
	}
}

// ranked lists the names that were counted often enough, and that no contrary
// tally has.
func (t tally) ranked(enough int, contrary ...tally) []NameCount {
	names := []NameCount{}
	for name, count := range t {
		if count >= enough && !slices.ContainsFunc(contrary, func(c tally) bool { return c[name] > 0 }) {
			names = append(names, NameCount{name, count})
		}
	}
	slices.SortFunc(names, func(a, b NameCount) int { return cmp.Or(b.Count-a.Count, cmp.Compare(a.Name, b.Name)) })
	return names
}
