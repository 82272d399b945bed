package main

import (
	"encoding/json"
	"path/filepath"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
	"irisd/internal/query/prompts"
	"irisd/irindex"
)

func TestPromptSent(t *testing.T) {
	u, server := newUser(t, shop), fakellm.New(t, fakellm.Analyst)
	u.ok("scan")
	wantText(t, u.ok("prompt", "sent", "mail/send.py:2"), "never left")
	u.ok(scanWith(server.URL)...)
	wantText(t, u.ok("prompt", "sent", "mail/send.py:2"), "Sent in 1 request", "openai:fake at "+server.URL, "whole:   return order.address")
	wantFields(t, u.ok("prompt", "sent", "mail/send.py:2", "--json"),
		map[string]string{"sent": "true", "changed": "false", "requests.model": `"openai:fake"`, "requests.whole": "true"})
	wantFields(t, u.ok("prompt", "sent", "notes.bin:1", "--json"), map[string]string{"sent": "false", "requests": "[]"})

	gittest.Write(t, u.dir, map[string]string{"mail/send.py": "pass\n"})
	wantText(t, u.ok("prompt", "sent", "mail/send.py:2"), "has changed since", "Sent in 1 request")
	for argument, status := range map[string]int{
		"mail/send.py": exitUsage, "mail/send.py:0": exitUsage, ":1": exitUsage,
		"mail/send.py:3": exitFailed, "mail:1": exitFailed, "missing.py:1": exitFailed,
	} {
		u.run(status, "prompt", "sent", argument)
	}
}

func TestAStoredPromptIsReplayedOnTheRecord(t *testing.T) {
	u, first, second := newUser(t, shop), fakellm.New(t, fakellm.Analyst), fakellm.New(t, fakellm.Analyst)
	u.ok(scanWith(first.URL, "--schema-form", "json")...)
	sent := func() (line prompts.Line) {
		if err := json.Unmarshal([]byte(u.ok("prompt", "sent", "mail/send.py:2", "--json")), &line); err != nil {
			t.Fatal(err)
		}
		return line
	}
	for _, source := range []string{"mail/send.py", sent().Requests[0].Request[:8]} {
		u.ok("replay", source, "--model", "openai:other", "--base-url", second.URL, "--schema-form", "json")
	}
	for _, call := range second.Calls() {
		if original := first.Calls()[0]; call.System != original.System || call.User != original.User {
			t.Errorf("the replay is %q and %q", call.System, call.User)
		}
	}
	if line := sent(); len(line.Requests) != 3 || line.Requests[0].Model != "openai:other" {
		t.Errorf("got %+v", line)
	}
	u.run(exitFailed, "replay", "abcdef123456", "--model", "openai:other", "--base-url", second.URL)
}

func TestADryRunPrintsItsPrompts(t *testing.T) {
	u := newUser(t, map[string]string{"a.py": "def ring():\n    return '\u202ebell'\n", "b.py": "def knock():\n    return 2\n"})
	server := fakellm.New(t, fakellm.Analyst)
	dry := scanWith(server.URL, "--request-files", "1", "--schema-form", "json", "--dry-run", "--print-prompts")
	text := u.ok(dry...)
	wantText(t, text, "Request 2, with system prompt 1", "  # file 1: a.py (python)")
	if strings.Count(text, "Explain source files") != 1 || strings.Contains(text, "\u202e") {
		t.Errorf("got %q", text)
	}
	lines := strings.Split(strings.TrimSpace(u.ok(append(dry, "--json")...)), "\n")
	wantFields(t, lines[len(lines)-1], map[string]string{"dry_run": "true", "requests": "3"})
	if len(lines) != 4 || len(server.Calls()) > 0 {
		t.Fatalf("got %d lines and %d calls", len(lines), len(server.Calls()))
	}
	u.ok(scanWith(server.URL, "--request-files", "1", "--schema-form", "json", "--jobs", "1")...)
	for i, line := range lines[:2] {
		ir, err := irindex.Parse([]byte(line))
		if call := server.Calls()[i]; err != nil || ir.Texts()[0] != call.System || ir.Texts()[1] != call.User {
			t.Errorf("prompt %d is not what was then sent: %v", i+1, err)
		}
	}
	u.run(exitUsage, "scan", "--print-prompts")
}

func TestAReplayedTraceIsOnTheRecord(t *testing.T) {
	u, server := newUser(t, shop), fakellm.New(t, fakellm.Analyst)
	u.ok(scanWith(server.URL, "--trace", "own.jsonl", "--jobs", "1")...)
	replay := []string{"replay", "own.jsonl", "--model", "openai:other", "--base-url", server.URL}
	u.ok(replay...)
	wantFields(t, u.ok("prompt", "sent", "mail/send.py:2", "--json"),
		map[string]string{"requests.model": `"openai:other"`, "requests.stage": `"iris_analysis"`})

	// To another database the trace is a stranger's.
	other := []string{"--db", filepath.Join(t.TempDir(), "other.db")}
	u.ok(append(replay, other...)...)
	u.ok(append(other, "scan")...)
	wantText(t, u.ok(append(other, "prompt", "sent", "mail/send.py:2")...), "Sent in 1 request", "openai:other", "replay")
	wantText(t, u.ok(append(other, "prompt", "list")...), "own.jsonl")
	if got := u.ok(append(other, "prompt", "show", u.ok(append(other, "prompt", "list")...)[:8])...); got != server.Calls()[0].System+server.Calls()[0].User {
		t.Errorf("the record is %q", got)
	}
}
