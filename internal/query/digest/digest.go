// Package digest says what went wrong in unattended runs, and what changed in each
// repository since some time. It reads the database, and git's history where
// that is at hand. It asks no model.
package digest

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"irisd/internal/query"
	"irisd/internal/query/diff"
	"irisd/internal/record"
	"irisd/store"
)

// A Digest covers the scans that began after Since. None of its lists is nil.
type Digest struct {
	Made  time.Time `json:"made"`
	Since time.Time `json:"since"`
	// Problems and Repositories have the gravest and the most changed first.
	Problems     []Problem    `json:"problems"`
	Repositories []Repository `json:"repositories"`
}

// A Status says what the scans of a repository found in the digest's time.
type Status string

// The statuses, in the order that repositories are listed.
const (
	Changed Status = "changed"
	Quiet   Status = "quiet"       // it was scanned, and nothing had changed
	New     Status = "new"         // it has only its first scan
	Idle    Status = "not_scanned" // its scans are all older
	Unknown Status = "unknown"     // it has no scan that can be read, as a problem says
)

var statusOrder = []Status{Changed, Quiet, New, Idle, Unknown}

// A Repository is one root, at the revision that is followed.
type Repository struct {
	Name   string `json:"name"`
	Root   string `json:"root"`
	Rev    string `json:"rev,omitempty"`
	Status Status `json:"status"`
	// LastScanned and LastChanged are when its newest scan began, and the one that found its latest change.
	LastScanned time.Time `json:"last_scanned,omitzero"`
	LastChanged time.Time `json:"last_changed,omitzero"`

	// From and To are the scans that were compared. Without a change in the digest's
	// time, they and Summary describe the latest change before it, if there is one.
	From    *Side  `json:"from,omitempty"`
	To      *Side  `json:"to,omitempty"`
	Summary string `json:"summary,omitempty"`
	// FromFirst says that no scan is as old as the digest's start, so From is the first.
	FromFirst bool `json:"from_first_scan,omitempty"`

	// FileCount and CommitCount hold even where the lists are cut short, as for a webhook.
	FileCount   int `json:"file_count"`
	CommitCount int `json:"commit_count"`
	// Parts have the widest reach first, and those that are set apart last.
	Parts []Part `json:"parts"`
	// Commits are newest first. MoreCommits says that older ones were left out,
	// and NoCommits why git could tell of none.
	Commits     []Commit `json:"commits"`
	MoreCommits bool     `json:"more_commits,omitempty"`
	NoCommits   string   `json:"no_commits,omitempty"`
	// Authors have the most commits first.
	Authors      []string     `json:"authors"`
	Signatures   []Signature  `json:"signatures"`
	Dependencies []Dependency `json:"dependencies"`
}

// A Side is one of two scans that were compared.
type Side struct {
	Scan string `json:"scan"`
	query.Version
	Started time.Time `json:"started"`
}

func sideOf(scan *record.Scan) *Side {
	return &Side{Scan: scan.ID, Version: query.VersionOf(scan), Started: scan.Started}
}

// A Scheduled repository is one that the user's settings expect to be scanned.
type Scheduled struct {
	Name, Root, Rev string
	// It is overdue if its last scan began before FreshAfter, which is zero for "never".
	FreshAfter time.Time
	// Running says that a run is known to be under way.
	Running bool
	// ByFleet says that a fleet scans it, and its results are pulled.
	ByFleet bool
}

// Options say what a digest covers.
type Options struct {
	Now, Since time.Time
	Scheduled  []Scheduled
	// OnlyScheduled leaves out the database's other roots.
	OnlyScheduled bool
	// CacheDir holds the mirrors of git URLs, and a fleet's logs of commits.
	CacheDir string
}

// Of returns the digest of a database. A repository that cannot be read is a
// problem, and does not spoil the others.
func Of(ctx context.Context, db *store.DB, options Options) (*Digest, error) {
	covered, err := covered(db, options)
	if err != nil {
		return nil, err
	}
	d := &Digest{Made: options.Now.UTC(), Since: options.Since.UTC(), Repositories: []Repository{}}
	d.Problems, err = ownProblems(db, options)
	if err != nil {
		return nil, err
	}
	for _, h := range covered {
		r := Repository{
			Name: h.Name, Root: h.Root, Status: Unknown,
			Parts: []Part{}, Commits: []Commit{}, Authors: []string{}, Signatures: []Signature{}, Dependencies: []Dependency{},
		}
		err := h.read(options)
		r.Rev = h.Rev
		if err == nil {
			d.Problems = append(d.Problems, h.problems()...)
			err = h.describe(ctx, &r, options)
		}
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		if err != nil {
			r.Status = Unknown
			d.Problems = append(d.Problems, h.unreadable(err))
		}
		d.Repositories = append(d.Repositories, r)
	}
	slices.SortStableFunc(d.Problems, func(a, b Problem) int {
		return slices.Index(kindOrder, a.Kind) - slices.Index(kindOrder, b.Kind)
	})
	slices.SortStableFunc(d.Repositories, func(a, b Repository) int {
		return cmp.Or(slices.Index(statusOrder, a.Status)-slices.Index(statusOrder, b.Status), b.FileCount-a.FileCount, b.LastChanged.Compare(a.LastChanged))
	})
	return d, nil
}

