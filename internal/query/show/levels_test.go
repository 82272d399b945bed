package show

import (
	"fmt"
	"path/filepath"
	"reflect"
	"testing"

	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/store"
)

func TestAVeryLargeFolderIsListedAsIfItWereReadWhole(t *testing.T) {
	entries := []record.Entry{{Path: "README.md", Language: "markdown"}, {Path: "main.go", Language: "go"}, {Path: "assets/logo", Skipped: "binary"}}
	for n := range manyFiles + 1 {
		e := record.Entry{Path: fmt.Sprintf("part%d/module%d/file%d.go", n%3, n%30, n), Language: "go"}
		if n%1000 == 0 {
			e.Skipped = "generated"
		}
		entries = append(entries, e)
	}
	entries = append(entries, record.Entry{Path: "part1/module1/old.go", Language: "go", Result: record.KeyOf("kept"), Failed: "refused"})
	db, err := store.Open(filepath.Join(t.TempDir(), "irisd.db"))
	if err != nil {
		t.Fatal(err)
	}
	scan := &record.Scan{Root: "/repo"}
	if err := db.SaveScan(scan, entries, record.Summary{Text: "Top"}, record.Summary{Path: "part0", Text: "Fresh"}, record.Summary{Path: "part1", Text: "Old"}); err != nil {
		t.Fatal(err)
	}
	place := query.Whole(db, scan)

	for _, limits := range []Limits{{Depth: 1}, {Depth: 2, HideSkipped: true}, {Lines: 10, HideSkipped: true, CodeFirst: true}, {Lines: 100, HideSkipped: true}} {
		top, err := readLevels(place, limits)
		if err != nil || len(top.Entries) > 10 {
			t.Fatalf("%+v: %d entries were read, and the error is %v", limits, len(top.Entries), err)
		}
		whole, _ := place.TopLevels(0)
		got, _ := describeFolder(place, top, limits)
		want, _ := describeFolder(place, whole, limits)
		if !reflect.DeepEqual(got, want) || !got.Stale {
			t.Errorf("%+v:\n got %+v\nwant %+v", limits, got, want)
		}
	}
}
