package impact

// This file counts how often other files changed in the same commits as the targets.

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/source/git"
	"irisd/internal/text/phrase"
)

const (
	// historyLength is how many commits are read.
	historyLength = 1000
	// A commit of more than sweepFiles files, such as a new format, ties none to another.
	sweepFiles = 30
	// halfLife is the number of commits after which one counts half, and
	// shortHalfLife the same for what has changed lately.
	halfLife      = 500
	shortHalfLife = 10
)

// A Companion is a file that changed in the same commits as a target.
type Companion struct {
	Path string `json:"path"`
	// Commits counts those, and Of all the commits that changed a target.
	Commits int `json:"commits"`
	Of      int `json:"of"`
}

// A tally counts commits. Its weights are greater for recent and for small ones.
type tally struct {
	commits        int
	weight, lately float64
}

// tallyOf divides one commit's weight among its files.
func tallyOf(age, files int) tally {
	size := float64(files)
	return tally{commits: 1, weight: math.Exp2(-float64(age)/halfLife) / size, lately: math.Exp2(-float64(age)/shortHalfLife) / size}
}

func (t tally) plus(other tally) tally {
	return tally{t.commits + other.commits, t.weight + other.weight, t.lately + other.lately}
}

type history struct {
	// own counts the commits that changed a target.
	own tally
	// together counts those of them that changed each file, and overall all that did.
	together, overall map[string]tally
	// lack says why there is no history, or less than there should be.
	lack string
}

func readHistory(ctx context.Context, s *scope, changed changedFiles, options Options) *history {
	h := &history{together: map[string]tally{}, overall: map[string]tally{}}
	log, lack := commitsOf(ctx, s.place.Scan, options)
	h.lack = lack
	for age, commit := range log {
		if len(commit.Paths) > sweepFiles {
			continue
		}
		one := tallyOf(age, len(commit.Paths))
		isOwn := slices.ContainsFunc(commit.Paths, changed.has)
		if isOwn {
			h.own = h.own.plus(one)
		}
		for _, path := range commit.Paths {
			h.overall[path] = h.overall[path].plus(one)
			if isOwn && !changed.has(path) {
				h.together[path] = h.together[path].plus(one)
			}
		}
	}
	return h
}

// commitsOf returns the commits that lead to a scan, and says what is lacking.
func commitsOf(ctx context.Context, scan *record.Scan, options Options) (commits []git.Commit, lack string) {
	var log *git.History
	if options.History != nil {
		log, lack = options.History()
	} else {
		log, lack = query.Commits(ctx, scan, options.CacheDir, historyLength)
	}
	switch {
	case log == nil:
		return nil, lack + ", so tests are ranked without what changed together"
	case log.Shallow:
		return log.Commits, fmt.Sprintf("The clone is shallow, so what changed together is known from only %s; git fetch --unshallow gets the rest",
			phrase.Count(len(log.Commits), "commit"))
	}
	return log.Commits, ""
}

// companions lists the files, other than tests, that changed with the targets
// often, and much more often than with anything else.
func (h *history) companions(s *scope, tests []Test) ([]Companion, error) {
	const (
		most         = 10
		leastCommits = 2
		leastShare   = 0.15
	)
	strength := func(path string) float64 {
		return float64(h.together[path].commits) / math.Sqrt(float64(h.own.commits*h.overall[path].commits))
	}
	companions := []Companion{}
	for path, t := range h.together {
		isTest := func(test Test) bool { return test.Path == path }
		if t.commits < leastCommits || strength(path) < leastShare || slices.ContainsFunc(tests, isTest) {
			continue
		}
		entry, err := s.entry(path)
		if err != nil {
			return nil, err
		}
		if entry != nil && !entry.IsRuledOut() {
			companions = append(companions, Companion{Path: path, Commits: t.commits, Of: h.own.commits})
		}
	}
	slices.SortFunc(companions, func(a, b Companion) int {
		return cmp.Or(cmp.Compare(strength(b.Path), strength(a.Path)), cmp.Compare(a.Path, b.Path))
	})
	return companions[:min(len(companions), most)], nil
}
