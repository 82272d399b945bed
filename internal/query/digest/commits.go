package digest

// This file reads the commits between two scans, and gives each to one part.

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/source/commitlog"
	"irisd/internal/source/git"
	"irisd/internal/text/lazy"
)

// upkeep matches the types with which Conventional Commits say that users will
// notice no change. Such a commit weighs less.
var upkeep = lazy.Regexp(`(?i)^(build|chore|ci|docs?|refactor|style|tests?)(\(.*\))?:`)

const upkeepWeight = 0.25

// A Commit is one that is no merge.
type Commit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
	Author  string `json:"author"`
}

// commitsBetween returns the commits that lead from one scan to another, or why it cannot tell.
// They are from a fleet's log if that has them, and otherwise from git.
func (h *history) commitsBetween(ctx context.Context, from, to *record.Scan, cacheDir string) (commits []git.AuthoredCommit, hasMore bool, lack string) {
	if from.Commit == to.Commit || from.Commit == "" || to.SingleFile {
		return nil, false, ""
	}
	commits, hasMore, isLogged := commitlog.Load(cacheDir, to.Root).Between(from.Commit, to.Commit)
	if !isLogged {
		commits, hasMore, lack = askGit(ctx, from, to, cacheDir)
	}
	switch {
	case lack != "" && h.ByFleet:
		lack = "The fleet's log lacks these commits, as after a forced push or very many"
	case lack == "" && len(commits) == 0:
		lack = "No new commit explains this, as after a reset or a change of branch"
	}
	return commits, hasMore, lack
}

func askGit(ctx context.Context, from, to *record.Scan, cacheDir string) (commits []git.AuthoredCommit, hasMore bool, lack string) {
	repository, lack := query.RepositoryOf(ctx, to, cacheDir)
	if lack != "" {
		return nil, false, lack
	}
	commits, hasMore, err := repository.Authored(ctx, from.Commit, to.Commit, commitlog.MostInSpan)
	if err != nil {
		return nil, false, "Git could not read the commits since " + record.ShortCommit(from.Commit)
	}
	return commits, hasMore, ""
}

// addCommits lists the commits and their authors, and puts each commit in the part where it weighs most.
func (r *Repository) addCommits(commits []git.AuthoredCommit) {
	counts := map[string]int{}
	touches := map[string]int{}
	for _, c := range commits {
		r.Commits = append(r.Commits, Commit{ID: c.ID, Subject: c.Subject, Author: c.Author})
		counts[c.Author]++
		for _, path := range c.Paths {
			touches[path]++
		}
	}
	r.Authors = slices.AppendSeq(r.Authors, maps.Keys(counts))
	slices.SortFunc(r.Authors, func(a, b string) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) })

	// The commits that touched a file share its score. The square root keeps one
	// central file from claiming every commit that passed through it.
	shares := map[string]share{}
	for i, part := range r.Parts {
		for _, f := range part.Files {
			s := share{part: i, weight: math.Sqrt(f.score / float64(max(1, touches[f.Path])))}
			shares[f.Path] = s
			if _, isTaken := shares[f.OldPath]; f.OldPath != "" && !isTaken {
				shares[f.OldPath] = s
			}
		}
	}
	weights := map[string]float64{}
	for _, c := range commits {
		if home := r.homeOf(c, shares); home.weight > 0 {
			r.Parts[home.part].Commits = append(r.Parts[home.part].Commits, c.ID)
			weights[c.ID] = home.weight
			if upkeep().MatchString(c.Subject) {
				weights[c.ID] *= upkeepWeight
			}
		}
	}
	for _, part := range r.Parts {
		slices.SortStableFunc(part.Commits, func(a, b string) int { return cmp.Compare(weights[b], weights[a]) })
	}
}

// A share is some weight in the part at an index.
type share struct {
	part   int
	weight float64
}

// homeOf returns a commit's weightiest part. One that is set apart will do only if
// the commit touched none of the product. The weight is 0 if it touched no listed file.
func (r *Repository) homeOf(c git.AuthoredCommit, shares map[string]share) (home share) {
	weights := make([]float64, len(r.Parts))
	for _, path := range c.Paths {
		if s, isListed := shares[path]; isListed {
			weights[s.part] += s.weight
		}
	}
	for i, weight := range weights {
		if r.Parts[i].SetApart && home.weight > 0 && !r.Parts[home.part].SetApart {
			break
		}
		if weight > home.weight {
			home = share{i, weight}
		}
	}
	return home
}
