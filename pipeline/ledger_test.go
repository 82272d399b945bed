package pipeline

import (
	"os"
	"path/filepath"
	"testing"

	"irisd/internal/fakellm"
	"irisd/internal/walk"
	"irisd/internal/wire"
	"irisd/irindex"
	"irisd/store"
)

func TestNothingIsSentThatCannotBeRecorded(t *testing.T) {
	f := newFixture(t, 0)
	server := f.serve(fakellm.Analyst)
	path := filepath.Join(t.TempDir(), "irisd.db")
	db, err := store.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	scanner, err := New(f.options)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Remove(path); err != nil {
		t.Fatal(err)
	}
	d := newDispatcher(newRun(scanner, db, &walk.Tree{Root: f.dir}))
	for _, batched := range []bool{false, true} {
		question := &wire.Question{Stage: wire.Summary, View: irindex.New().Text("- Prices orders.\n")}
		r := &request{id: "0b0e1f3c-52a1-4c57-9d0e-6f1f6f0c2a11", pack: []*query{{Question: question}}, batched: batched}
		if batched {
			go d.sendBatch(t.Context(), []*request{r})
		} else {
			go d.send(t.Context(), r)
		}
		<-d.replies
		if jobs, _ := server.Submitted(); r.fatal == nil || jobs+len(server.Calls()) > 0 {
			t.Fatalf("got %v after %d jobs and %d calls", r.fatal, jobs, len(server.Calls()))
		}
		wantText(t, r.fatal.Error(), "could not be recorded")
	}
}
