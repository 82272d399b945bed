package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestReportNeedsOnlyTheDatabase(t *testing.T) {
	u := newUser(t, shop)
	u.ok("scan")
	if err := os.RemoveAll("cart"); err != nil {
		t.Fatal(err)
	}
	u.env["IRISD_MAX_TOKENS"] = "1" // a cap on scans, not on maps
	for name, start := range map[string]string{"report.html": "<!doctype html>", "map.md": "# "} {
		path := filepath.Join(t.TempDir(), name)
		wantFields(t, u.ok("report", "-o", path, "--json"), map[string]string{"report": "*", "scan": "*"})
		text, err := os.ReadFile(path)
		if err != nil || !strings.HasPrefix(string(text), start) {
			t.Fatalf("%s begins %.40q: %v", name, text, err)
		}
		wantText(t, string(text), "total.go", "send.py")
	}
}

func TestReportRefusals(t *testing.T) {
	u := newUser(t, shop)
	u.ok("scan")
	for _, c := range []struct {
		args, message string
		status        int
	}{
		{"", "-o FILE.html", exitUsage},
		{"-o report.pdf", "-o FILE.html", exitUsage},
		{"-o report.html --max-tokens 500", "goes with a map", exitUsage},
		{"-o map.md --max-tokens 0", "at least 1", exitUsage},
		{"-o map.md --max-tokens 1", "token", exitFailed},
		{"-o missing/report.html", "cannot write missing/report.html", exitFailed},
		{"missing -o report.html", "has no missing", exitFailed},
	} {
		_, stderr := u.run(c.status, strings.Fields("report "+c.args)...)
		wantText(t, stderr, c.message)
	}
	if entries, _ := os.ReadDir("."); len(entries) != 3 {
		t.Errorf("a refusal left something behind: %v", entries)
	}
}
