package dispatch

// Packing, retries and caps are tested through whole scans, in package pipeline.

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dispatch/requestlog"
	"irisd/internal/record"
	"irisd/irindex"
	"irisd/llm"
	"irisd/stages/question"
	"irisd/store"
)

type fixture struct {
	*testing.T
	server *fakellm.Server
	path   string
	db     *store.DB
	model  *Model
}

func newFixture(t *testing.T, batch bool) *fixture {
	f := &fixture{T: t, server: fakellm.New(t, fakellm.Analyst), path: filepath.Join(t.TempDir(), "irisd.db")}
	var err error
	f.db, err = store.Open(f.path)
	if err != nil {
		t.Fatal(err)
	}
	config := llm.Config{Model: "openai:fake", BaseURL: f.server.URL, APIKey: fakellm.Key}
	f.model, err = NewModel(config, nil, Limits{RequestTokens: 2000, RequestFiles: 4, InFlight: 1, Workers: 1, Batch: batch})
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func (f *fixture) connect(note func(string)) *Dispatcher {
	return f.model.Connect(f.db, &record.Scan{ID: "scan", Root: "/shop"}, Observers{Note: note})
}

func aboutCart() *question.Question {
	return (&question.Question{Stage: question.Summary, Path: "cart/", Form: "folder", View: irindex.New().Text("- Prices orders.\n")}).Seal("openai:fake", func(_, value string, _ *irindex.Origin) string { return value })
}

// ask does as a scan does with one question.
func (f *fixture) ask(ctx context.Context, note func(string)) (outcome question.Outcome, stopped error) {
	d := f.connect(note)
	if err := d.Resume(ctx); err != nil {
		return outcome, err
	}
	stopped = d.Run(ctx, 1, func(_ int, task *Task) { outcome = task.Ask(ctx, []*question.Question{aboutCart()})[0] })
	return outcome, stopped
}

func TestNothingIsSentThatCannotBeRecorded(t *testing.T) {
	for _, batch := range []bool{false, true} {
		f := newFixture(t, batch)
		if err := os.Remove(f.path); err != nil {
			t.Fatal(err)
		}
		ended := make(chan *request)
		r := &request{id: "0b0e1f3c-52a1-4c57-9d0e-6f1f6f0c2a11", pack: []*openQuestion{{Question: aboutCart()}}, batched: batch}
		f.connect(nil).sender.send(t.Context(), []*request{r}, ended)
		<-ended
		jobs, _ := f.server.Submitted()
		if r.fatal == nil || !strings.Contains(r.fatal.Error(), "could not be recorded") || jobs+len(f.server.Calls()) > 0 {
			t.Fatalf("got %v after %d jobs and %d calls", r.fatal, jobs, len(f.server.Calls()))
		}
	}
}

func TestAYoungJobThatIsDeniedStopsScansUntilItIsAbandoned(t *testing.T) {
	defer func(old time.Duration) { denialGrace = old }(denialGrace)
	denialGrace = 0
	f := newFixture(t, true)
	f.server.Hold()
	ctx, cancel := context.WithCancel(t.Context())
	if _, err := f.ask(ctx, func(string) { cancel() }); !errors.Is(err, context.Canceled) {
		t.Fatal(err)
	}
	f.server.Forget()
	f.server.Release()

	_, err := f.ask(t.Context(), func(string) {})
	if jobs, _ := f.server.Submitted(); !errors.Is(err, llm.ErrNoJob) || jobs != 1 {
		t.Fatalf("after %d jobs: %v", jobs, err)
	}
	id := regexp.MustCompile(`irisd prompt abandon ([\w-]+)`).FindStringSubmatch(err.Error())[1]
	if _, err := requestlog.Abandon(f.db, id); err != nil {
		t.Fatal(err)
	}
	if outcome, err := f.ask(t.Context(), func(string) {}); err != nil || outcome.Answer == nil {
		t.Fatalf("got %+v, %v", outcome, err)
	}
	if _, err := requestlog.Abandon(f.db, id); err == nil {
		t.Error("a batch was abandoned twice")
	}
}
