// Package review adds to a diff what decides a review: the signatures that changed and
// the callers that did not, the tests to run, and what is new among links,
// dependencies and settings.
//
// It answers from the database. Git, where it is at hand, only helps to rank tests and
// names the website. A review is never a proof that a change is safe.
package review

import (
	"cmp"
	"context"
	"sync"

	"golang.org/x/sync/errgroup"

	"irisd/internal/query"
	"irisd/internal/query/diff"
	"irisd/internal/query/impact"
	"irisd/internal/source/git"
	"irisd/store"
)

// A Review has its lists with the most pressing first. None is nil.
type Review struct {
	*diff.Diff
	Signatures   []Signature   `json:"signatures"`
	Callers      []Caller      `json:"callers"`
	Tests        []impact.Test `json:"tests"`
	Untested     []Untested    `json:"untested"`
	Links        []Link        `json:"links"`
	Cycles       []Cycle       `json:"cycles"`
	Dependencies []Dependency  `json:"dependencies"`
	Settings     []Setting     `json:"settings"`
	// Unresolved says what the lists above may lack.
	Unresolved []impact.Gap `json:"unresolved"`

	// WordedLocally holds the changed files whose intent and labels no model wrote.
	WordedLocally map[string]bool `json:"-"`
}

// A Place is a line of a file.
type Place struct {
	Path string `json:"path"`
	Line int    `json:"line,omitempty"`
	// URL is the line's page on GitHub or GitLab, if it is known to be in a commit.
	URL string `json:"url,omitempty"`
}

// Options adjust a review.
type Options struct {
	// Within is the folder outside which nothing may be mentioned, or "" for the root.
	Within string
	// CacheDir holds the mirrors of git URLs, and so their history.
	CacheDir string
}

// Empty returns a diff with none of a review's findings, as the later pages of an answer have it.
func Empty(d *diff.Diff) *Review {
	return &Review{
		Diff: d, Signatures: []Signature{}, Callers: []Caller{}, Tests: []impact.Test{}, Untested: []Untested{},
		Links: []Link{}, Cycles: []Cycle{}, Dependencies: []Dependency{}, Settings: []Setting{}, Unresolved: []impact.Gap{},
	}
}

// Of reviews the changes in a diff. Callers and tests are sought outside the diff's path too.
func Of(ctx context.Context, db *store.DB, d *diff.Diff, options Options) (*Review, error) {
	r := Empty(d)
	if len(d.Files)+len(d.Others) == 0 {
		return r, nil
	}
	c, err := openChange(ctx, db, d, options)
	if err != nil {
		return nil, err
	}
	r.WordedLocally = c.wordedLocally()
	c.addDependencies(r)
	c.addSettings(r)
	website := make(chan *git.Website, 1)
	go func() { website <- c.website(ctx) }()
	if len(c.codeEdits()) > 0 {
		err = c.addCode(ctx, r)
	}
	site := <-website
	if err != nil {
		return nil, err
	}
	c.addGaps(r)
	c.addURLs(site, r)
	return r, cmp.Or(ctx.Err(), c.before.graphErr(), c.after.graphErr())
}

// addCode adds all that needs the links. Ranking tests waits for git, so the rest is done meanwhile.
// The earlier graph takes longest, and is opened only for a name that is gone or a link that may be new.
func (c *change) addCode(ctx context.Context, r *Review) error {
	var group errgroup.Group
	c.history = sync.OnceValues(func() (*git.History, string) {
		return query.Commits(ctx, c.after.scan, c.CacheDir, recentCommits)
	})
	group.Go(func() error {
		c.history()
		return nil
	})
	openLater := sync.OnceValue(func() error { return c.openGraph(ctx, c.after) })
	group.Go(func() error {
		if err := openLater(); err != nil {
			return err
		}
		return c.rankTests(ctx, r, nil)
	})
	group.Go(func() error {
		if err := openLater(); err != nil {
			return err
		}
		return cmp.Or(c.addSignatures(ctx, r), c.addUntested(ctx, r), c.addLinks(ctx, r))
	})
	if err := group.Wait(); err != nil {
		return err
	}
	if stranded := strandedCallers(r); stranded != nil {
		return c.rankTests(ctx, r, stranded)
	}
	return nil
}
