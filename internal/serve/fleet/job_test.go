package fleet

import (
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/uuid"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/fleettest"
	"irisd/internal/dev/gittest"
	"irisd/internal/source/commitlog"
	"irisd/store"
)

// requestsInScan is one for each of the fixture's files, and one for their folder.
const requestsInScan = 7

// stalling returns a model that calls stall in place of answering its nth request.
func stalling(t *testing.T, n int32, stall func() fakellm.Response) *fakellm.Server {
	var calls atomic.Int32
	return fakellm.New(t, func(c fakellm.Call) fakellm.Response {
		if calls.Add(1) == n {
			return stall()
		}
		return fakellm.Analyst(c)
	})
}

func wantCalls(t *testing.T, model *fakellm.Server, want int) {
	t.Helper()
	if got := len(model.Calls()); got != want {
		t.Errorf("the model had %d requests, want %d", got, want)
	}
}

func (f *fixture) storedScans() int {
	db := must(store.OpenExisting(filepath.Join(f.settings.Storage, f.id(), f.newest(databaseKind))))
	return len(must(db.Scans(f.settings.Repositories[0].Root)))
}

// awaitSaved waits until the stored database has so many records in a bucket.
func (f *fixture) awaitSaved(bucket string, n int) {
	path := filepath.Join(f.TempDir(), "saved.db")
	fleettest.Await(f.T, func() error {
		if err := download(f.Context(), f.shelf(f.id()), databaseKind, path); err != nil {
			return err
		}
		if saved := must(store.Check(path)).Records[bucket]; saved != n {
			return fmt.Errorf("%d %s are saved, want %d", saved, bucket, n)
		}
		return nil
	})
}

func TestOnlyAChangeCostsADownload(t *testing.T) {
	f := newFixture(t, "")
	f.runNight(Done)
	if page := must(os.ReadFile(filepath.Join(f.settings.Storage, f.id(), f.newest("html")))); !strings.Contains(string(page), "<html") {
		t.Error("the report is no page")
	}
	// With no objects, the repository can say where it stands, but cannot be cloned.
	objects := filepath.Join(f.repository, ".git/objects", gittest.Run(t, f.repository, "rev-parse", "HEAD^{tree}")[:2])
	must(0, os.Rename(objects, objects+"-aside"))
	f.configure("max_cost = 5\njobs = 3\nschedule = '@daily'")
	f.runNight(Unchanged)
	if len(f.gets) > 0 {
		t.Errorf("an unchanged repository downloaded %v", f.gets)
	}
	must(0, os.Rename(objects+"-aside", objects))

	for _, change := range []func(){
		func() { gittest.Commit(t, f.repository, shopFiles(7)) },
		func() { f.Build = "two" },
		func() { f.configure("exclude = ['item1.go']") },
		func() { f.configure("exclude = ['item1.go']\nkeep = '2'") },
	} {
		change()
		f.runNight(Done)
		f.runNight(Unchanged)
	}
	if files := must(f.shelf(f.id()).List(t.Context())); len(files) != 4 || f.storedScans() != 2 {
		t.Errorf("the storage holds %v, with %d scans", files, f.storedScans())
	}
}

func TestAStoppedJobSavesItsAnswers(t *testing.T) {
	ctx, stop := context.WithCancel(t.Context())
	model := stalling(t, 4, func() fakellm.Response {
		stop()
		return fakellm.Response{Fault: fakellm.Hang}
	})
	f := newFixture(t, modelSettings(model))
	f.beginNight(Caps{})
	f.try(ctx, 1, interrupted)
	if log := must(readJSON[commitlog.Log](t.Context(), f.shelf(f.id()), commitsKind)); log.Tip == "" {
		t.Error("the commit of the saved scan is not logged")
	}
	f.try(t.Context(), 2, Done)
	wantCalls(t, model, requestsInScan+1)
	if f.budget.grants > 0 || f.budget.night.taken().Tokens == 0 {
		t.Errorf("with no cap, there were %d grants, and %v was charged", f.budget.grants, f.budget.night.taken())
	}
}

