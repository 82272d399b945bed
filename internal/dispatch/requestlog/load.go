// Package requestlog keeps the record of every request to a model, and reads a
// request back whole.
//
// A request is recorded before it is sent. So one that is not recorded was never
// sent with this database, but one that is recorded may not have arrived. Prompts
// are rebuilt from their stored parts, never from today's templates.
package requestlog

import (
	"encoding/json"
	"fmt"
	"slices"

	"irisd/internal/record"
	"irisd/irindex"
	"irisd/stages/question"
	"irisd/store"
)

// A Prompt is a request with all that was sent in it.
type Prompt struct {
	record.Request
	// IR has the system prompt in chunk 0, and the user message in chunk 1.
	IR     *irindex.IR
	Schema json.RawMessage

	// IR is rendered from these.
	System          *irindex.Prompt
	Headings, Views []*irindex.Prompt
}

// Find returns the only request whose id begins with a prefix. If there is none,
// the error wraps store.ErrNotFound.
func Find(db *store.DB, prefix string) (*record.Request, error) {
	found, err := db.Requests(prefix)
	switch {
	case err != nil:
		return nil, err
	case len(found) == 0 || prefix == "":
		return nil, fmt.Errorf("prompt %q: %w; irisd prompt list shows the ids", prefix, store.ErrNotFound)
	case len(found) > 1:
		return nil, fmt.Errorf("the ids of %d prompts begin with %s; give more of the id", len(found), prefix)
	}
	return &found[0], nil
}

// Load returns the prompt of the request that [Find] finds.
func Load(db *store.DB, prefix string) (*Prompt, error) {
	request, err := Find(db, prefix)
	if err != nil {
		return nil, err
	}
	p, err := LoadParts(db, request)
	if err == nil {
		p.Render()
	}
	return p, err
}

// LoadParts returns a prompt with no IR yet, so that its parts can be edited first.
func LoadParts(db *store.DB, r *record.Request) (*Prompt, error) {
	keys := []record.Key{r.SchemaKey, r.SystemKey}
	var headings [][]byte
	for _, f := range r.Files {
		keys = append(keys, f.View)
		headings = append(headings, f.Heading)
	}
	blobs, err := db.Blobs(keys)
	if err != nil {
		return nil, Damaged(r.ID, err)
	}
	var parts []*irindex.Prompt
	for _, blob := range slices.Concat(blobs[1:], headings) {
		part := new(irindex.Prompt)
		if err := part.UnmarshalBinary(blob); err != nil {
			return nil, Damaged(r.ID, err)
		}
		parts = append(parts, part)
	}
	firstHeading := 1 + len(r.Files)
	return &Prompt{Request: *r, Schema: blobs[0], System: parts[0], Views: parts[1:firstHeading], Headings: parts[firstHeading:]}, nil
}

// Render makes the IR from the parts.
func (p *Prompt) Render() {
	p.IR = irindex.Render(p.ID, p.System, question.Message(p.Headings, p.Views))
}

// ViewSpans returns the spans of what a request showed of one file.
func ViewSpans(db *store.DB, f *record.RequestFile) ([]irindex.Span, error) {
	blobs, err := db.Blobs([]record.Key{f.View})
	if err != nil {
		return nil, err
	}
	var view irindex.Prompt
	if err := view.UnmarshalBinary(blobs[0]); err != nil {
		return nil, err
	}
	return irindex.Render("", &view).Spans(), nil
}

// Damaged is the error for a request that cannot be read back. It does not wrap
// its cause, since store.ErrNotFound would say that nothing was sent.
func Damaged(id string, cause error) error {
	const advice = "unless its repository was purged, run irisd db repair, or restore a backup"
	return fmt.Errorf("prompt %s was sent, but cannot be read back (%s); %s", id, cause.Error(), advice)
}
