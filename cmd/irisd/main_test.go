package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"irisd/internal/version"
)

func TestCommandLine(t *testing.T) {
	u := newUser(t, shop)
	for _, c := range []struct {
		line   string
		status int
		says   []string
	}{
		{"--version", exitDone, []string{"irisd version " + version.Current()}},
		{"completion bash", exitDone, []string{"__start_irisd"}},
		{"completion zsh", exitDone, []string{"#compdef irisd"}},
		{"__complete scan --strategy t", exitDone, []string{"two-stage"}},
		{"outline cart/total.go", exitDone, []string{"func (c *Cart) Total()", "Total adds up the items.", "see also:"}},
		{"show", exitFailed, []string{"no database", "run irisd scan first"}},
		{"scan absent", exitFailed, []string{"absent", "does not exist", "check the path"}},
		{"export", exitFailed, []string{"no scan covers", "run irisd scan"}},
		{"scan absent mail", exitPartial, []string{"absent", "check the path"}},
		{"show mail/absent.py", exitFailed, []string{"has no absent.py", "scan again"}},
		{"outline absent.go", exitFailed, []string{"no such file", "check the path"}},
		{"outline cart", exitFailed, []string{"not a regular file", "irisd scan"}},
		{"outline notes.bin", exitFailed, []string{"binary data"}},
		{"scna", exitUsage, []string{"unknown command", "scan", "irisd --help"}},
		{"serch", exitUsage, []string{"; did you mean search or serve?"}},
		{"scan --frob", exitUsage, []string{"unknown flag", "irisd scan --help"}},
		{"show a b", exitUsage, []string{"at most 1"}},
		{"scan --model gpt", exitUsage, []string{"openai:NAME"}},
		{"scan --strategy fast", exitUsage, []string{"choose adaptive"}},
		{"scan --jobs -1", exitUsage, []string{"1 or more"}},
		{"scan --request-tokens 5", exitUsage, []string{"800 or more"}},
		{"scan --exclude [a", exitUsage, []string{"malformed", "close its brackets"}},
	} {
		said, complaint := u.run(c.status, strings.Fields(c.line)...)
		if c.status != exitDone {
			said = complaint
		}
		wantText(t, said, c.says...)
	}
}

func TestDatabaseLocation(t *testing.T) {
	u, dir := newUser(t, shop), t.TempDir()
	want := func(path string, args ...string) {
		t.Helper()
		u.ok(append([]string{"scan"}, args...)...)
		if info, err := os.Stat(filepath.Join(dir, path)); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s is %v, %v; want a file of mode 0600", path, info, err)
		}
	}
	u.env = map[string]string{}
	_, log := u.run(exitFailed, "scan")
	wantText(t, log, "HOME is not set", "--db")
	u.env["XDG_DATA_HOME"] = dir
	want("irisd/irisd.db")
	u.env["IRISD_DB"] = filepath.Join(dir, "env.db")
	want("env.db")
	want("flag.db", "--db", filepath.Join(dir, "flag.db"))
}

func TestJSONFields(t *testing.T) {
	u := newUser(t, shop)
	wantFields(t, u.ok("scan", "--json"), map[string]string{
		"scan": "*", "root": `"` + u.dir + `"`, "requests": "0", "cost_usd": "0",
		"files.analyzed": "2", "files.reused": "0", "files.cached": "0", "files.skipped": "1", "files.failed": "0",
		"tokens": `{"source":0,"input":0,"cached_input":0,"output":0}`,
	})
	wantFields(t, u.ok("scan", "--json"), map[string]string{"files.analyzed": "0", "files.cached": "2"})

	lines := strings.SplitAfter(u.ok("export"), "\n")
	if len(lines) != 4 || lines[0] != u.ok("show", "cart/total.go", "--json") {
		t.Fatalf("export is %q, want three lines that agree with show", lines)
	}
	wantFields(t, lines[0], map[string]string{
		"path": `"cart/total.go"`, "language": `"go"`, "hash": "*", "file_intent": "*",
		"responsibilities.id": "*", "responsibilities.label": "*", "responsibilities.description": "*", "responsibilities.ranges": "*",
		"responsibilities.elements": `{"functions":["Cart.Total"],"state":[],"imports":["math/big"],"types":["Cart"],"constants":[]}`,
		"metadata.analyst":          `"local"`, "metadata.notes": `""`, "metadata.tool_reads": "[]",
	})
	wantText(t, lines[2], `{"path":"notes.bin","skipped":"binary data"}`)
	wantFields(t, u.ok("show", "mail", "--json"), map[string]string{"path": `"mail"`, "files.path": `"mail/send.py"`, "files.file_intent": "*"})
	wantFields(t, u.ok("outline", "mail/send.py", "--json"), map[string]string{
		"type": `"Program"`, "line_range": "[1,2]", "fields.body.type": "*", "fields.body.name": `"send_receipt"`,
		"fields.body.line": "1", "fields.body.line_range": "[1,2]", "fields.body.signature": "*", "fields.body.see_also": "[]",
		"fields.body.leading_comment": "null", "fields.body.trailing_comment": "null", "fields.body.inline_comment": "null",
	})
}