func TestAFrozenJobLosesOnlyItsLastAnswersAndReplacesNothing(t *testing.T) {
	frozen, thaw := make(chan struct{}), make(chan struct{})
	model := stalling(t, 4, func() fakellm.Response {
		close(frozen)
		<-thaw
		return fakellm.Response{Fault: fakellm.NoCredit}
	})
	f := newFixture(t, modelSettings(model))
	f.settings.SaveEvery = 10 * time.Millisecond
	f.beginNight(Caps{})
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		f.try(t.Context(), 1, failedStorage)
	}()
	<-frozen
	f.awaitSaved("answers", 3)
	f.try(t.Context(), 2, Done)
	published := f.newest(databaseKind)
	close(thaw)
	<-ended
	wantCalls(t, model, requestsInScan+1)
	if f.newest(databaseKind) != published {
		t.Errorf("%s has replaced %s", f.newest(databaseKind), published)
	}
	f.runNight(Unchanged)
}

func TestAnAttemptThatFindsTonightsWorkDoneSaysSo(t *testing.T) {
	f := newFixture(t, "")
	f.runNight(Done)
	f.try(t.Context(), 2, Done)
	if f.storedScans() != 1 {
		t.Error("it scanned again")
	}
	f.runNight(Unchanged)
}

func TestARecordHoldsOnlyForItsOwnDatabase(t *testing.T) {
	f := newFixture(t, "")
	f.runNight(Done)
	dir, name := filepath.Join(f.settings.Storage, f.id()), f.newest(databaseKind)
	must(0, os.Rename(filepath.Join(dir, name), filepath.Join(dir, strings.Replace(name, "Z-001", "Z-002", 1))))
	f.runNight(Done)
}

func TestCapsHoldOverAttemptsAndTheNextNightGoesOn(t *testing.T) {
	const limit, perRequest = 6000, 900
	for name, caps := range map[string]struct {
		night Caps
		own   string
	}{
		"the night's tokens":  {night: Caps{MaxTokens: new(limit)}},
		"the night's dollars": {night: Caps{MaxCost: new(limit / 1e6)}},
		"the repository's":    {own: "max_tokens = 6000"},
	} {
		t.Run(name, func(t *testing.T) {
			model := fakellm.New(t, func(c fakellm.Call) fakellm.Response {
				response := fakellm.Analyst(c)
				response.Input, response.Output = perRequest-300, 300
				return response
			})
			f := newFixture(t, modelSettings(model)+caps.own)
			f.beginNight(caps.night)
			f.budget.isDeaf = true
			f.try(t.Context(), 1, Spent)
			f.budget.isDeaf = false
			f.try(t.Context(), 2, Spent)
			used, taken := len(model.Calls())*perRequest, f.budget.night.taken().Tokens
			if caps.night.MaxCost != nil {
				taken = int(math.Round(f.budget.night.taken().Dollars * 1e6))
			}
			if used == 0 || used > taken || taken > limit {
				t.Errorf("%d tokens were used and %d charged, under a cap of %d", used, taken, limit)
			}
			f.configure(modelSettings(model))
			f.runNight(Done)
			wantCalls(t, model, requestsInScan)
		})
	}
}

func TestAnAmpleBudgetTakesFewGrantsAndGetsTheRestBack(t *testing.T) {
	model := fakellm.New(t, func(c fakellm.Call) fakellm.Response {
		response := fakellm.Analyst(c)
		response.Input, response.Output = 100, 10
		return response
	})
	f := newFixture(t, modelSettings(model))
	f.beginNight(Caps{MaxCost: new(100.0)})
	f.try(t.Context(), 1, Done)
	if taken := f.budget.night.taken().Tokens; f.budget.grants != 1 || taken != 110*requestsInScan {
		t.Errorf("%d grants left %d tokens charged", f.budget.grants, taken)
	}
}