// A history is what the database holds of one repository.
type history struct {
	Scheduled
	db          *store.DB
	isScheduled bool
	// scans and failures are those of Rev. The scans are oldest first.
	scans    []record.Scan
	failures []record.Failure
	// entries are those of the newest scan.
	entries []record.Entry
}

// covered lists the scheduled repositories and then the other roots. One of
// those is named by the end of its root, unless another has that name too.
func covered(db *store.DB, options Options) ([]*history, error) {
	var all []*history
	uses := map[string]int{}
	isScheduled := map[string]bool{}
	for _, scheduled := range options.Scheduled {
		all = append(all, &history{Scheduled: scheduled, db: db, isScheduled: true})
		uses[scheduled.Name]++
		isScheduled[scheduled.Root] = true
	}
	if options.OnlyScheduled {
		return all, nil
	}
	roots, err := query.LiveRoots(db)
	for _, root := range roots {
		if !isScheduled[root] {
			name := strings.TrimSuffix(path.Base(root), ".git")
			all = append(all, &history{Scheduled: Scheduled{Name: name, Root: root}, db: db})
			uses[name]++
		}
	}
	for _, h := range all {
		if !h.isScheduled && uses[h.Name] > 1 {
			h.Name = h.Root
		}
	}
	return all, err
}

// read follows the revision that is scheduled, or else that of the current scan.
func (h *history) read(options Options) error {
	scans, err := h.db.Scans(h.Root)
	if err != nil {
		return err
	}
	if len(scans) > 0 {
		// This fails if the latest scan is damaged, so that an older one does not pass for it.
		current, err := h.db.CurrentScan(h.Root)
		if err != nil {
			return err
		}
		if !h.isScheduled {
			h.Rev = current.Rev
		}
		// A checkout that was moved goes on from its earlier scans, unless their root may not be told of.
		if !options.OnlyScheduled {
			place := query.Whole(h.db, current)
			place.IncludeOtherCheckouts()
			scans, err = place.Scans()
			if err != nil {
				return err
			}
		}
	}
	h.scans = slices.DeleteFunc(scans, func(s record.Scan) bool { return s.Rev != h.Rev })
	failures, err := h.db.Failures(h.Root)
	h.failures = slices.DeleteFunc(failures, func(f record.Failure) bool {
		return f.Rev != h.Rev || slices.ContainsFunc(h.scans, f.IsMendedBy)
	})
	if err == nil && len(h.scans) > 0 {
		h.entries, err = h.db.Entries(h.newest().Snapshot, "")
	}
	return err
}

func (h *history) newest() *record.Scan { return &h.scans[len(h.scans)-1] }

// baseline returns the last scan that began at or before a time, or else the first.
// It goes by beginnings, since a schedule fixes those: by its end, last night's
// scan would be under a day old whenever it took longer than tonight's.
func (h *history) baseline(since time.Time) *record.Scan {
	for i := range slices.Backward(h.scans) {
		if !h.scans[i].Started.After(since) {
			return &h.scans[i]
		}
	}
	return &h.scans[0]
}

// describe fills in what the scans found.
func (h *history) describe(ctx context.Context, r *Repository, options Options) error {
	if len(h.scans) == 0 {
		return nil
	}
	newest := h.newest()
	baseline := h.baseline(options.Since)
	r.LastScanned = newest.Started
	last, foundBy, err := diff.LastChange(h.db, h.scans, newest, "")
	if err != nil {
		return err
	}
	if last != nil {
		r.LastChanged = foundBy.Started
		earlier := slices.IndexFunc(h.scans, func(s record.Scan) bool { return s.ID == last.From.Scan })
		r.From = sideOf(&h.scans[earlier])
		r.To = sideOf(newest)
		r.Summary = last.Summary
	}
	switch {
	case !newest.Started.After(options.Since):
		r.Status = Idle
		return nil
	case baseline == newest:
		r.Status = New
		return nil
	}
	r.Status = Quiet
	r.FromFirst = baseline.Started.After(options.Since)
	changes := last
	if last == nil || last.From.Scan != baseline.ID {
		changes, err = diff.Between(h.db, baseline, newest, "")
		if err != nil {
			return err
		}
	}
	return h.describeChanges(ctx, r, baseline, changes, options.CacheDir)
}

// describeChanges leaves a repository quiet unless someone has worked on it since the baseline.
func (h *history) describeChanges(ctx context.Context, r *Repository, baseline *record.Scan, changes *diff.Diff, cacheDir string) error {
	newest := h.newest()
	commits, hasMore, lack := h.commitsBetween(ctx, baseline, newest, cacheDir)
	if !changes.HasWork() && len(commits) == 0 {
		return nil
	}
	parts, err := h.parts(ctx, baseline, changes, commits)
	if err != nil {
		return err
	}
	if len(parts)+len(commits) == 0 {
		return nil // Only excluded files came or went.
	}
	r.Status = Changed
	r.Parts = parts
	r.From = sideOf(baseline)
	r.To = sideOf(newest)
	r.Summary = changes.Summary
	r.MoreCommits = hasMore
	r.NoCommits = lack
	for _, part := range r.Parts {
		r.FileCount += len(part.Files)
	}
	r.CommitCount = len(commits)
	r.addCommits(commits)
	return r.addReview(ctx, h.db, changes, cacheDir)
}
