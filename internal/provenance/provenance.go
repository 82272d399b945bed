// Package provenance answers what was sent to a model, from the database alone:
// a request's prompt, the requests behind a result, and those that held a line.
//
// A request is recorded before it is sent, so one that is unknown here never
// left through this database, and one that failed may not have arrived. Prompts
// are rebuilt from their stored parts, never from today's templates.
package provenance

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/wire"
	"irisd/irindex"
	"irisd/store"
)

// A Prompt is a request with all that was sent in it.
type Prompt struct {
	record.Request
	// IR has the system prompt in chunk 0, and the user message in chunk 1.
	IR     *irindex.IR     `json:"ir"`
	Schema json.RawMessage `json:"schema"`

	// IR is rendered from these.
	system          *irindex.Prompt
	headings, views []*irindex.Prompt
}

// Load returns the prompt with an id, or with the only id that begins so. If
// there is none, the error wraps store.ErrNotFound.
func Load(db *store.DB, id string) (*Prompt, error) {
	request, err := requestWith(db, id)
	if err != nil {
		return nil, err
	}
	p, err := loadPrompt(db, request)
	if err == nil {
		p.render()
	}
	return p, err
}

// loadPrompt returns a prompt with its parts, but no IR.
func loadPrompt(db *store.DB, request *record.Request) (*Prompt, error) {
	p := &Prompt{Request: *request}
	keys := []record.Key{p.SchemaKey, p.SystemKey}
	var headings [][]byte
	for _, f := range p.Files {
		keys, headings = append(keys, f.View), append(headings, f.Heading)
	}
	blobs, err := db.Blobs(keys)
	if err != nil {
		return nil, damaged(p.ID, err)
	}
	parts, err := decode(slices.Concat(blobs[1:], headings))
	if err != nil {
		return nil, damaged(p.ID, err)
	}
	p.Schema = blobs[0]
	p.system = parts[0]
	p.views, p.headings = parts[1:len(p.Files)+1], parts[len(p.Files)+1:]
	return p, nil
}

func (p *Prompt) render() { p.IR = irindex.Render(p.ID, p.system, wire.Message(p.headings, p.views)) }

func loadParts(db *store.DB, keys []record.Key) ([]*irindex.Prompt, error) {
	blobs, err := db.Blobs(keys)
	if err != nil {
		return nil, err
	}
	return decode(blobs)
}

func requestWith(db *store.DB, id string) (*record.Request, error) {
	found, err := db.Requests(id)
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0 || id == "":
		return nil, fmt.Errorf("prompt %q: %w; irisd prompt list shows the ids", id, store.ErrNotFound)
	case len(found) > 1:
		return nil, fmt.Errorf("the ids of %d prompts begin with %s; give more of the id", len(found), id)
	}
	return &found[0], nil
}

// damaged does not wrap ErrNotFound, which would say that nothing was sent.
func damaged(id string, cause error) error {
	return fmt.Errorf("prompt %s was sent, but cannot be read back (%s); unless its repository was purged, run irisd db repair, or restore a backup", id, cause.Error())
}

func decode(blobs [][]byte) ([]*irindex.Prompt, error) {
	prompts := make([]*irindex.Prompt, len(blobs))
	for i, blob := range blobs {
		prompts[i] = new(irindex.Prompt)
		if err := prompts[i].UnmarshalBinary(blob); err != nil {
			return nil, err
		}
	}
	return prompts, nil
}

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
