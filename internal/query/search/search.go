// Package search finds the files and blocks of a place that some words are about.
package search

import (
	index "irisd/internal/index/search"
	"irisd/internal/query"
)

// A Hit is a file that was found, with its best blocks.
type Hit = index.Hit

// At returns up to limit files at or below a place, best first. The list is
// never nil. A path that the scan lacks gives a *query.NotInScan, so that a
// mistyped path does not pass for one without a match.
func At(place *query.Place, words string, limit int) ([]Hit, error) {
	opened, err := index.Open(place.DB(), place.Scan)
	if err != nil {
		return nil, err
	}
	hits, err := opened.Search(words, place.Path, limit)
	if err != nil {
		return nil, err
	}
	if len(hits) == 0 && place.Path != "" {
		if _, err := place.Entries(); err != nil {
			return nil, err
		}
	}
	for i := range hits {
		if reason := place.Outdated(hits[i].Path); reason != "" {
			hits[i].Stale = true
			hits[i].StaleReason = reason
		}
	}
	return hits, nil
}
