package replay_test

import (
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"irisd/internal/dev/fakellm"
	"irisd/internal/query/replay"
	"irisd/llm"
	"irisd/llm/trace"
	"irisd/store"
)

const password = "a password of four words"

var call = trace.Call{
	Schema:     []byte(`{"type":"object","properties":{"n":{"type":"integer"},"note":{"type":"string"}},"required":["n"]}`),
	SchemaName: "a count", System: "Count. " + password,
	Messages: []llm.Message{{Role: "user", Text: "connect(" + password + ", 'hunter2')"}},
	Output:   `{"n":"three"}`,
}

func run(t *testing.T, server *fakellm.Server, call trace.Call, variants ...replay.Variant) ([]replay.Answer, error) {
	client, err := llm.New(llm.Config{Model: "openai:fake", BaseURL: server.URL, APIKey: fakellm.Key})
	if err != nil {
		t.Fatal(err)
	}
	db, err := store.Open(filepath.Join(t.TempDir(), "irisd.db"))
	if err != nil {
		t.Fatal(err)
	}
	r := replay.Replay{Call: call, Variants: variants, Root: "trace.json", Client: client, Secrets: []string{password}}
	return r.Run(t.Context(), db)
}

func TestRunSendsVariantsAtOnceAndValidatesEach(t *testing.T) {
	var arrived sync.WaitGroup
	arrived.Add(3)
	server := fakellm.New(t, func(c fakellm.Call) fakellm.Response {
		arrived.Done()
		arrived.Wait()
		if c.Schema == nil {
			return fakellm.Response{Text: `{"note":"no count"}`}
		}
		return fakellm.Response{Text: `{"n":3,"note":null}`, Input: 12, Output: 5}
	})
	edited := replay.Variant{Name: "edited", Schema: []byte(`{"type":"object","properties":{"n":{"type":"string","description":"` + password + `"}}}`)}
	answers, err := run(t, server, call, replay.Original(call), edited, replay.NoSchema())
	if err != nil {
		t.Fatal(err)
	}
	if a := answers[0]; a.Text != `{"n":3}` || !*a.Valid || a.Usage != (replay.Usage{Input: 12, Output: 5}) {
		t.Errorf("with the original schema: %+v", a)
	}
	if a := answers[1]; *a.Valid || a.Problems[0].Pointer != "/n" {
		t.Errorf("with the edited schema: %+v", a)
	}
	if a := answers[2]; *a.Valid || a.Problems[0].Keyword != "required" {
		t.Errorf("with no schema: %+v", a)
	}
	for _, sent := range server.Calls() {
		if strings.Contains(string(sent.Body), password) || strings.Contains(string(sent.Body), "hunter2") {
			t.Errorf("a secret was sent: %s", sent.Body)
		}
	}
}

func TestRunNeedsMessages(t *testing.T) {
	server := fakellm.New(t, fakellm.Analyst)
	if _, err := run(t, server, trace.Call{}, replay.NoSchema()); err == nil {
		t.Error("a call with no messages was replayed")
	}
}

func TestRecordedIsValidatedOnlyAgainstASchema(t *testing.T) {
	if a := replay.Recorded(call); *a.Valid || a.Problems[0].Pointer != "/n" {
		t.Errorf("with a schema: %+v", a)
	}
	if a := replay.Recorded(trace.Call{Output: "three"}); a.Valid != nil || a.Problems == nil {
		t.Errorf("with none: %+v", a)
	}
}
