package requestlog

import (
	"strings"

	"irisd/internal/record"
	"irisd/irindex"
	"irisd/llm"
	"irisd/stages/question"
	"irisd/store"
)

// AddRequest fills in what a request asks, and adds it to a batch with its parts
// and the sources that it quotes. The client has described it. Commit the batch
// before the request is sent.
func AddRequest(batch *store.Batch, r *record.Request, questions []*question.Question, described llm.Reply) (err error) {
	stage := questions[0].Stage
	r.Stage = stage.Name()
	if err = frame(batch, r, stage.System(), described); err != nil {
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
	if r.Stage == traceStage {
		subjects = append(subjects, TraceSubject)
	}
	for i := range r.Files {
		f := &r.Files[i]
		if subjects = append(subjects, record.PathSubject(r.FullPath(f))); f.Hash != (record.Hash{}) {
			subjects = append(subjects, record.HashSubject(f.Hash))
		}
	}
	return subjects
}

// AddOutcome fills in a request's outcome, and adds it to a batch. The system
// prompt is the one that the client was given.
func AddOutcome(batch *store.Batch, r *record.Request, system *irindex.Prompt, reply llm.Reply, failure error) error {
	r.Answer, r.Attempts = reply.Raw, reply.Attempts
	r.Usage = record.Usage{Input: reply.Usage.Input, CachedInput: reply.Usage.CachedInput, Output: reply.Usage.Output}
	if failure != nil {
		SetFailure(r, failure)
	}
	if reply.Form != "" && reply.Form != r.Form { // the server rejected the announced one
		if err := frame(batch, r, system, reply); err != nil {
			return err
		}
	}
	batch.PutRequest(r)
	return nil
}

// frame records what a client makes of a schema and a system prompt.
func frame(batch *store.Batch, r *record.Request, system *irindex.Prompt, described llm.Reply) (err error) {
	if described.Schema == nil {
		described.Schema = []byte("null")
	}
	r.Form, r.SchemaKey = described.Form, batch.PutBlob(described.Schema)
	r.SystemKey, err = putPrompt(batch, System(system, described))
	return err
}

// System returns a system prompt with any schema that a client adds to it.
func System(given *irindex.Prompt, described llm.Reply) *irindex.Prompt {
	if added, ok := strings.CutPrefix(described.System, given.String()); ok && added != "" {
		return irindex.New().Nest("instructions", given).Value(SchemaKey, added)
	}
	return given
}

// SchemaKey names the text that a client added to a system prompt.
const SchemaKey = "schema"

func putPrompt(batch *store.Batch, p *irindex.Prompt) (record.Key, error) {
	content, err := p.MarshalBinary()
	if err != nil {
		return record.Key{}, err
	}
	return batch.PutBlob(content), nil
}
