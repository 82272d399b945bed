package main

import (
	"os"
	"testing"
)

func TestSearch(t *testing.T) {
	u := newUser(t, shop)
	u.ok("scan")
	for _, folder := range []string{"cart", "mail"} {
		if err := os.RemoveAll(folder); err != nil {
			t.Fatal(err)
		}
	}
	wantText(t, u.ok("search", "where are receipts sent?"), "mail/send.py", "lines 1-2")
	wantFields(t, `{"hits":`+u.ok("search", "--json", "sending", "receipts")+`}`, map[string]string{
		"hits.path": `"mail/send.py"`, "hits.score": "*", "hits.file_intent": "*",
		"hits.blocks.id": "*", "hits.blocks.label": "*", "hits.blocks.ranges": "[[1,2]]", "hits.blocks.score": "*",
	})
	wantFields(t, `{"hits":`+u.ok("search", "--json", "order", "receipt", "--repo", "cart")+`}`, map[string]string{"hits.path": `"cart/total.go"`})
	for _, args := range [][]string{{"zeppelin"}, {"?!"}, {"receipt", "--repo", "cart"}} {
		if got := u.ok(append([]string{"search", "--json"}, args...)...); got != "[]\n" {
			t.Errorf("search %q printed %q", args, got)
		}
	}
}

func TestSearchRefuses(t *testing.T) {
	u := newUser(t, shop)
	_, log := u.run(exitFailed, "search", "order")
	wantText(t, log, "run irisd scan first")
	u.ok("scan")
	_, log = u.run(exitFailed, "search", "order", "--repo", "crat")
	wantText(t, log, "has no crat")
	u.run(exitUsage, "search")
	u.run(exitUsage, "search", " ")
	u.run(exitUsage, "search", "order", "--limit", "0")
}
