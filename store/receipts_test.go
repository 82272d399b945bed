package store

import (
	"testing"

	"irisd/internal/record"
)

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
