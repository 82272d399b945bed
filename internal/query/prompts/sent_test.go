package prompts_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http/httptest"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dispatch/requestlog"
	"irisd/internal/query/prompts"
	"irisd/internal/query/replay"
	"irisd/llm"
	"irisd/llm/trace"
	"irisd/pipeline"
	"irisd/store"
)

// shop needs both stages. Line 2 is read, line 5 is in the outline, and line 6
// stays at home.
var shop = "def do(x):\n    y = x * 41 + len('größe 🛒')\n    return y\n\n" + func() (text string) {
	for i := range 12 {
		text += fmt.Sprintf("def print_invoice_%d(customer, address):\n    return customer + address + %d\n\n", i, i)
	}
	return text
}()

func TestStoredPromptsAreWhatArrived(t *testing.T) {
	for _, mode := range []string{"native", "json", "batch", "batch json"} {
		t.Run(mode, func(t *testing.T) {
			f := newFixture(t, map[string]string{"a.py": shop, "données/é.py": "def greet():\n    return 'é'\n"})
			form, batched := strings.CutPrefix(mode, "batch")
			f.options.Batch, f.options.Model.Form = batched, strings.TrimSpace(form)
			f.options.Model.BaseURL += "?token=not-for-the-record"
			report := f.scan()
			requests, err := prompts.List(f.db, prompts.Filter{Scan: report.ID[:8]})
			f.check(err)
			if len(requests) != len(f.server.Calls()) {
				t.Fatalf("%d requests are recorded, and %d arrived", len(requests), len(f.server.Calls()))
			}
			for _, r := range requests {
				p, err := requestlog.Load(f.db, r.ID[:13])
				f.check(err)
				f.check(p.IR.CheckTiling())
				texts := p.IR.Texts()
				at := slices.IndexFunc(f.server.Calls(), func(c fakellm.Call) bool { return c.System == texts[0] && c.User == texts[1] })
				if at < 0 || p.Server != f.server.URL || p.Attempts != 1 || p.Usage.Input == 0 || !json.Valid(p.Schema) || !json.Valid([]byte(p.Answer)) {
					t.Errorf("got %+v with %q", p.Request, texts)
				}
			}
			ids, err := prompts.Behind(f.db, report.Entries[0])
			f.check(err)
			last, err := prompts.Find(f.db, filepath.Join(f.dir, "a.py"))
			f.check(err)
			if len(ids) != 2 || last.ID != ids[1] || last.Stage != "iris_analysis" {
				t.Errorf("behind a.py are %v, and last %+v", ids, last.Request)
			}
			if below, _ := prompts.List(f.db, prompts.Filter{Path: "données"}); len(below) != 1 {
				t.Errorf("%d requests are about the folder, want 1", len(below))
			}
			for _, id := range []string{"", "zz", "ffffffff-f"} {
				if _, err := requestlog.Load(f.db, id); !errors.Is(err, store.ErrNotFound) {
					t.Errorf("loading %q gives %v", id, err)
				}
			}
		})
	}
}

// want checks how many requests held a line, and how many of those held it whole.
func (f *fixture) want(path string, number, sent, whole int) *prompts.Line {
	f.Helper()
	line := f.line(path, number)
	wholes := slices.DeleteFunc(slices.Clone(line.Requests), func(s prompts.Sending) bool { return !s.Whole })
	if len(line.Requests) != sent || len(wholes) != whole || line.Sent != (sent > 0) {
		f.Errorf("%s:%d is %+v, want %d requests and %d whole", path, number, line, sent, whole)
	}
	return line
}

