package nightly

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
	"irisd/internal/prune"
	"irisd/internal/record"
	"irisd/llm"
	"irisd/pipeline"
	"irisd/store"
)

const day = 24 * time.Hour

var silent = slog.New(slog.DiscardHandler)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newDB(t *testing.T) *store.DB { return must(store.Open(filepath.Join(t.TempDir(), "irisd.db"))) }

func TestPeriods(t *testing.T) {
	now := time.Date(2026, 3, 29, 12, 0, 0, 0, time.UTC) // Europe's clocks went forward last night
	for text, want := range map[string]string{
		"0 12 * * *":                      "2026-03-29 12:00 2026-03-30 12:00",
		"TZ=Europe/Oslo 0 20 * * *":       "2026-03-28 19:00 2026-03-29 18:00",
		"CRON_TZ=Asia/Tokyo\t0 4 * * mon": "2026-03-22 19:00 2026-03-29 19:00",
		"*/10 3 29 2 *":                   "2024-02-29 03:50 2028-02-29 03:00",
		"@every 8h":                       "2026-03-29 08:00 2026-03-29 16:00",
		"never":                           "2026-03-29 00:00 2026-03-30 00:00",
	} {
		start, end := must(ParseSchedule(text)).period(now)
		if got := start.UTC().Format("2006-01-02 15:04 ") + end.UTC().Format("2006-01-02 15:04"); got != want {
			t.Errorf("%q: %s, want %s", text, got, want)
		}
	}
	for _, text := range []string{"", "nightly", "TZ=UTC", "TZ=UTC ", "TZ=Nowhere 0 4 * * *", "0 0 30 2 *", "0 25 * * *", "0 0 4 * * *", "@every 0s", "@every -1h"} {
		if _, err := ParseSchedule(text); err == nil {
			t.Errorf("%q is accepted", text)
		}
	}
}

// daily returns a scheduler of repositories that are due at 04:00 UTC. A
// bubble's clock starts at midnight on 1 January 2000.
func daily(db *store.DB, names ...string) *Scheduler {
	var repositories []Repository
	for _, name := range names {
		repositories = append(repositories, Repository{
			Name: name, Root: "/" + name, Schedule: must(ParseSchedule("TZ=UTC 0 4 * * *")), Options: pipeline.Options{Model: llm.Config{Model: "local"}},
		})
	}
	return New(db, repositories, silent, error.Error)
}

// note replaces a loop's scans with do, and lists when each began.
func note(l *loop, do func()) *[]string {
	var began []string
	l.scan = func(context.Context) (*pipeline.Report, error) {
		began = append(began, l.now().UTC().Format("2/15:04"))
		do()
		return nil, errors.New("nothing to scan")
	}
	return &began
}

func runFor(t *testing.T, s *Scheduler, d time.Duration) {
	ctx, stop := context.WithTimeout(t.Context(), d)
	defer stop()
	s.Run(ctx, func(string, *pipeline.Report, error) {})
}

func wantRuns(t *testing.T, began *[]string, want string) {
	t.Helper()
	if got := strings.Join(*began, " "); got != want {
		t.Errorf("runs began at %q, want %q", got, want)
	}
}

func TestSlowAndBrokenRepositoriesHoldUpNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := daily(newDB(t), "quick", "slow", "broken")
		quick, slow := note(s.loops[0], func() {}), note(s.loops[1], func() { time.Sleep(30 * time.Hour) })
		broken := note(s.loops[2], func() { panic("boom") })
		runFor(t, s, 3*day)
		wantRuns(t, quick, "1/00:00 1/04:00 2/04:00 3/04:00")
		wantRuns(t, broken, "1/00:00 1/04:00 2/04:00 3/04:00")
		wantRuns(t, slow, "1/00:00 2/06:00 3/12:00")
		if got := s.Status()[2]; !strings.Contains(got.LastError, "boom") || got.Running || got.NextRun.UTC().Day() != 4 {
			t.Errorf("status: %+v", got)
		}
	})
}

