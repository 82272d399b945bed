package main

import (
	"context"
	"fmt"
	"io"
	"io/fs"
	"net/http/httptest"
	"path/filepath"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
)

func TestScanWritesNothingIntoTheTree(t *testing.T) {
	u := newUser(t, nil)
	commit := gittest.Commit(t, u.dir, shop)
	listing := func() string {
		var b strings.Builder
		err := filepath.Walk(u.dir, func(path string, info fs.FileInfo, err error) error {
			if err == nil {
				fmt.Fprintln(&b, path, info.Size(), info.ModTime())
			}
			return err
		})
		if err != nil {
			t.Fatal(err)
		}
		return b.String()
	}
	before := listing()
	wantFields(t, u.ok("scan", "--json"), map[string]string{"commit": `"` + commit + `"`})
	u.ok(scanWith(fakellm.New(t, fakellm.Analyst).URL)...)
	u.ok("export")
	if after := listing(); after != before {
		t.Errorf("the tree was\n%sand is\n%s", before, after)
	}
}

func TestKeyAloneSendsNothing(t *testing.T) {
	u, server := newUser(t, shop), fakellm.New(t, fakellm.Analyst)
	wantFields(t, u.ok("scan", "--json", "--base-url", server.URL), map[string]string{"analyst": `"local"`, "requests": "0"})
	if calls := server.Calls(); len(calls) > 0 {
		t.Errorf("sent %+v", calls)
	}
}

func TestIncludeAndExclude(t *testing.T) {
	u := newUser(t, shop)
	wantText(t, u.ok("scan", "--include", "*.{go,py}", "--exclude", "mail"),
		"1 analysed, 2 skipped", "excluded by the pattern mail", "matches no include pattern")
	wantText(t, u.ok("scan"), "1 analysed, 1 cached")
}

func TestModelFailuresNameCauseAndNextStep(t *testing.T) {
	working := fakellm.New(t, fakellm.Analyst).URL
	chatty := fakellm.New(t, func(fakellm.Call) fakellm.Response { return fakellm.Response{Text: "Certainly!"} }).URL
	closed := httptest.NewServer(nil)
	closed.Close()
	for _, c := range []struct {
		name, url, key string
		status         int
		cause, next    string
	}{
		{"wrong key", working, "sk-mistyped", exitFailed, "or wrong", "set OPENAI_API_KEY"},
		{"unreachable", closed.URL, fakellm.Key, exitFailed, "cannot reach " + closed.URL, "check the base URL"},
		{"unusable answer", chatty, fakellm.Key, exitPartial, "cart/total.go: the model's answer was unusable", "choose a stronger model"},
	} {
		t.Run(c.name, func(t *testing.T) {
			u := newUser(t, shop)
			u.env["OPENAI_API_KEY"] = c.key
			out, log := u.run(c.status, scanWith(c.url, "--json")...)
			wantText(t, log, c.cause, c.next)
			wantFields(t, out, map[string]string{"files.failed": "2"})
			export := u.ok("export", "mail")
			wantText(t, export, `{"path":"mail/send.py","failed":"`)
			if c.key != "" && strings.Contains(out+log+export, c.key) {
				t.Error("the key was printed")
			}

			u.env["OPENAI_API_KEY"] = fakellm.Key
			wantFields(t, u.ok(scanWith(working, "--json")...), map[string]string{"files.analyzed": "2", "requests": "2"})
		})
	}
}

func TestInterruptedScanKeepsTheOldResult(t *testing.T) {
	u := newUser(t, shop)
	u.ok(scanWith(fakellm.New(t, fakellm.Analyst).URL)...)
	gittest.Write(t, u.dir, map[string]string{"mail/send.py": "def send_refund(order):\n    pass\n"})

	ctx, interrupt := context.WithCancel(t.Context())
	server := fakellm.New(t, func(fakellm.Call) fakellm.Response {
		interrupt()
		return fakellm.Response{Fault: fakellm.Hang}
	})
	var log strings.Builder
	if status := run(ctx, scanWith(server.URL), u.environ(), io.Discard, &log); status != exitPartial {
		t.Errorf("the status is %d", status)
	}
	wantText(t, log.String(), "interrupted", "scan again")
	wantText(t, u.ok("show"), "[stale]")
	wantFields(t, u.ok("export", "mail"), map[string]string{
		"stale": "true", "stale_reason": `"not analysed yet: interrupted"`, "responsibilities.elements.functions": `["send_receipt"]`,
		"metadata.analyst": `"openai:fake"`, "metadata.tool_reads.start_line": "1", "metadata.tool_reads.end_line": "2", "metadata.tool_reads.reason": "*",
	})
}

func TestRevisionsAndURLs(t *testing.T) {
	u := newUser(t, shop)
	gittest.Run(t, u.dir, "init")
	gittest.Commit(t, u.dir, shop)
	u.ok("scan")
	committed := u.ok("export")
	gittest.Write(t, u.dir, map[string]string{"mail/send.py": "def edited():\n    pass\n"})

	url := "file://" + u.dir
	for _, args := range [][]string{{".", "--rev", "HEAD"}, {url}} {
		wantFields(t, u.ok(append([]string{"scan", "--json"}, args...)...), map[string]string{"files.cached": "2", "commit": "*"})
		if got := u.ok("export", args[0]); got != committed {
			t.Errorf("%q gave:\n%s\nwant:\n%s", args, got, committed)
		}
	}
	wantText(t, u.ok("show", url+"/mail/send.py"), "send_receipt")
	u.run(exitFailed, "scan", "--rev", "--output=written")

	stdout, stderr := u.run(exitFailed, "scan", "http://me:hunter2@127.0.0.1:1/shop.git")
	if strings.Contains(stdout+stderr, "hunter2") {
		t.Errorf("the password is in %q", stdout+stderr)
	}
}
