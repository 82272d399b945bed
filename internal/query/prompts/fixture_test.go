package prompts_test

import (
	"os"
	"path/filepath"
	"testing"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
	"irisd/internal/query/prompts"
	"irisd/llm"
	"irisd/pipeline"
	"irisd/store"
)

// A fixture is a folder, a database and a fake model.
type fixture struct {
	*testing.T
	dir     string
	db      *store.DB
	server  *fakellm.Server
	options pipeline.Options
}

func newFixture(t *testing.T, files map[string]string) *fixture {
	db, err := store.Open(filepath.Join(gittest.Isolate(t), "irisd.db"))
	f := &fixture{T: t, db: db}
	f.check(err)
	f.dir, err = filepath.EvalSymlinks(t.TempDir())
	f.check(err)
	gittest.Write(t, f.dir, files)
	f.serve(fakellm.Analyst)
	return f
}

func (f *fixture) check(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) serve(answer func(fakellm.Call) fakellm.Response) {
	f.server = fakellm.New(f, answer)
	f.options.Model = llm.Config{Model: "openai:fake", BaseURL: f.server.URL, APIKey: fakellm.Key}
}

func (f *fixture) write(path, text string) { gittest.Write(f, f.dir, map[string]string{path: text}) }

func (f *fixture) remove(path string) { f.check(os.Remove(filepath.Join(f.dir, path))) }

func (f *fixture) scan() *pipeline.Report {
	f.Helper()
	scanner, err := pipeline.New(f.options)
	f.check(err)
	report, err := scanner.Scan(f.Context(), f.db, f.dir)
	f.check(err)
	return report
}

func (f *fixture) line(path string, number int) *prompts.Line {
	f.Helper()
	line, err := prompts.FindLine(f.db, filepath.Join(f.dir, path), number)
	f.check(err)
	return line
}
