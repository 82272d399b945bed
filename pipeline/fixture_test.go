package pipeline

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"irisd/internal/fakellm"
	"irisd/internal/git/gittest"
	"irisd/internal/record"
	"irisd/llm"
	"irisd/store"
)

// A fixture is a folder to scan, and a database outside it.
type fixture struct {
	*testing.T
	dir     string
	db      *store.DB
	options Options
}

// newFixture makes a folder of n small files, f00.py and on.
func newFixture(t *testing.T, n int) *fixture {
	db, err := store.Open(filepath.Join(gittest.Isolate(t), "irisd.db"))
	if err != nil {
		t.Fatal(err)
	}
	f := &fixture{T: t, dir: t.TempDir(), db: db}
	for i := range n {
		f.write(fmt.Sprintf("f%02d.py", i), functions(fmt.Sprint("order", i), 1))
	}
	return f
}

// functions returns Python source whose names are clear enough for the screen.
func functions(noun string, n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, "def print_invoice_%s_%d(customer, address):\n    return customer + address\n\n", noun, i)
	}
	return b.String()
}

func (f *fixture) write(path, text string) { gittest.Write(f, f.dir, map[string]string{path: text}) }

// serve has later scans ask a new fake model.
func (f *fixture) serve(answer func(fakellm.Call) fakellm.Response) *fakellm.Server {
	server := fakellm.New(f, answer)
	f.options.Model = llm.Config{Model: "openai:fake", BaseURL: server.URL, APIKey: fakellm.Key}
	return server
}

func (f *fixture) try(ctx context.Context) (*Report, error) {
	f.Helper()
	scanner, err := New(f.options)
	if err != nil {
		f.Fatal(err)
	}
	return scanner.Scan(ctx, f.db, f.dir)
}

// scan runs a scan that must reach its end with these counts.
func (f *fixture) scan(want record.FileCounts) *Report {
	f.Helper()
	report, err := f.try(f.Context())
	if err != nil {
		f.Fatal(err)
	}
	if report.Files != want {
		f.Fatalf("counts are %+v, want %+v", report.Files, want)
	}
	return report
}

func (f *fixture) result(e record.Entry) *record.Result {
	f.Helper()
	results, err := f.db.Results([]record.FileKey{e.ResultKey()})
	if err != nil || results[0] == nil {
		f.Fatalf("%s has no result: %v", e.Path, err)
	}
	return results[0]
}

// about gives a response to every call that asks about path, and answers the
// others well.
func about(path string, response fakellm.Response) func(fakellm.Call) fakellm.Response {
	return func(c fakellm.Call) fakellm.Response {
		if slices.ContainsFunc(c.Files(), func(f fakellm.File) bool { return f.Path == path }) {
			return response
		}
		return fakellm.Analyst(c)
	}
}

func wantText(t *testing.T, got string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(got, part) {
			t.Errorf("%q lacks %q", got, part)
		}
	}
}

// aboutFiles drops the calls that ask for summaries.
func aboutFiles(calls []fakellm.Call) []fakellm.Call {
	return slices.DeleteFunc(calls, func(c fakellm.Call) bool { return c.SchemaName == "iris_summary" })
}
