// Package prompts answers what was sent to a model, from the database alone: the
// requests behind a result, those that held a line, and what a report may show of one.
package prompts

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/store"
)

// A Filter selects requests. A field that is zero selects all.
type Filter struct {
	// Root is a scan's root, and Path a file or a folder relative to that.
	Root, Path string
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
	folder := strings.TrimSuffix(f.Path, "/") + "/"
	inside := func(file record.RequestFile) bool { return strings.HasPrefix(file.Path+"/", folder) }
	return (f.Root == "" || f.Root == r.Root) && (f.Model == "" || f.Model == r.Model) &&
		strings.HasPrefix(r.Scan, f.Scan) && (f.Path == "" || slices.ContainsFunc(r.Files, inside))
}

func newestFirst(a, b record.Request) int {
	return cmp.Or(b.Sent.Compare(a.Sent), cmp.Compare(a.ID, b.ID))
}

// Behind returns the ids of the requests whose answers made an entry's result,
// in order: the last is the final Stage 2. The local analyst's has none.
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
		ids = append(slices.DeleteFunc(ids, func(id string) bool { return id == asked.Request }), asked.Request)
	}
	return ids, nil
}

// History returns all requests about a file, newest first. That includes those
// about its copies and earlier versions, under any name and root.
func History(db *store.DB, root string, entry record.Entry) ([]record.Request, error) {
	l, err := lineageOf(db, root, entry)
	if err != nil {
		return nil, err
	}
	var requests []record.Request
	for _, q := range l.questions {
		requests = append(requests, *q.request)
	}
	slices.SortFunc(requests, newestFirst)
	return slices.CompactFunc(requests, func(a, b record.Request) bool { return a.ID == b.ID }), nil
}