func TestALineIsFollowedThroughCopiesRenamesAndEdits(t *testing.T) {
	f := newFixture(t, map[string]string{"a.py": shop, "copy.py": shop})
	f.scan()
	for _, path := range []string{"a.py", "copy.py"} {
		f.want(path, 2, 1, 1)
		f.want(path, 4, 0, 0)
		f.want(path, 5, 1, 0)
		f.want(path, 6, 0, 0)
	}

	// Renamed and moved down, with its answers reused.
	f.remove("a.py")
	f.write("b.py", "\n\n"+shop)
	// The copy was in no request under its own name, and now reads otherwise.
	f.write("copy.py", strings.Replace(shop, "x * 41", "x * 42", 1))
	if line := f.want("copy.py", 2, 1, 1); !line.Changed {
		t.Error("the edit on disk went unnoticed")
	}
	if report := f.scan(); report.Files.Reused != 1 {
		t.Fatalf("counts are %+v", report.Files)
	}
	if s := f.want("b.py", 4, 1, 1).Requests[0]; s.Line != 2 || filepath.Base(s.Path) != "a.py" {
		t.Errorf("got %+v", s)
	}
	f.want("b.py", 8, 0, 0)
	if line := f.want("copy.py", 2, 2, 1); line.Changed || !strings.Contains(line.Requests[1].Was, "41") {
		t.Errorf("got %+v", line)
	}
	if line := f.line("a.py", 2); !line.Gone || !line.Sent {
		t.Errorf("the deleted file is %+v", line)
	}

	f.options.Exclude = []string{"b.py"}
	f.scan()
	f.want("b.py", 4, 1, 1)

	// Another root, before it is scanned and after a scan with no model.
	f.dir = t.TempDir()
	f.write("c.py", shop)
	f.write("notes.bin", "\x00\x00\x00\x01")
	if !f.line("c.py", 2).Sent {
		t.Error("an unscanned copy is said never to have left")
	}
	f.options.Model.Model = "local"
	f.scan()
	if !f.line("c.py", 2).Sent || f.line("c.py", 6).Sent || f.line("notes.bin", 1).Sent {
		t.Error("the lines of another root are wrong")
	}
	if _, err := prompts.FindLine(f.db, filepath.Join(f.dir, "c.py"), 999); err == nil {
		t.Error("a line past the end was accepted")
	}
}

func TestAMovedLineIsStillKnown(t *testing.T) {
	first, second := "def open_till():\n    return 'drawer'\n", "def close_shop():\n    lock()\n    dim()\n    leave()\n"
	f := newFixture(t, map[string]string{"a.py": first + second})
	f.scan()
	f.write("a.py", second+first+"def brand_new(): pass\n")
	f.options.Model.Model = "local"
	f.scan()
	f.want("a.py", 2, 1, 1)
	f.want("a.py", 6, 1, 1)
	f.want("a.py", 7, 0, 0)
}

func TestALineIsFollowedThroughHundredsOfEdits(t *testing.T) {
	const functions = 300
	invoices := func(comment string) string {
		var text strings.Builder
		for i := range functions {
			fmt.Fprintf(&text, "def print_invoice_%d(customer, address):\n%s    return customer + address + %d\n\n", i, comment, i)
		}
		return text.String()
	}
	f := newFixture(t, map[string]string{"a.py": invoices("")})
	f.scan()
	f.write("a.py", invoices("    # One page.\n"))
	f.options.Model.Model = "local"
	f.scan()
	// A body stayed at home, though it shares words with every signature.
	signature := 4*functions/2 + 1
	f.want("a.py", signature, 1, 0)
	f.want("a.py", signature+2, 0, 0)
}

func TestARequestIsKnownBeforeItIsAnsweredAndIfItFails(t *testing.T) {
	f := newFixture(t, map[string]string{"a.py": "def open_till():\n    return 'drawer'\n"})
	f.serve(func(fakellm.Call) fakellm.Response {
		line, err := prompts.FindLine(f.db, filepath.Join(f.dir, "a.py"), 2)
		if err != nil || !line.Sent || !line.Requests[0].Unfinished {
			t.Errorf("in flight, the line is %+v, %v", line, err)
		}
		return fakellm.Response{Fault: fakellm.Refused}
	})
	if report := f.scan(); report.Files.Failed != 1 {
		t.Fatalf("counts are %+v", report.Files)
	}
	if s := f.want("a.py", 2, 1, 1).Requests[0]; s.Error == "" || s.Unfinished {
		t.Errorf("got %+v", s)
	}
}

