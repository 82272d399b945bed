// Package prompts answers what was sent to a model, from the database alone.
//
//	list, find, target  choose requests, and open one or an IR file
//	tokens, diff        count and compare prompts, element by element
//	sent, lineage       find the requests that held a line of a file
//	scope, excerpt      cut a request down to what a report or a server may show
//	reader              lists and shows such excerpts for a server
package prompts

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/store"
)

// A Filter selects requests. A field that is zero selects all.
type Filter struct {
	// Place is a file or a folder, in every root that holds it.
	Place *query.Place
	// Path is a file or a folder, relative to any root.
	Path string
	// Scan is a scan's id, or the start of one.
	Scan  string
	Model string
	Limit int
}

// List returns the requests that pass a filter, newest first. It reads them all.
func List(db *store.DB, filter Filter) ([]record.Request, error) {
	requests, err := db.Requests("")
	if err != nil {
		return nil, err
	}
	requests = slices.DeleteFunc(requests, func(r record.Request) bool { return !filter.passes(&r) })
	slices.SortFunc(requests, newestFirst)
	if filter.Limit > 0 {
		requests = requests[:min(len(requests), filter.Limit)]
	}
	return requests, nil
}

func (f *Filter) passes(r *record.Request) bool {
	isAboutPlace := func(p *query.Place) bool { return p.Scan.Root == r.Root && isAbout(r, p.Path) }
	if f.Place != nil && !slices.ContainsFunc(f.Place.InEveryRoot(), isAboutPlace) {
		return false
	}
	return (f.Model == "" || f.Model == r.Model) && strings.HasPrefix(r.Scan, f.Scan) && isAbout(r, f.Path)
}

func isAbout(r *record.Request, path string) bool {
	return path == "" || slices.ContainsFunc(r.Files, func(f record.RequestFile) bool { return record.Within(f.Path, path) })
}

func newestFirst(a, b record.Request) int {
	return cmp.Or(b.Sent.Compare(a.Sent), cmp.Compare(a.ID, b.ID))
}

// Behind returns the ids of the requests whose answers made an entry's result,
// in order: the last is the final Stage 2. A local result has none.
func Behind(db *store.DB, entry record.Entry) ([]string, error) {
	if !entry.HasResult() {
		return nil, nil
	}
	results, err := db.Results([]record.FileKey{entry.ResultKey()})
	if err != nil {
		return nil, err
	}
	if results[0] == nil {
		return nil, errors.New("the stored result of " + entry.Path + " is damaged; run irisd db repair and scan again")
	}
	var ids []string
	for _, asked := range results[0].Trail.Requests {
		ids = slices.DeleteFunc(ids, func(id string) bool { return id == asked.Request })
		ids = append(ids, asked.Request)
	}
	return ids, nil
}
