// Package report shows a stored scan in a browser. It reads the database, and
// git's history if that is there.
//
// The page draws two kinds of JSON: one Overview, and details that it asks for
// as it needs them. WriteHTML packs the page and all of both into a file that
// makes no request. A server can instead send NewPage's page with a script
// that fetches them. Text from a repository or a model never becomes markup.
package report

import (
	"context"
	"fmt"
	"sync"

	"irisd/internal/index/links"
	"irisd/internal/query"
	"irisd/internal/query/diff"
	"irisd/internal/query/impact"
	"irisd/internal/query/prompts"
	"irisd/internal/record"
	"irisd/store"
)

// Options say what a report holds.
type Options struct {
	// NoSource leaves out all that quotes code: source, changed lines, signatures, comments, prompts and concordances.
	NoSource bool
	// MaxTokens limits the size of a map in Markdown. Zero means no limit.
	MaxTokens int
	// CacheDir holds the mirrors of git URLs, whose history says what changes most often.
	CacheDir string
	// Changes, if set, is shown in place of what the last scans found changed. It must end at the report's scan.
	Changes *diff.Diff
}

// A Report is about one place in one scan. It is safe for concurrent use.
type Report struct {
	db      *store.DB
	place   *query.Place
	options Options

	entries []record.Entry
	byPath  map[string]*record.Entry // by the path as it is shown
	scope   *prompts.Scope

	compared    func() (*comparison, error)
	review      cached[lead]
	openGraph   func() (*links.Graph, error)
	directTests func() (*impact.DirectTests, error)
	usedNames   sync.Map // the result of rankNames for each path
	diagrams    func() (*diagrams, error)
}

// Open prepares the report of a place.
func Open(place *query.Place, options Options) (*Report, error) {
	entries, err := place.Entries()
	if err != nil {
		return nil, err
	}
	scope, err := prompts.ScopeOf(place)
	if err != nil {
		return nil, err
	}
	r := &Report{db: place.DB(), place: place, options: options, entries: entries, byPath: map[string]*record.Entry{}, scope: scope}
	r.compared = lazy(r.compare)
	for i := range entries {
		r.byPath[shown(entries[i].Path)] = &entries[i]
	}
	r.diagrams = lazy(r.loadDiagrams)
	r.openGraph = lazy(func() (*links.Graph, error) { return links.Open(r.db, place.Scan) })
	r.directTests = lazy(r.findDirectTests)
	return r, nil
}

// graph returns a fork for one operation, since a server keeps a report for long.
func (r *Report) graph() (*links.Graph, error) {
	graph, err := r.openGraph()
	if err != nil {
		return nil, err
	}
	return graph.Fork(), nil
}

// A cached value is loaded once, but again after a failure, since a server keeps a report for long.
type cached[T any] struct {
	mu    sync.Mutex
	value *T
}

func (c *cached[T]) get(load func() (*T, error)) (*T, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.value == nil {
		value, err := load()
		if err != nil {
			return nil, err
		}
		c.value = value
	}
	return c.value, nil
}

// lazy caches a value whose loading needs nothing of the caller's.
func lazy[T any](load func() (*T, error)) func() (*T, error) {
	var c cached[T]
	return func() (*T, error) { return c.get(load) }
}

// A Kind is a kind of detail, as the page names it.
type Kind string

// The kinds of detail. A file and its changed lines go by its path as the overview
// spells it, a prompt by its id, and a saved concordance by its name. The comments
// are one detail, which the page asks for at its first search, and so is the review.
// A diagram goes by its folder's path with a slash after it, so that even the root's id is not empty.
const (
	FileKind        Kind = "file"
	PromptKind      Kind = "prompt"
	ConcordanceKind Kind = "view"
	CommentsKind    Kind = "comments"
	ChangeKind      Kind = "change"
	ReviewKind      Kind = "review"
	DiagramKind     Kind = "diagram"
)

// wholeID is the id of a detail that is the only one of its kind.
const wholeID = "all"

// Detail returns a value to marshal for the page. If the report has no such
// detail, the error wraps store.ErrNotFound.
func (r *Report) Detail(ctx context.Context, kind Kind, id string) (any, error) {
	switch {
	case kind == FileKind:
		return r.file(id)
	case kind == PromptKind && !r.options.NoSource:
		return r.prompt(id)
	case kind == CommentsKind && id == wholeID && !r.options.NoSource:
		return r.comments(ctx)
	case kind == ChangeKind:
		return r.patch(id)
	case kind == ReviewKind && id == wholeID && !r.options.NoSource:
		return r.review.get(func() (*lead, error) { return r.lead(ctx) })
	case kind == DiagramKind:
		return r.diagram(id)
	case kind == ConcordanceKind:
		return r.concordance(ctx, id)
	}
	return nil, notFound(kind, id)
}

func notFound(kind Kind, id string) error {
	return fmt.Errorf("%s %q: %w in this report", kind, id, store.ErrNotFound)
}
