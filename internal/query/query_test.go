package query

import (
	"errors"
	"path/filepath"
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
