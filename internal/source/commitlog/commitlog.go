// Package commitlog keeps the commits between the scans of a repository, for a machine that
// has the scans but no clone. A fleet's worker writes a log, pull puts it in the cache
// folder, and the digest reads it there. A lost log costs only the list of commits.
package commitlog

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"irisd/internal/record"
	"irisd/internal/source/git"
	"irisd/internal/source/secret"
)

// MostInSpan bounds the commits that are told of between two scans.
const MostInSpan = 1000

// A log drops its oldest spans to stay within these.
const (
	mostSpans   = 100
	mostCommits = 2 * MostInSpan
)

// A Log is an unbroken line of spans that ends at Tip. The zero Log is empty.
type Log struct {
	Tip string `json:"tip"`
	// Spans are newest first.
	Spans []Span `json:"spans"`
}

// A Span has the commits that lead to one commit and not to an earlier one, newest first.
type Span struct {
	From    string   `json:"from"`
	To      string   `json:"to"`
	Commits []Commit `json:"commits"`
	// HasMore says that older ones were left out.
	HasMore bool `json:"has_more,omitempty"`
	// Rewrites says that From does not lead to To, as after a reset or a rebase.
	Rewrites bool `json:"rewrites,omitempty"`
}

// A Commit is a git.AuthoredCommit as it is stored, with its secrets masked.
type Commit struct {
	ID      string   `json:"id"`
	Author  string   `json:"author"`
	Subject string   `json:"subject"`
	Paths   []string `json:"paths"`
}

// Extend returns the log with the commits from its tip to a new one. If a forced push has taken
// the old tip away, the log begins again at the new tip. With an error it returns the log as it was,
// which a later call can still extend. Secrets are values to mask, beside those known by their form.
func (l Log) Extend(ctx context.Context, repository git.Repository, tip string, secrets ...string) (Log, error) {
	if tip == l.Tip {
		return l, nil
	}
	extended := Log{Tip: tip}
	if l.Tip == "" {
		return extended, nil
	}
	hasOldTip, err := repository.HasCommit(ctx, l.Tip)
	if err != nil {
		return l, err
	}
	if !hasOldTip {
		return extended, nil
	}
	added, hasMore, err := repository.Authored(ctx, l.Tip, tip, MostInSpan)
	if err != nil {
		return l, err
	}
	lost, hasLostMore, err := repository.Authored(ctx, tip, l.Tip, 1)
	if err != nil {
		return l, err
	}
	span := Span{From: l.Tip, To: tip, HasMore: hasMore, Rewrites: hasLostMore || len(lost) > 0}
	for _, c := range added {
		masked := Commit{ID: c.ID, Author: secret.Mask(c.Author, secrets...), Subject: secret.Mask(c.Subject, secrets...), Paths: c.Paths}
		span.Commits = append(span.Commits, masked)
	}
	extended.Spans = []Span{span}
	if span.Rewrites {
		return extended, nil // The older spans have commits that no longer lead to the tip.
	}
	count := len(span.Commits)
	for _, older := range l.Spans[:min(len(l.Spans), mostSpans-1)] {
		count += len(older.Commits)
		if count > mostCommits {
			break
		}
		extended.Spans = append(extended.Spans, older)
	}
	return extended, nil
}

// Between is like git.Repository.Authored with MostInSpan, if the log knows both commits.
func (l Log) Between(from, to string) (commits []git.AuthoredCommit, hasMore, isKnown bool) {
	newest := slices.IndexFunc(l.Spans, func(s Span) bool { return s.To == to })
	oldest := slices.IndexFunc(l.Spans, func(s Span) bool { return s.From == from })
	if newest < 0 || oldest < newest {
		return nil, false, false
	}
	// A later span may have brought back commits that the earlier one had already.
	if oldest > newest && l.Spans[oldest].Rewrites {
		return nil, false, false
	}
	for _, span := range l.Spans[newest : oldest+1] {
		hasMore = hasMore || span.HasMore
		for _, c := range span.Commits {
			commits = append(commits, git.AuthoredCommit{Commit: git.Commit{ID: c.ID, Paths: c.Paths}, Author: c.Author, Subject: c.Subject})
		}
	}
	if len(commits) > MostInSpan {
		return commits[:MostInSpan], true, true
	}
	return commits, hasMore, true
}

// Path returns where the log of a root belongs in a cache folder.
func Path(cacheDir, root string) string {
	return filepath.Join(cacheDir, "commits", record.KeyOf(root).String()+".json")
}

// Load returns the log of a root in a cache folder, or an empty one if it is missing or damaged.
func Load(cacheDir, root string) Log {
	if cacheDir == "" {
		return Log{}
	}
	var l Log
	text, err := os.ReadFile(Path(cacheDir, root))
	if err != nil || json.Unmarshal(text, &l) != nil {
		return Log{}
	}
	return l
}

// Remove deletes the log of a root from a cache folder, if it is there.
func Remove(cacheDir, root string) error {
	if cacheDir == "" {
		return nil
	}
	if err := os.Remove(Path(cacheDir, root)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
