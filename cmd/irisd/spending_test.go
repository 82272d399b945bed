package main

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
)

func TestBudgetThatRunsOutIsPartlyDone(t *testing.T) {
	u, server := newUser(t, shop), fakellm.New(t, fakellm.Analyst)
	for _, caps := range [][]string{{"--max-tokens", "0"}, {"--max-cost", "0", "--price", "1/5"}, {"--max-tokens", "100", "cart", "mail"}} {
		out, log := u.run(exitPartial, scanWith(server.URL, caps...)...)
		wantText(t, out, "not reached")
		wantText(t, log, "budget", "raise it")
	}
	if calls := server.Calls(); len(calls) > 0 {
		t.Errorf("sent %+v", calls)
	}
	u.ok(scanWith(server.URL, "--max-tokens", "100000")...)
	u.ok(scanWith(server.URL, "--max-tokens", "0")...)
}

func TestCostIsKnownOrSaidNotToBe(t *testing.T) {
	server := fakellm.New(t, func(c fakellm.Call) fakellm.Response {
		response := fakellm.Analyst(c)
		response.Input, response.CachedInput, response.Output = 300_000, 100_000, 50_000
		return response
	})
	for _, c := range []struct {
		flags []string
		want  string
	}{
		{nil, "cost unknown"},
		{[]string{"--price", "openai:other=1/2"}, "cost unknown"},
		{[]string{"--price", "0/0"}, "$0.00"},
		{[]string{"--price", "10/20"}, "$4.00"},
		{[]string{"--price", "openai:fake=10/20/1"}, "$3.10"},
	} {
		wantText(t, newUser(t, shop).ok(scanWith(server.URL, append(c.flags, "mail")...)...), "1 request", c.want)
	}
	wantFields(t, newUser(t, shop).ok(scanWith(server.URL, "--json")...), map[string]string{"cost_usd": "null"})
}

func TestCapsAndPricesThatCannotWork(t *testing.T) {
	u, server := newUser(t, shop), fakellm.New(t, fakellm.Analyst)
	for _, c := range []struct{ flag, want string }{
		{"--max-cost=1", "give one with --price"},
		{"--max-cost=NaN", "give 0 or more"},
		{"--max-tokens=-1", "give 0 or more"},
		{"--price=cheap", "INPUT/OUTPUT"},
	} {
		_, log := u.run(exitUsage, scanWith(server.URL, c.flag)...)
		wantText(t, log, c.want)
	}
	if calls := server.Calls(); len(calls) > 0 {
		t.Errorf("sent %+v", calls)
	}
}

func TestDryRunLeavesNoTrace(t *testing.T) {
	u, server := newUser(t, shop), fakellm.New(t, fakellm.Analyst)
	db := filepath.Join(t.TempDir(), "data", "irisd.db")
	u.env["IRISD_DB"], u.env["OPENAI_API_KEY"] = db, ""
	wantFields(t, u.ok(scanWith(server.URL, "--dry-run", "--json")...), map[string]string{"dry_run": "true", "files.analyzed": "2", "cost_usd": "null"})
	if _, err := os.Stat(filepath.Dir(db)); err == nil {
		t.Error("the dry run created the database's folder")
	}

	u.ok("scan")
	gittest.Write(t, u.dir, map[string]string{"mail/send.py": "def send_refund(order):\n    pass\n"})
	before, err := os.ReadFile(db)
	if err != nil {
		t.Fatal(err)
	}
	wantText(t, u.ok("scan", "--dry-run"), "dry run: 1 to analyse")
	wantText(t, u.ok(scanWith(server.URL, "--dry-run", "--price", "1/5")...), "dry run: 2 to analyse", "about", "$0.00")
	if after, _ := os.ReadFile(db); !bytes.Equal(after, before) || len(server.Calls()) > 0 {
		t.Errorf("the dry runs changed the database, or made some of %d requests", len(server.Calls()))
	}
}
