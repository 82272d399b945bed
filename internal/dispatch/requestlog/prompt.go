// Package requestlog keeps the record of every request to a model, and reads a
// request back whole.
//
// A request is recorded before it is sent, so one that is unknown here never
// left through this database, and one that failed may not have arrived. Prompts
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
	IR     *irindex.IR     `json:"ir"`
	Schema json.RawMessage `json:"schema"`

	// IR is rendered from these.
	System          *irindex.Prompt   `json:"-"`
	Headings, Views []*irindex.Prompt `json:"-"`
}

// Load returns the prompt with an id, or with the only id that begins so. If
// there is none, the error wraps store.ErrNotFound.
func Load(db *store.DB, id string) (*Prompt, error) {
	request, err := Request(db, id)
	if err != nil {
		return nil, err
	}
	p, err := LoadParts(db, request)
	if err == nil {
		p.Render()
	}
	return p, err
}

// LoadParts returns a prompt with its parts, but no IR.
func LoadParts(db *store.DB, request *record.Request) (*Prompt, error) {
	p := &Prompt{Request: *request}
	keys := []record.Key{p.SchemaKey, p.SystemKey}
	var headings [][]byte
	for _, f := range p.Files {
		keys, headings = append(keys, f.View), append(headings, f.Heading)
	}
	blobs, err := db.Blobs(keys)
	if err != nil {
		return nil, Damaged(p.ID, err)
	}
	parts, err := decode(slices.Concat(blobs[1:], headings))
	if err != nil {
		return nil, Damaged(p.ID, err)
	}
	p.Schema = blobs[0]
	p.System = parts[0]
	p.Views, p.Headings = parts[1:len(p.Files)+1], parts[len(p.Files)+1:]
	return p, nil
}

// Render makes the IR from the parts.
func (p *Prompt) Render() {
	p.IR = irindex.Render(p.ID, p.System, question.Message(p.Headings, p.Views))
}

// LoadViews returns the stored parts of prompts that have these keys.
func LoadViews(db *store.DB, keys []record.Key) ([]*irindex.Prompt, error) {
	blobs, err := db.Blobs(keys)
	if err != nil {
		return nil, err
	}
	return decode(blobs)
}

// Request returns the only request whose id begins so.
func Request(db *store.DB, id string) (*record.Request, error) {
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

// Damaged is the error for a request that cannot be read back. It does not wrap ErrNotFound, which would say that nothing was sent.
func Damaged(id string, cause error) error {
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

// JobOwner keeps a scan from waiting for jobs that cannot answer its questions.
func JobOwner(root, model, server string) record.Key { return record.KeyOf(root, model, server) }
