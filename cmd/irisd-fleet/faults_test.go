package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.temporal.io/api/history/v1"
	"google.golang.org/protobuf/proto"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/fleettest"
	"irisd/internal/dev/gittest"
	"irisd/internal/serve/fleet"
	"irisd/llm"
	"irisd/pipeline"
	"irisd/store"
)

// A fault befalls the worker that has just sent a request.
type fault string

const (
	kill      fault = "kill"
	freeze    fault = "freeze"
	terminate fault = "terminate"
	restart   fault = "restart" // befalls Temporal instead
)

// nightWith runs a night in which faults come at seeded requests among the first so many.
func (tr *trial) nightWith(faults []fault, requests int) *fleet.NightStatus {
	random := rand.New(rand.NewPCG(21, 0))
	at := map[int]fault{}
	for i, n := range random.Perm(requests)[:len(faults)] {
		at[n+1] = faults[i]
	}
	// What takes time is left to the test's own goroutine.
	later := make(chan func(), len(faults))
	replace := func(w *worker) {
		<-w.ended
		if !w.isReplaced {
			w.isReplaced = true
			tr.startWorker(w.slot)
		}
	}
	tr.mu.Lock()
	tr.onAsk = func(count int, w *worker) {
		switch at[count] {
		case kill:
			_ = w.process.Kill()
			later <- func() { replace(w) }
		case terminate:
			later <- func() {
				tr.stop(w)
				replace(w)
			}
		case freeze:
			_ = w.process.Signal(syscall.SIGSTOP)
			time.AfterFunc(workerTimeout*3/2, func() { _ = w.process.Signal(syscall.SIGCONT) })
		case restart:
			later <- tr.temporal.Restart
		}
	}
	tr.mu.Unlock()
	wantText(tr, tr.run(exitDone, "apply", "--now"), "Started irisd-night-", "-02-2")
	night := tr.awaitNight(func() {
		for len(later) > 0 {
			(<-later)()
		}
	})
	tr.mu.Lock()
	defer tr.mu.Unlock()
	tr.onAsk = nil
	return night
}

