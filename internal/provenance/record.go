package provenance

import (
	"encoding/json"
	"net/url"
	"strings"

	"irisd/internal/record"
	"irisd/internal/wire"
	"irisd/irindex"
	"irisd/llm"
	"irisd/store"
)

// Server returns a base URL without its credentials and query.
func Server(baseURL string) string {
	u, err := url.Parse(baseURL)
	if err != nil || u.Host == "" {
		return ""
	}
	return u.Scheme + "://" + u.Host + strings.TrimRight(u.EscapedPath(), "/")
}

// Announce fills in what a request asks, and adds it to a batch with its parts
// and the sources that it quotes. Commit that before the request is sent.
func Announce(batch *store.Batch, r *record.Request, questions []*wire.Question, schema json.RawMessage) (err error) {
	stage := questions[0].Stage
	r.Stage, r.SchemaKey = stage.Name(), batch.PutBlob(schema)
	if r.SystemKey, err = putPrompt(batch, stage.System()); err != nil {
		return err
	}
	var intents []record.Key
	quoted := map[record.Hash]bool{{}: true}
	for i, q := range questions {
		f := record.RequestFile{Path: q.Path, Hash: q.Hash}
		if f.Heading, err = q.Heading(i + 1).MarshalBinary(); err != nil {
			return err
		}
		if f.View, err = putPrompt(batch, q.View); err != nil {
			return err
		}
		if r.Files = append(r.Files, f); !quoted[q.Hash] {
			quoted[q.Hash] = true
			batch.PutSource(q.Hash, q.Source)
		}
		for _, intent := range q.Intents {
			intents = append(intents, record.IntentSubject(intent))
		}
	}
	batch.PutRequest(r, append(subjectsOf(r), intents...)...)
	return nil
}

func subjectsOf(r *record.Request) []record.Key {
	var subjects []record.Key
	for i := range r.Files {
		f := &r.Files[i]
		if subjects = append(subjects, record.PathSubject(r.FullPath(f))); f.Hash != (record.Hash{}) {
			subjects = append(subjects, record.HashSubject(f.Hash))
		}
	}
	return subjects
}

// Conclude fills in a request's outcome, and adds it to a batch. The reply says
// what the client made of the schema, and of the system prompt that it was given.
func Conclude(batch *store.Batch, r *record.Request, system *irindex.Prompt, reply llm.Reply, failure error) (err error) {
	r.Answer, r.Attempts, r.Form = reply.Raw, reply.Attempts, reply.Form
	r.Usage = record.Usage{Input: reply.Usage.Input, CachedInput: reply.Usage.CachedInput, Output: reply.Usage.Output}
	if failure != nil {
		r.Error = failure.Error()
	}
	if reply.Schema != nil {
		r.SchemaKey = batch.PutBlob(reply.Schema)
	}
	if added, ok := strings.CutPrefix(reply.System, system.String()); ok && added != "" {
		if r.SystemKey, err = putPrompt(batch, irindex.New().Nest("instructions", system).Value(schemaKey, added)); err != nil {
			return err
		}
	}
	batch.PutRequest(r)
	return nil
}

// schemaKey names the text that a client added to a system prompt.
const schemaKey = "schema"

func putPrompt(batch *store.Batch, p *irindex.Prompt) (record.Key, error) {
	content, err := p.MarshalBinary()
	if err != nil {
		return record.Key{}, err
	}
	return batch.PutBlob(content), nil
}
