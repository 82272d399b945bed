package pipeline

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dispatch"
	"irisd/internal/dispatch/requestlog"
	"irisd/internal/record"
	"irisd/llm/trace"
	"irisd/store"
)

// leaveJob interrupts a scan whose first job is running, and returns that job.
func (f *fixture) leaveJob(server *fakellm.Server) *record.Job {
	f.Helper()
	server.Hold()
	ctx, cancel := context.WithCancel(f.Context())
	f.options.Batch, f.options.Note = true, func(string) { cancel() }
	report, err := f.try(ctx)
	if f.options.Note = nil; !errors.Is(err, context.Canceled) {
		f.Fatal(err)
	}
	jobs, err := f.db.Jobs(requestlog.JobOwner(report.Root, report.Analyst, server.URL))
	if err != nil || len(jobs) != 1 {
		f.Fatalf("got %v, %v", jobs, err)
	}
	return jobs[0]
}

func TestAnOldJobIsForgottenAndCountsAgainstTheCap(t *testing.T) {
	f := newFixture(t, 1)
	server := f.serve(fakellm.Analyst)
	f.options.MaxTokens = new(2500) // enough for one request at its worst, and not for two
	job := f.leaveJob(server)
	job.Submitted = job.Submitted.Add(-30*24*time.Hour - time.Hour)
	var batch store.Batch
	batch.PutJob(job)
	if err := f.db.Commit(&batch); err != nil {
		t.Fatal(err)
	}
	server.Forget()
	server.Release()
	if _, err := f.try(t.Context()); !errors.Is(err, dispatch.ErrBudget) || len(server.Calls()) > 0 {
		t.Fatalf("got %v after %d calls", err, len(server.Calls()))
	}
	f.scan(record.FileCounts{Analyzed: 1})
}

func TestARunningJobIsNotPaidForTwice(t *testing.T) {
	f := newFixture(t, 4)
	server := f.serve(fakellm.Analyst)
	f.leaveJob(server)
	f.options.Batch, f.options.Model.BaseURL = false, strings.TrimSuffix(server.URL, "/v1")
	f.write("new.py", functions("parcel", 1))
	report, err := f.try(t.Context())
	if err == nil || report.Files.Pending != 4 || asked(server.Calls()) != "new.py" {
		t.Fatalf("got %+v after %d calls: %v", report.Files, len(server.Calls()), err)
	}
	wantText(t, report.Stopped, "still running", "irisd prompt abandon")
	server.Release()
	if f.scan(record.FileCounts{Analyzed: 4, Cached: 1}); len(aboutFiles(server.Calls())) != 2 {
		t.Error("the job's questions were asked again")
	}
}

func TestABatchIsRecordedAndTracedAsItWasSent(t *testing.T) {
	f := newFixture(t, 2)
	server := f.serve(fakellm.Analyst)
	f.options.Model.Form, f.options.Trace = "json", filepath.Join(t.TempDir(), "spans.jsonl")
	id := f.leaveJob(server).Items[0].ID
	server.Release()
	wantRecord := func() {
		t.Helper()
		p, err := requestlog.Load(f.db, id)
		if sent := server.Calls()[0]; err != nil || p.Form != "json" || p.IR.Texts()[0] != sent.System || p.IR.Texts()[1] != sent.User {
			t.Errorf("the record is %+v, %v", p, err)
		}
	}
	wantRecord()
	f.options.Model.Form = ""
	f.scan(record.FileCounts{Analyzed: 2})
	wantRecord()

	spans, _ := os.ReadFile(f.options.Trace)
	calls, err := trace.Read(spans)
	if err != nil || len(calls) != len(server.Calls()) {
		t.Fatalf("got %d spans, %v", len(calls), err)
	}
	for i, sent := range server.Calls() {
		if c := calls[i]; c.System != sent.System || len(c.Messages) != 1 || c.Messages[0].Text != sent.User {
			t.Errorf("span %d is %+v", i, c)
		}
	}
}

func TestAnInterruptedRefreshIsFinishedByTheNextScan(t *testing.T) {
	f := newFixture(t, 2)
	server := f.serve(fakellm.Analyst)
	before := f.result(f.finish().Entries[0]).Trail.Requests
	f.options.Refresh = []string{"f00.py"}
	f.leaveJob(server)
	server.Release()
	f.options.Refresh = nil
	after := f.result(f.scan(record.FileCounts{Analyzed: 1, Cached: 1}).Entries[0]).Trail.Requests
	if after[0].Request == before[0].Request {
		t.Error("the result is still that of the old answer")
	}
}