// askedAgain counts the requests that were repeated, and fails for one whose answer had been saved.
func askedAgain(t testing.TB, asks []ask, lines []logLine) (repeats int) {
	starts := slices.DeleteFunc(slices.Clone(lines), func(l logLine) bool { return l.Msg != "run started" })
	for _, save := range lines {
		if save.Msg != "database saved" {
			continue
		}
		// The save counts only if no later attempt had begun, and then for all of those.
		var began, next time.Time
		for _, start := range starts {
			switch {
			case start.Repository != save.Repository:
			case start.Attempt == save.Attempt:
				began = start.Time
			case start.Attempt > save.Attempt && (next.IsZero() || start.Time.Before(next)):
				next = start.Time
			}
		}
		if next.Before(save.Time) {
			continue
		}
		var saved []string
		for _, a := range asks {
			if a.repository == save.Repository && a.worker == save.worker && a.at.After(began) && a.at.Before(save.AsOf) {
				saved = append(saved, a.question)
			}
		}
		// The last may have been in flight, and so may its earlier tries.
		if len(saved) > 0 {
			last := saved[len(saved)-1]
			saved = slices.DeleteFunc(saved, func(question string) bool { return question == last })
		}
		for _, a := range asks {
			if a.at.After(next) && slices.Contains(saved, a.question) {
				t.Errorf("attempt %d saved the answer to this, and yet it was asked again:\n%s", save.Attempt, a.question)
			}
		}
	}
	distinct := map[string]bool{}
	for _, a := range asks {
		distinct[a.question] = true
	}
	return len(asks) - len(distinct)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// resultsOf returns what the latest scan of a root says of each file and folder.
func resultsOf(t testing.TB, db *store.DB, root string) map[string]any {
	entries, summaries, err := db.Contents(must(db.LatestScan(root)).Snapshot, "")
	if err != nil {
		t.Fatal(err)
	}
	results := map[string]any{}
	for i, analysis := range must(db.Analyses(entries)) {
		analysis.Result.Trail.Requests = nil // Their ids are random.
		results[entries[i].Path] = []any{entries[i], analysis}
	}
	for path, summary := range summaries {
		results[path+"/"] = summary
	}
	return results
}

// wantPlainResults pulls, and compares with plain scans. It returns how many requests those made.
func (tr *trial) wantPlainResults() int {
	path := filepath.Join(tr.home, "pulled.db")
	wantText(tr, tr.run(exitDone, "pull", "--db", path), fmt.Sprintf("%d merged", len(tr.names)))
	pulled := must(store.OpenExisting(path))
	model := fakellm.New(tr.TB, fakellm.Analyst)
	scanner := must(pipeline.New(pipeline.Options{
		Model: llm.Config{Model: "openai:fake", BaseURL: model.URL, APIKey: fakellm.Key}, RequestFiles: 1, CacheDir: tr.TempDir(),
	}))
	for _, name := range tr.names {
		plain := must(store.Open(filepath.Join(tr.TempDir(), "plain.db")))
		root := must(scanner.Scan(tr.Context(), plain, tr.url(name))).Root
		got, want := resultsOf(tr, pulled, root), resultsOf(tr, plain, root)
		if len(want) <= filesInRepository || !reflect.DeepEqual(got, want) {
			tr.Errorf("%s has %+v, but a plain scan has %+v", name, got, want)
		}
	}
	if faults := must(store.Check(path)).Faults; len(faults) > 0 {
		tr.Errorf("the pulled database has %v", faults)
	}
	return len(model.Calls())
}

// wantCleanHistories searches the night's history and its children's. Payloads are plain JSON in them.
func (tr *trial) wantCleanHistories(night *fleet.NightStatus) {
	histories := tr.temporal.Runs(night.ID)
	children := map[string][]*history.History{}
	for _, run := range histories {
		for _, event := range run.Events {
			if id := event.GetStartChildWorkflowExecutionInitiatedEventAttributes().GetWorkflowId(); id != "" {
				children[id] = tr.temporal.Runs(id)
			}
		}
	}
	var text strings.Builder
	for _, run := range slices.Concat(histories, slices.Concat(slices.Collect(maps.Values(children))...)) {
		text.Write(must(proto.Marshal(run)))
	}
	if len(children) != night.Repositories || !strings.Contains(text.String(), `"Outcome":"done"`) {
		tr.Errorf("the search cannot see all that is in the histories of %d children", len(children))
	}
	wantNoKey(tr, text.String())
	for _, private := range []string{sourceMark, "shop0", "reader:", strings.TrimPrefix(tr.gitURL, "http://"), tr.home} {
		if strings.Contains(text.String(), private) {
			tr.Errorf("Temporal's history holds %q", private)
		}
	}
}

type figures struct {
	took                      time.Duration
	plain, repeated, attempts int
}

// troubledNight is the whole promise: a first night on three workers and S3, full of faults.
func troubledNight(tr *trial, faults []fault) figures {
	// One repository is not there, and another's error quotes its content.
	gittest.Commit(tr.TB, filepath.Join(tr.gitRoot, "broken"), map[string]string{".irisd.toml": sourceMark + " = 1", "a.go": "package a\n"})
	tr.configureFleet(fmt.Sprintf("storage = 's3://%s/trial'\nendpoint = %q\nmax_cost = 100", fleettest.Bucket, fleettest.StartS3(tr)), "absent", "broken")
	for slot := range 3 {
		tr.startWorker(slot)
	}
	night := tr.nightWith(faults, filesInRepository*len(tr.names))
	asks, lines, tokens := tr.takeAsks()
	if night.Counts != (fleet.Counts{Done: len(tr.names), Failed: 2}) || night.Charged.Tokens < tokens {
		tr.Errorf("after %d tokens, the night is %+v", tokens, night)
	}
	status := tr.run(exitPartial, "status")
	wantText(tr, status, fmt.Sprintf("%d done, 2 failed", len(tr.names)), "absent: cannot fetch", "broken: ", sourceMark, "The next night is on")
	wantNoKey(tr, status)
	tr.wantCleanHistories(night)
	result := figures{took: night.Ended.Sub(night.Started), plain: tr.wantPlainResults(), repeated: askedAgain(tr, asks, lines)}
	if len(asks)-result.repeated != result.plain {
		tr.Errorf("the fleet asked %d questions, and plain scans %d", len(asks)-result.repeated, result.plain)
	}
	for _, line := range lines {
		if line.Msg == "run started" && line.Attempt > 1 {
			result.attempts++
		}
	}
	return result
}

func TestRealFleetOutlastsFaults(t *testing.T) {
	tr := newTrial(t, 6)
	t.Logf("%+v", troubledNight(tr, []fault{kill, freeze, terminate, restart}))

	tr.commit(tr.names[0], "second")
	night := tr.nightWith(nil, 0)
	asks, _, _ := tr.takeAsks()
	isOthers := func(a ask) bool { return a.repository != tr.names[0] }
	if night.Counts != (fleet.Counts{Done: 1, Unchanged: 5, Failed: 2}) || slices.ContainsFunc(asks, isOthers) {
		t.Errorf("the second night is %+v", night)
	}
	wantText(t, tr.run(exitDone, "pull", "--db", filepath.Join(tr.home, "pulled.db")), "1 merged, 5 already here, 2 with no scan")
	for _, w := range tr.workers {
		tr.stop(w)
	}
	for slot := range 3 {
		if left, _ := os.ReadDir(filepath.Join(tr.cacheOf(slot), "irisd/fleet")); slices.ContainsFunc(left, os.DirEntry.IsDir) {
			t.Errorf("worker %d left %v", slot, left)
		}
	}
}

func TestRealWorkerThatStartsDuringARestartWaitsForTemporal(t *testing.T) {
	tr := newTrial(t, 1)
	tr.configureFleet("storage = 'storage'")
	tr.temporal.DownDuring(func() {
		stopped := tr.startWorker(0)
		tr.awaitLog(stopped, "waiting for Temporal")
		tr.stop(stopped)
		tr.awaitLog(tr.startWorker(0), "waiting for Temporal")
	})
	if night := tr.nightWith(nil, 0); night.Counts != (fleet.Counts{Done: 1}) {
		t.Errorf("the night is %+v", night)
	}
}

func TestRealFleetKeepsItsBudgetThoughAWorkerIsKilled(t *testing.T) {
	const limit = 12_000
	tr := newTrial(t, 6)
	tr.configureFleet(fmt.Sprintf("storage = 'storage'\nmax_tokens = %d", limit))
	wantText(t, tr.run(exitFailed, "status"), "run irisd-fleet apply")
	wantText(t, tr.run(exitDone, "apply"), "6 repositories", "a cap of 12,000 tokens")
	wantText(t, tr.run(exitDone, "status"), "no night on record")
	tr.startWorker(0)
	tr.startWorker(1)
	night := tr.nightWith([]fault{kill}, 3)
	if _, _, tokens := tr.takeAsks(); tokens == 0 || tokens > night.Charged.Tokens || night.Charged.Tokens > limit || night.Spent == 0 || night.Failed > 0 {
		t.Errorf("after %d tokens, the night is %+v", tokens, night)
	}
}

func BenchmarkTroubledNight(b *testing.B) {
	faults := append(slices.Repeat([]fault{kill, kill, freeze, freeze, terminate}, 4), restart)
	for b.Loop() {
		result := troubledNight(newTrial(b, 200), faults)
		b.ReportMetric(result.took.Seconds(), "s/night")
		b.ReportMetric(float64(result.plain), "requests")
		b.ReportMetric(float64(result.repeated), "repeated")
		b.ReportMetric(float64(result.attempts), "retries")
	}
}
