package query

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"irisd/internal/record"
	"irisd/store"
)

func openDB(t *testing.T) *store.DB {
	db, err := store.Open(filepath.Join(t.TempDir(), "irisd.db"))
	if err != nil {
		t.Fatal(err)
	}
	return db
}

func TestLocate(t *testing.T) {
	db := openDB(t)
	for i, s := range []struct{ root, files string }{ // oldest first
		{"/gone/app/ignored.go", "ignored.go"},
		{"/gone/app/nested", "n.go"},
		{"/gone/app/old", "a.go"},
		{"/gone/app", "main.go nested new/a.go new/deleted.go old/a.go"},
		{"/gone/app/new", "a.go"},
		{"/gone/one.go", "one.go"},
		{"https://example.invalid/app", "a.go"},
	} {
		var entries []record.Entry
		for path := range strings.FieldsSeq(s.files) {
			entries = append(entries, record.Entry{Path: path, Result: record.KeyOf(path)})
		}
		scan := &record.Scan{Root: s.root, SingleFile: strings.HasSuffix(s.root, ".go"), Finished: time.Unix(int64(i), 0)}
		if err := db.SaveScan(scan, entries); err != nil {
			t.Fatal(err)
		}
	}
	for _, c := range []struct{ target, root, path string }{
		{"/gone/app/", "/gone/app", ""},
		{"/gone/app/old", "/gone/app", "old"},
		{"/gone/app/old/a.go", "/gone/app", "old/a.go"},
		{"/gone/app/new/a.go", "/gone/app/new", "a.go"},
		{"/gone/app/new/deleted.go", "/gone/app/new", "deleted.go"},
		{"/gone/app/nested/n.go", "/gone/app/nested", "n.go"},
		{"/gone/app/ignored.go", "/gone/app/ignored.go", "ignored.go"},
		{"https://example.invalid/app/a.go", "https://example.invalid/app", "a.go"},
	} {
		if p, err := Locate(db, c.target); err != nil {
			t.Errorf("%s: %v", c.target, err)
		} else if p.Scan.Root != c.root || p.Path != c.path {
			t.Errorf("%s is %q in %s, want %q in %s", c.target, p.Path, p.Scan.Root, c.path, c.root)
		}
	}
	for _, target := range []string{"/gone", "/gone/apple", "/gone/one.go/below"} {
		_, err := Locate(db, target)
		if _, ok := errors.AsType[*NotScanned](err); !ok {
			t.Errorf("%s: got %v, want NotScanned", target, err)
		}
	}
}

func TestFolder(t *testing.T) {
	stored := record.Entry{Path: "a.go", Hash: record.HashOf(nil), Result: record.KeyOf("recipe")}
	stale, lost := stored, stored
	stale.Path, stale.Failed = "stale.go", "refused"
	lost.Path, lost.Result = "lost.go", record.KeyOf("another")
	var batch store.Batch
	batch.PutResult(stored.ResultKey(), &record.Result{Intent: "Prices orders", Metadata: record.Metadata{Analyst: "local"}})
	db := openDB(t)
	if err := db.Commit(&batch); err != nil {
		t.Fatal(err)
	}
	place := &Place{db: db, Scan: &record.Scan{}}
	folder, err := place.Folder([]record.Entry{stored, stale, lost, {Path: "b.txt", Skipped: "not source"}})
	want := []Listing{
		{Path: "a.go", Intent: "Prices orders", Analyst: "local"},
		{Path: "stale.go", Intent: "Prices orders", Analyst: "local", Stale: true},
		{Path: "lost.go", Failed: "its stored result is damaged; run irisd db repair and scan again"},
		{Path: "b.txt", Skipped: "not source"},
	}
	if err != nil || !slices.Equal(folder.Files, want) {
		t.Errorf("got %+v, %v; want %+v", folder, err, want)
	}
}

func TestTreeNestsMembers(t *testing.T) {
	body := Tree(&record.Outline{Lines: 5, Decls: []record.Decl{
		{Name: "Cart", Start: 1, End: 3},
		{Name: "total", Owner: "Cart", Depth: 1, Start: 2, End: 2},
		{Name: "total", Owner: "Cart", Depth: 1, Start: 3, End: 3},
		{Name: "main", Start: 5, End: 5, Uses: []int{0, 1, 2}},
	}}).Fields.Body
	if len(body) != 2 || len(body[0].Fields.Body) != 2 {
		t.Fatalf("the tree is %+v", body)
	}
	if *body[0].LineRange != (record.Range{1, 3}) || body[1].LineRange != nil || !slices.Equal(body[1].SeeAlso, []string{"Cart", "Cart.total"}) {
		t.Errorf("the nodes are %+v and %+v", body[0], body[1])
	}
}