func TestARunMissedWhileDownIsMadeUpOnce(t *testing.T) {
	for _, c := range []struct {
		age                    time.Duration
		analyst, stopped, want string
	}{
		{20 * time.Hour, "local", "", "1/04:00"},
		{21 * time.Hour, "local", "", "1/00:00 1/04:00"},
		{9 * day, "local", "", "1/00:00 1/04:00"},
		{time.Hour, "local", "interrupted", "1/00:00 1/04:00"},
		{time.Hour, "local", "the budget ran out", "1/04:00"},
		{time.Hour, "openai:other", "", "1/00:00 1/04:00"},
	} {
		synctest.Test(t, func(t *testing.T) {
			db := newDB(t)
			must(0, db.SaveScan(&record.Scan{Root: "/a", Analyst: c.analyst, Stopped: c.stopped, Started: time.Now().Add(-c.age)}, nil))
			s := daily(db, "a")
			began := note(s.loops[0], func() {})
			runFor(t, s, day)
			wantRuns(t, began, c.want)
		})
	}
}

func TestRunsMissedWhileAsleepAreMadeUpOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := daily(newDB(t), "a")
		var slept atomic.Int64
		s.loops[0].now = func() time.Time { return time.Now().Add(time.Duration(slept.Load())) }
		time.AfterFunc(90*time.Second, func() { slept.Store(int64(3 * day)) })
		began := note(s.loops[0], func() {})
		runFor(t, s, day)
		wantRuns(t, began, "1/00:00 4/00:02 4/04:00")
	})
}

func TestNeverScansOnlyAtFirstAndOnChange(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := daily(newDB(t), "a")
		s.loops[0].Schedule = must(ParseSchedule("never"))
		time.AfterFunc(30*time.Hour, func() { s.loops[0].changed <- struct{}{} })
		began := note(s.loops[0], func() {})
		runFor(t, s, 3*day)
		wantRuns(t, began, "1/00:00 2/06:00")
	})
}

func TestNeitherChangesNorRestartsNorPruningRenewABudget(t *testing.T) {
	const budget = 12_000
	gittest.Isolate(t)
	db, root, model := newDB(t), must(filepath.EvalSymlinks(t.TempDir())), fakellm.New(t, func(c fakellm.Call) fakellm.Response {
		response := fakellm.Analyst(c)
		response.Input, response.Output = 500, 500
		return response
	})
	r := Repository{Target: root, Root: root, Schedule: must(ParseSchedule("@every 876000h")), Keep: prune.Rule{Count: 1}, Options: pipeline.Options{
		Model: llm.Config{Model: "openai:fake", BaseURL: model.URL, APIKey: fakellm.Key}, MaxTokens: new(budget),
	}}
	var l *loop
	edit := func(n int) {
		gittest.Write(t, root, map[string]string{"a.go": fmt.Sprintf("package a\n\nfunc Version%d() {}\n", n)})
		l.run(t.Context(), "change")
	}
	for n := range 16 {
		if n%2 == 0 {
			l = New(db, []Repository{r}, silent, error.Error).loops[0]
			l.observe = func(string, *pipeline.Report, error) {}
		}
		edit(n)
	}
	calls, recorded := len(model.Calls()), 0
	for _, scan := range slices.Concat(must(db.Scans(root)), must(db.Receipts(root))) {
		recorded += scan.Requests
	}
	if calls < 2 || calls*1000 > budget || recorded != calls || len(must(db.Scans(root))) > 2 {
		t.Fatalf("%d requests of 1000 tokens, and %d on record in %d scans", calls, recorded, len(must(db.Scans(root))))
	}
	l.now = func() time.Time { return l.renewal.Add(time.Hour) }
	edit(99)
	if l.status.LastError != "" || len(model.Calls()) == calls {
		t.Errorf("the next period has no budget: %v", l.status.LastError)
	}
}
