package search

// This file picks the best matches of an index, without listing or sorting the others.

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/record"
)

// A candidate is one of the best matches, with its entry.
type candidate struct {
	match
	entry record.Entry
	scan  *record.Scan
}

// candidates returns the n best files at or below a path, as far as the index can tell.
func (r *reader) candidates(q *query, below string, n int) ([]candidate, error) {
	scored, err := r.scoreWords(q)
	if err != nil {
		return nil, err
	}
	var found *clues
	if q.report != nil {
		found, err = r.findClues(q, scored)
		if err != nil {
			return nil, err
		}
	}
	withMatches := slices.DeleteFunc(r.inEverySegment(pathsPart), func(part partID) bool {
		scores := scored.scores[idOf(part.segment, 0):idOf(part.segment+1, 0)]
		return !slices.ContainsFunc(scores, func(score float64) bool { return score > 0 })
	})
	best := shortlist{size: n}
	err = r.eachPath(withMatches, func(id fileID, path string) {
		if scored.scores[id] == 0 || !record.Within(path, below) {
			return
		}
		m := scored.match(id)
		if found != nil {
			found.addTo(&m)
		}
		best.offer(placedMatch{m, path})
	})
	if err != nil {
		return nil, err
	}
	best.trim()
	return r.withEntries(best.matches)
}

// withEntries returns the candidate for each match, in the same order.
func (r *reader) withEntries(matches []placedMatch) ([]candidate, error) {
	ids := make([]fileID, len(matches))
	for i, m := range matches {
		ids[i] = m.id
	}
	slices.Sort(ids)
	entries, err := r.entries(ids)
	if err != nil {
		return nil, err
	}
	candidates := make([]candidate, len(matches))
	for i, m := range matches {
		at, _ := slices.BinarySearch(ids, m.id)
		candidates[i] = candidate{match: m.match, entry: entries[at]}
	}
	return candidates, nil
}

// A placedMatch is a match with its file's path.
type placedMatch struct {
	match
	path string
}

// bestFirst breaks ties by path, since the order of files in the index depends on earlier scans.
func bestFirst(a, b placedMatch) int {
	if a.score == b.score {
		return strings.Compare(a.path, b.path)
	}
	return cmp.Compare(b.score, a.score)
}

// A shortlist keeps the best of the matches that it is offered. It grows to twice
// its size before it is trimmed, so that it is seldom sorted.
type shortlist struct {
	size    int
	matches []placedMatch
	// cutoff is the best match that has been dropped. At first it has a score of 0, which any match beats.
	cutoff placedMatch
}

func (s *shortlist) offer(m placedMatch) {
	if bestFirst(m, s.cutoff) > 0 {
		return
	}
	s.matches = append(s.matches, m)
	if len(s.matches)/2 >= s.size {
		s.trim()
	}
}

// trim sorts the matches, and drops those beyond the size.
func (s *shortlist) trim() {
	slices.SortFunc(s.matches, bestFirst)
	if len(s.matches) > s.size {
		s.cutoff = s.matches[s.size]
		s.matches = s.matches[:s.size]
	}
}
