package show

import (
	"path/filepath"
	"slices"
	"testing"

	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/store"
)

func TestList(t *testing.T) {
	stored := record.Entry{Path: "a.go", Hash: record.HashOf(nil), Result: record.KeyOf("recipe")}
	stale, lost := stored, stored
	stale.Path, stale.Failed = "stale.go", "refused"
	lost.Path, lost.Result = "lost.go", record.KeyOf("another")
	var batch store.Batch
	batch.PutResult(stored.ResultKey(), &record.Result{Intent: "Prices orders", Metadata: record.Metadata{Analyst: "local"}})
	db, err := store.Open(filepath.Join(t.TempDir(), "irisd.db"))
	if err != nil {
		t.Fatal(err)
	}
	if err := db.Commit(&batch); err != nil {
		t.Fatal(err)
	}
	place := query.InScan(db, &record.Scan{}, "")
	listings, err := List(place, []record.Entry{stored, stale, lost, {Path: "b.txt", Skipped: "not source"}})
	want := []Listing{
		{Path: "a.go", Role: "source", Intent: "Prices orders", Analyst: "local"},
		{Path: "stale.go", Role: "source", Intent: "Prices orders", Analyst: "local", Stale: true},
		{Path: "lost.go", Failed: "its stored result is damaged; run irisd db repair and scan again"},
		{Path: "b.txt", Skipped: "not source"},
	}
	if err != nil || !slices.Equal(listings, want) {
		t.Errorf("got %+v, %v; want %+v", listings, err, want)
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