func TestALineIsFollowedThroughRenamesWithEdits(t *testing.T) {
	const conf = "def open_till():\n    return 'drawer'\n"
	f := newFixture(t, map[string]string{"conf.py": conf, "other.py": "X = 1\nW = 2\nV = 3\nU = 4\n"})
	f.scan()
	f.options.Model.Model = "local"
	f.remove("conf.py")
	f.remove("other.py")
	f.write("settings.py", conf+"X = 1\n")
	f.scan()
	f.want("settings.py", 2, 1, 1)
	f.want("settings.py", 3, 0, 0)

	f.remove("settings.py")
	f.write("app/config.py", "Y = 2\n"+conf)
	f.scan()
	if line := f.want("app/config.py", 3, 1, 1); line.Sent && filepath.Base(line.Requests[0].Path) != "conf.py" {
		t.Errorf("got %+v", line)
	}
}

func TestARefusedConnectionSendsNothing(t *testing.T) {
	for _, batched := range []bool{false, true} {
		f := newFixture(t, map[string]string{"a.py": "def open_till():\n    return 'drawer'\n"})
		closed := httptest.NewServer(nil)
		closed.Close()
		f.options.Batch, f.options.Model.BaseURL = batched, closed.URL
		scanner, err := pipeline.New(f.options)
		f.check(err)
		if _, err := scanner.Scan(t.Context(), f.db, f.dir); err == nil {
			t.Fatal("the scan did not stop")
		}
		if line := f.want("a.py", 2, 0, 0); line.Text == "" {
			t.Errorf("the request is not on record: %+v", line)
		}
	}
}

// The stored source keeps this password, but prose loses it on its way out.
const hinted = "Opens the till with the password hunter2x each morning."

// wantMasked checks that the first line of a file left once, without its password.
func (f *fixture) wantMasked(path, stage string) {
	f.Helper()
	line := f.want(path, 1, 1, 0)
	if !strings.Contains(line.Text, "hunter2x") {
		f.Fatalf("the stored line is already masked: %q", line.Text)
	}
	for _, s := range line.Requests {
		if s.Stage != stage || !strings.Contains(s.Text, "Opens the till with the password REDACTED") {
			f.Errorf("got %+v", s)
		}
	}
	for _, call := range f.server.Calls() {
		if strings.Contains(call.User, "hunter2x") {
			f.Errorf("the password was sent in %q", call.User)
		}
	}
}

func TestAPartlyMaskedLineIsFoundInAReplayedTrace(t *testing.T) {
	source := "# " + hinted + "\ndef open_till():\n    pass\n"
	f := newFixture(t, map[string]string{"a.py": source})
	client, err := llm.New(f.options.Model)
	f.check(err)
	f.options.Model.Model = "local"
	f.scan()
	f.want("a.py", 1, 0, 0)

	r := replay.Replay{
		Call:     trace.Call{Messages: []llm.Message{{Role: "user", Text: "Review this:\n" + source}}},
		Variants: []replay.Variant{replay.NoSchema()}, Root: "trace.json", Client: client,
	}
	_, err = r.Run(t.Context(), f.db)
	f.check(err)
	f.wantMasked("a.py", "replay")
	f.want("a.py", 2, 1, 1)
}

func TestAPartlyMaskedLineIsFoundInALocalIntent(t *testing.T) {
	source := "// " + hinted + "\npackage till\n"
	f := newFixture(t, map[string]string{"till/doc.go": source, "till/a.py": shop})
	f.scan()
	f.wantMasked("till/doc.go", "iris_summary")

	// A copy is below no folder that was summarized, so only its intent leads to the request.
	f.dir = t.TempDir()
	f.write("till/doc.go", source)
	f.options.Model.Model = "local"
	f.scan()
	f.wantMasked("till/doc.go", "iris_summary")
}
