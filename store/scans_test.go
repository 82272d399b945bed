package store

import (
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"irisd/internal/record"
)

func entryAt(path string, n int) record.Entry {
	return record.Entry{Path: path, Language: "go", Hash: keyOf(n).Hash, Outline: record.KeyOf("outline"), Result: keyOf(n).Recipe}
}

func save(t testing.TB, db *DB, entries ...record.Entry) record.Key {
	t.Helper()
	scan := record.Scan{Root: "/repo"}
	ok(t, db.SaveScan(&scan, entries))
	return scan.Snapshot
}

func countFolders(t *testing.T, db *DB) (count int) {
	t.Helper()
	ok(t, db.read(func(tx *transaction) {
		count = tx.Bucket([]byte(folders)).Stats().KeyN
	}))
	return count
}

func TestEntriesMatchAFilteredList(t *testing.T) {
	db, random := newDB(t), rand.New(rand.NewPCG(1, 2))
	names := []string{"a", "a.b", "a-", "a0", "é", "\xff", `\xff`, "\"\n", " "}
	randomPath := func() string {
		parts := make([]string, 1+random.IntN(3))
		for i := range parts {
			parts[i] = names[random.IntN(len(names))]
		}
		return strings.Join(parts, "/")
	}
	for range 15 {
		var entries []record.Entry
		for n := range 60 {
			path := randomPath()
			kinds := []record.Entry{entryAt(path, n), {Path: path, Skipped: path}, {Path: path, Failed: path}}
			entries = append(entries, kinds[n%3])
		}
		slices.SortFunc(entries, byPath)
		entries = slices.CompactFunc(entries, func(a, b record.Entry) bool { return a.Path == b.Path })
		shuffled := slices.Clone(entries)
		random.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
		snapshot := save(t, db, shuffled...)
		equal(t, must(db.Entries(snapshot, "")), entries)

		for range 30 {
			path := randomPath()
			var want []record.Entry
			for _, e := range entries {
				if e.Path == path || strings.HasPrefix(e.Path, path+"/") {
					want = append(want, e)
				}
			}
			got, err := db.Entries(snapshot, path)
			equal(t, got, want)
			equal(t, notFound(got, err), want == nil)
		}
	}
}

func TestEmptySnapshot(t *testing.T) {
	db := newDB(t)
	equal(t, len(must(db.Entries(save(t, db), ""))), 0)
}

func TestSnapshotsShareFolders(t *testing.T) {
	db := newDB(t)
	entries := []record.Entry{entryAt("a/b/x", 1), entryAt("c/y", 2), entryAt("z", 3)}
	first := save(t, db, entries...)
	equal(t, save(t, db, entries...), first)
	equal(t, countFolders(t, db), 4)
	save(t, db, entries[0], entryAt("c/y", 4), entries[2])
	equal(t, countFolders(t, db), 6)
	equal(t, must(db.Entries(first, "")), entries)
}

func TestDamagedFolderIsReportedAndRestored(t *testing.T) {
	db := newDB(t)
	entries := []record.Entry{entryAt("a/x", 1), entryAt("b/y", 2)}
	folderA := save(t, db, entryAt("x", 1))
	snapshot := save(t, db, entries...)
	spoil(t, db, folders, folderA[:])
	_, err := db.Entries(snapshot, "")
	failsWith(t, err, `"./a/" is missing or damaged`)
	equal(t, must(db.Entries(snapshot, "b/y")), entries[1:])
	save(t, db, entries...)
	equal(t, must(db.Entries(snapshot, "")), entries)
}

func TestBadPathsAreRefused(t *testing.T) {
	db := newDB(t)
	for _, path := range []string{"", "/a", "a/", "a//b", "../a", "twice"} {
		failsWith(t, db.SaveScan(new(record.Scan), []record.Entry{{Path: "twice"}, {Path: path}}), "cannot save")
	}
}

func TestScansKeepTheirOrder(t *testing.T) {
	db, roots := newDB(t), []string{"/a", "/a/b", "/caf\xe9"}
	equal(t, must(db.Roots()), nil)
	equal(t, notFound(db.LatestScan("/a")), true)
	want := map[string][]record.Scan{}
	for n := range 30 {
		root := roots[n%3]
		scan := record.Scan{ID: fmt.Sprint(n), Root: root, Stopped: root, Started: time.Unix(int64(-n), 0).UTC(), Cost: new(0.5)}
		ok(t, db.SaveScan(&scan, nil))
		want[root] = append(want[root], scan)
	}
	equal(t, must(db.Roots()), roots)
	for _, root := range roots {
		equal(t, must(db.Scans(root)), want[root])
		equal(t, *must(db.LatestScan(root)), want[root][9])
		equal(t, notFound(db.LatestScan(root+"/other")), true)
	}

	spoil(t, db, scans, scanKey(record.KeyOf("/a"), 28))
	equal(t, notFound(db.LatestScan("/a")), true)
	equal(t, must(db.Scans("/a")), want["/a"][:9])
}

func BenchmarkUnchangedScan(b *testing.B) {
	db := newDB(b)
	var entries []record.Entry
	for n := range 10_000 {
		entries = append(entries, entryAt(fmt.Sprintf("%d/%d/%d.go", n/200, n/10, n), n))
	}
	save(b, db, entries...)
	before := must(os.Stat(db.path)).Size()
	for b.Loop() {
		save(b, db, entries...)
	}
	b.ReportMetric(float64(must(os.Stat(db.path)).Size()-before)/float64(b.N), "file-bytes/op")
}

func TestDeleteScansLeavesReceiptsAndTheLatest(t *testing.T) {
	db := newDB(t)
	all := []record.Scan{
		{ID: "model", Root: "/a\xff", Analyst: "openai:x", Strategy: "full", Requests: 2, Cost: new(0.5)},
		{ID: "local", Root: "/a\xff", Analyst: "local"},
		{ID: "kept", Root: "/a\xff", Analyst: "local"},
		{ID: "last", Root: "/a\xff", Analyst: "local"},
		{ID: "local", Root: "/b", Analyst: "local"},
	}
	for i := range all {
		ok(t, db.SaveScan(&all[i], []record.Entry{entryAt("a.go", i)}))
	}
	all[0].Snapshot = record.Key{}
	for range 2 {
		ok(t, db.DeleteScans("/a\xff", []string{"model", "last", "local", "unknown"}))
		equal(t, must(db.Scans("/a\xff")), all[2:4])
		equal(t, must(db.Receipts("/a\xff")), all[:1])
		equal(t, must(db.Scans("/b")), all[4:])
	}
	ok(t, db.DeleteScans("/never", []string{"model"}))
}
