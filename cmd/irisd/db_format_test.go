package main

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
	"irisd/internal/dispatch/requestlog"
	"irisd/internal/record"
	"irisd/store"
)

var update = flag.Bool("update", false, "rebuild testdata/format2; never once format 2 is released")

var spendDay = time.Date(2026, 1, 2, 0, 0, 0, 0, time.UTC)

// buildFormat2 makes a database with every kind of record. Its root is a URL on
// loopback, so that it holds no path of this machine.
func buildFormat2(u *user, dir string) {
	path, model := u.newDatabase(), fakellm.New(u, fakellm.Analyst)
	root, commit := u.publish(shop)
	// Purging the root that asked about a shared file leaves absences.
	gittest.Write(u, u.dir, map[string]string{"send.py": shop["mail/send.py"]})
	u.ok(scanWith(model.URL)...)
	u.ok(scanWith(model.URL, root)...)
	u.ok("db", "gc", "--purge", ".")
	for _, n := range []int{2, 3} {
		commit(modules("order", n))
		u.ok(scanWith(model.URL, root, "--strategy", "two-stage")...)
	}
	u.ok("kwic", "return", "--repo", root, "--sort", "right", "--save", "returns")

	commit(modules("order", 4))
	model.Hold()
	ctx, interrupt := context.WithCancel(u.Context())
	go func() {
		for jobs := 0; jobs == 0 && ctx.Err() == nil; time.Sleep(time.Millisecond) {
			jobs, _ = model.Submitted()
		}
		interrupt()
	}()
	run(ctx, scanWith(model.URL, root, "--strategy", "two-stage", "--batch"), u.environ(), io.Discard, io.Discard)
	interrupt()
	// A folder this wide is stored in pieces.
	icons := map[string]string{}
	for n := range iconCount {
		icons[fmt.Sprintf("icons/%d.png", n)] = "\x89PNG\x00\x00"
	}
	commit(icons)
	u.ok("scan", root)
	u.ok("db", "gc", "--keep", "3")
	db, err := store.Open(path)
	succeed(u.T, err)
	_, err = db.AddSpend(spendDay, store.Spend{Tokens: 1200, Dollars: 0.25}, nil)
	succeed(u.T, err)

	succeed(u.T, os.MkdirAll(dir, 0o755))
	u.ok("db", "backup", "--force", filepath.Join(dir, "irisd.db"))
	succeed(u.T, os.WriteFile(filepath.Join(dir, "export.jsonl"), []byte(withoutIcons(u.ok("export", root))), 0o644))
}

const iconCount = 520

// withoutIcons keeps the stored export short.
func withoutIcons(export string) string {
	isIcon := func(line string) bool { return strings.Contains(line, `"path":"icons/`) }
	return strings.Join(slices.DeleteFunc(slices.Collect(strings.Lines(export)), isIcon), "")
}

func TestFormat1OpensWhole(t *testing.T) {
	dir, err := filepath.Abs("../../testdata/format1")
	succeed(t, err)
	wantOpensWhole(newUser(t, nil), dir,
		"absences answers blobs folders indices jobs outlines receipts requests results scans sources spend subjects trees views witnesses")
}

func TestFormat2OpensWhole(t *testing.T) {
	dir, err := filepath.Abs("../../testdata/format2")
	succeed(t, err)
	u := newUser(t, nil)
	if *update {
		buildFormat2(u, dir)
	}
	root := wantOpensWhole(u, dir,
		"absences answers blobs folders indices jobs links outlines receipts requests results scans sources spend subjects trees views witnesses xrefs")
	wantSame(t, "icons", strings.Count(u.ok("export", root), `"path":"icons/`), iconCount)
}

// wantOpensWhole uses the database in dir, which has records of some kinds, in every way. It returns its root.
func wantOpensWhole(u *user, dir, kinds string) string {
	t := u.T
	path, stored := u.newDatabase(), bytesOf(t, filepath.Join(dir, "irisd.db"))
	succeed(t, os.WriteFile(path, stored, 0o600))
	records := u.records()
	wantSame(t, "kinds of record", strings.Join(slices.Sorted(maps.Keys(records)), " "), kinds)

	db, err := store.OpenExisting(path)
	succeed(t, err)
	roots, err := db.Roots()
	succeed(t, err)
	root := roots[0]
	// A role is derived from the path, and is the one field that the first release did not print.
	withoutRoles := strings.NewReplacer(`"role":"source",`, "").Replace
	wantSame(t, "export", withoutRoles(withoutIcons(u.ok("export", root))), withoutRoles(string(bytesOf(t, filepath.Join(dir, "export.jsonl")))))
	wantText(t, u.ok("show", root), "cart", "mail")
	wantText(t, u.ok("search", "receipt", "--repo", root), "mail/send.py")
	wantText(t, u.ok("diff", root), "order3.py")
	wantText(t, u.ok("stats", root), "openai:fake")
	wantText(t, u.ok("kwic", "Items", "--repo", root), "cart/total.go")
	wantText(t, u.ok("kwic", "--trees"), "returns")
	wantText(t, u.ok("kwic", "--show", "returns"), "order2.py")
	wantText(t, u.ok("kwic", "--rerun", "returns"), "order3.py")
	wantText(t, u.ok("prompt", "sent", root+"/part0/order0.py:1"), "openai:fake")
	u.ok("report", root, "-o", "report.html")
	wantText(t, string(bytesOf(t, "report.html")), "<html")
	readEveryRecord(u, db, root, records)

	// With no meta page, each record is known by its own bytes or not at all.
	clear(stored[:2*databasePage])
	succeed(t, os.WriteFile(path, stored, 0o600))
	u.ok("db", "repair")
	for _, cache := range []string{"indices", "links", "xrefs"} {
		delete(records, cache)
	}
	wantSame(t, "records after a repair", fmt.Sprint(u.records()), fmt.Sprint(records))
	return root
}

// readEveryRecord reads what the commands do not show.
func readEveryRecord(u *user, db *store.DB, root string, records store.Counts) {
	t := u.T
	scans, err := db.Scans(root)
	succeed(t, err)
	wantSame(t, "scans", len(scans), records["scans"])
	for _, scan := range scans {
		entries, err := db.Entries(scan.Snapshot, "")
		succeed(t, err)
		analyses, err := db.Analyses(slices.DeleteFunc(entries, func(e record.Entry) bool { return !e.HasResult() }))
		succeed(t, err)
		for _, a := range analyses {
			wantSame(t, "an analysis is whole", a.Text != nil && a.Outline != nil && len(a.Outline.Decls) > 0 && a.Result != nil, true)
		}
	}
	receipts, err := db.Receipts(root)
	succeed(t, err)
	wantSame(t, "receipts", len(receipts), records["receipts"])
	spent, err := db.Spent(spendDay)
	succeed(t, err)
	wantSame(t, "spend", spent, store.Spend{Tokens: 1200, Dollars: 0.25})
	digests, err := db.StatDigests(root)
	succeed(t, err)
	wantSame(t, "there are stat digests", len(digests) > 0, true)

	requests, err := db.Requests("")
	succeed(t, err)
	wantSame(t, "requests", len(requests), records["requests"])
	for _, r := range requests {
		wantSame(t, "a request's root", r.Root, root)
		wantSame(t, "a prompt is JSON", json.Valid([]byte(u.ok("prompt", "show", "--json", r.ID))), true)
	}
	jobs, err := db.Jobs(requestlog.JobOwner(root, requests[0].Model, requests[0].Server))
	succeed(t, err)
	wantSame(t, "jobs", len(jobs), records["jobs"])
}