func TestABatchThatOutlastsItsJobIsChargedAndSentOnce(t *testing.T) {
	model := fakellm.New(t, fakellm.Analyst)
	model.Hold()
	f := newFixture(t, modelSettings(model)+"batch = true")
	f.settings.SaveEvery = 10 * time.Millisecond
	f.beginNight(Caps{MaxCost: new(100.0)})
	ctx, stop := context.WithCancel(t.Context())
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		f.try(ctx, 1, interrupted)
	}()
	f.awaitSaved("jobs", 1)
	stop()
	<-ended
	if f.budget.night.taken().Dollars <= 0 {
		t.Error("the batch will be billed, but its grant was given back")
	}
	model.Release()
	f.try(t.Context(), 2, Done)
	wantCalls(t, model, requestsInScan)
}

func TestAScanThatTakesTooLongKeepsItsAnswers(t *testing.T) {
	f := newFixture(t, modelSettings(fakellm.New(t, func(fakellm.Call) fakellm.Response { return fakellm.Response{Fault: fakellm.Hang} })))
	f.settings.RepositoryTimeout = time.Second
	f.runNight(failedTime)
	if run := must(readRecord(t.Context(), f.shelf(f.id()))); !strings.Contains(run.Reason, "repository_timeout") || run.Settings != "" {
		t.Errorf("the record is %+v", run)
	}
}

func TestAFileThatFailedIsTriedAgain(t *testing.T) {
	var isMended atomic.Bool
	model := fakellm.New(t, func(c fakellm.Call) fakellm.Response {
		if strings.Contains(c.User, "Price3") && !isMended.Load() {
			return fakellm.Response{Fault: fakellm.Refused}
		}
		return fakellm.Analyst(c)
	})
	f := newFixture(t, modelSettings(model))
	f.runNight(Partial)
	isMended.Store(true)
	f.runNight(Done)
}

func TestDamagedFilesCostOnlyAScan(t *testing.T) {
	model := fakellm.New(t, fakellm.Analyst)
	f := newFixture(t, modelSettings(model))
	f.runNight(Done)
	dir := filepath.Join(f.settings.Storage, f.id())
	must(0, os.WriteFile(filepath.Join(dir, f.newest(recordKind)), []byte(`{"scan": 1`), 0o600))
	db := must(os.OpenFile(filepath.Join(dir, f.newest(databaseKind)), os.O_WRONLY, 0))
	must(db.WriteAt(make([]byte, 64), 0))
	db.Close()
	f.runNight(Done)
	wantCalls(t, model, requestsInScan)
}

func TestOnlyAKilledWorkersScratchIsSwept(t *testing.T) {
	area := scratchArea(filepath.Join(t.TempDir(), "fleet"))
	live, remove, err := area.newFolder()
	if err != nil {
		t.Fatal(err)
	}
	dead := uuid.NewString()
	gittest.Write(t, string(area), map[string]string{dead + "/irisd.db": "source", dead + ".lock": ""})
	must(0, area.sweep())
	if left := must(os.ReadDir(string(area))); len(left) != 2 || must(os.Stat(live)).Mode().Perm() != 0o700 {
		t.Errorf("the area holds %v", left)
	}
	must(0, remove())
	if left := must(os.ReadDir(string(area))); len(left) > 0 {
		t.Errorf("the area still holds %v", left)
	}
}

func TestTheListDiffersWithTheSettingsOfRequests(t *testing.T) {
	const model = "model = 'openai:fake'\napi_key_env = 'KEY'\n"
	const server = "base_url = 'http://127.0.0.1:1'\n"
	f := newFixture(t, model+server)
	first := f.list
	for _, settings := range []string{server, "base_url = 'http://127.0.0.1:2'\n", server + "price = ['9/9']\n", server + "jobs = 3\n"} {
		f.configure(model + settings)
		if isSame := f.list == first; isSame != (settings == server) {
			t.Errorf("with %q, the digest is the same: %v", settings, isSame)
		}
	}
}
