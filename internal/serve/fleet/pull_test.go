package fleet

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
	"irisd/internal/prune"
	"irisd/internal/query/digest"
	"irisd/internal/source/commitlog"
	"irisd/store"
)

func TestADigestOfPulledNights(t *testing.T) {
	f := newFixture(t, modelSettings(fakellm.New(t, fakellm.Analyst)))
	db := must(store.Open(filepath.Join(t.TempDir(), "local.db")))
	r := f.settings.Repositories[0]
	morningAfter := func(outcome Outcome, merged int, status digest.Status, problem digest.Kind) *digest.Digest {
		t.Helper()
		evening := time.Now()
		f.runNight(outcome)
		first := must(f.Pull(t.Context(), db))
		scans := len(must(db.Scans(r.Root)))
		f.gets = nil
		again := must(f.Pull(t.Context(), db))
		if first.Merged != merged || len(first.Failures)+again.Merged > 0 || len(must(db.Scans(r.Root))) != scans || len(f.gets) > 0 {
			t.Errorf("pulled %+v, and then %+v with %v", first, again, f.gets)
		}
		scheduled := []digest.Scheduled{{Name: r.Name, Root: r.Root, FreshAfter: evening, ByFleet: true}}
		d := must(digest.Of(t.Context(), db, digest.Options{Now: time.Now(), Since: evening, Scheduled: scheduled, CacheDir: f.env.CacheFolder()}))
		var got digest.Kind
		for _, p := range d.Problems {
			got += p.Kind
			if !strings.Contains(p.Next, "irisd-fleet") {
				t.Errorf("the advice is %q", p.Next)
			}
		}
		if d.Repositories[0].Status != status || got != problem {
			t.Errorf("after %s it is %s with %+v, want %s with %q", outcome, d.Repositories[0].Status, d.Problems, status, problem)
		}
		return d
	}
	hide := func() { must(0, os.Rename(f.repository, f.repository+"-aside")) }
	restore := func() { must(0, os.Rename(f.repository+"-aside", f.repository)) }

	hide()
	morningAfter(failedScan, 0, digest.Unknown, digest.FailedRun)
	restore()
	morningAfter(Done, 1, digest.New, "")
	morningAfter(Unchanged, 0, digest.Quiet, "")
	if scans := must(db.Scans(r.Root)); scans[1].Snapshot != scans[0].Snapshot || scans[1].Requests > 0 || *scans[1].Cost > 0 {
		t.Errorf("the unchanged night is %+v", scans[1])
	}
	must(prune.Collect(db, prune.CollectOptions{Policy: func(string) prune.Rule { return prune.Rule{Count: 1} }, Now: time.Now()}))
	hide()
	morningAfter(failedScan, 0, digest.Idle, digest.FailedRun)
	if failures := must(db.Failures(r.Root)); failures[0].Count != 1 {
		t.Errorf("one night's failure is %+v", failures)
	}
	restore()
	morningAfter(Unchanged, 0, digest.Quiet, "")
	gittest.Commit(t, f.repository, shopFiles(7))
	changed := morningAfter(Done, 1, digest.Changed, "").Repositories[0]
	head := gittest.Run(t, f.repository, "rev-parse", "HEAD")
	if len(changed.Commits) != 1 || changed.Commits[0].ID != head || len(changed.Authors) != 1 || len(changed.Parts[0].Commits) != 1 {
		t.Errorf("the changes are %+v", changed)
	}
	must(os.Stat(r.Report))

	must(prune.Purge(t.Context(), db, prune.PurgeOptions{Root: r.Root, CacheDir: f.env.CacheFolder()}))
	if log := commitlog.Load(f.env.CacheFolder(), r.Root); log.Tip != "" {
		t.Errorf("a purge left %+v", log)
	}
}

func TestAPullThatANightOvertakesIsMadeGoodByTheNext(t *testing.T) {
	f := newFixture(t, "")
	db := must(store.Open(filepath.Join(t.TempDir(), "local.db")))
	f.runNight(Done)
	gittest.Commit(t, f.repository, shopFiles(7))
	f.beforeDatabaseGet = func() {
		f.beginNight(Caps{})
		f.try(t.Context(), 1, Done)
	}
	must(f.Pull(t.Context(), db))
	must(f.Pull(t.Context(), db))

	r := f.settings.Repositories[0]
	if log := commitlog.Load(f.env.CacheFolder(), r.Root); log.Tip != gittest.Run(t, f.repository, "rev-parse", "HEAD") {
		t.Errorf("the log of commits ends at %s", log.Tip)
	}
	published := must(os.ReadFile(filepath.Join(f.settings.Storage, f.id(), f.newest(reportKind(&r)))))
	if !bytes.Equal(must(os.ReadFile(r.Report)), published) {
		t.Error("the report is not the newest")
	}
}

func TestPullOfADamagedDatabase(t *testing.T) {
	for name, c := range map[string]struct {
		damage func(stored []byte) []byte
		want   string
	}{
		"a meta page": {damage: func(stored []byte) []byte { return append(make([]byte, 64), stored[64:]...) }},
		"cut short":   {func(stored []byte) []byte { return stored[:4096] }, "delete the .json file"},
		"no database": {func([]byte) []byte { return []byte("<html>") }, "restore the folder"},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, "")
			f.runNight(Done)
			stored := filepath.Join(f.settings.Storage, f.id(), f.newest(databaseKind))
			must(0, os.WriteFile(stored, c.damage(must(os.ReadFile(stored))), 0o600))
			pulled := must(f.Pull(t.Context(), must(store.Open(filepath.Join(t.TempDir(), "local.db")))))
			if c.want == "" {
				if pulled.Merged != 1 || len(pulled.Failures) > 0 {
					t.Errorf("pulled %+v", pulled)
				}
				return
			}
			if pulled.Merged > 0 || len(pulled.Failures) != 1 {
				t.Fatalf("pulled %+v", pulled)
			}
			if reason := pulled.Failures[0].Reason; !strings.Contains(reason, c.want) || !strings.Contains(reason, f.id()) || strings.Contains(reason, string(f.scratch)) {
				t.Errorf("the reason is %q", reason)
			}
		})
	}
}

func TestPullEndsIfTheLocalDatabaseFails(t *testing.T) {
	f := newFixture(t, "")
	f.runNight(Done)
	path := filepath.Join(t.TempDir(), "local.db")
	db := must(store.Open(path))
	must(0, os.Truncate(path, 0))
	if _, err := f.Pull(t.Context(), db); err == nil || !strings.Contains(err.Error(), path) {
		t.Errorf("the error is %v", err)
	}
}
