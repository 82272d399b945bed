package bench

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
	"irisd/internal/dev/gittest"
	"irisd/internal/record"
	"irisd/internal/text/tokens"
	"irisd/llm"
	"irisd/pipeline"
	"irisd/store"
)

// A corpus is source files by their relative paths.
type corpus map[string]string

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// outputOrSkip runs a tool that may not be installed.
func outputOrSkip(b *testing.B, command ...string) string {
	b.Helper()
	out, err := exec.Command(command[0], command[1:]...).Output()
	if err != nil {
		b.Skipf("%s: %v", strings.Join(command, " "), err)
	}
	return strings.TrimSpace(string(out))
}

// readCorpus reads the files with an extension in some folders below root.
func readCorpus(b *testing.B, root, extension string, folders ...string) corpus {
	files := corpus{}
	for _, folder := range folders {
		err := fs.WalkDir(os.DirFS(root), folder, func(path string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() || filepath.Ext(path) != extension {
				return err
			}
			text, err := os.ReadFile(filepath.Join(root, path))
			files[path] = string(text)
			return err
		})
		check(b, err)
	}
	return files
}

func goSource(b *testing.B) string {
	return filepath.Join(outputOrSkip(b, "go", "env", "GOROOT"), "src")
}

func goNet(b *testing.B) corpus { return readCorpus(b, goSource(b), ".go", "net") }

func pythonLibrary(b *testing.B) string {
	return outputOrSkip(b, "python3", "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))")
}

func pythonPackages(b *testing.B) corpus {
	return readCorpus(b, pythonLibrary(b), ".py", "asyncio", "email", "http", "json", "logging")
}

// write saves the corpus in a new folder.
func (c corpus) write(b *testing.B) string {
	dir := b.TempDir()
	gittest.Write(b, dir, c)
	return dir
}

// A fixture scans into a database of its own, with a fake model that asks to
// read everything and reports the real number of tokens.
type fixture struct {
	*testing.B
	db      *store.DB
	dbPath  string
	options pipeline.Options
	server  *fakellm.Server
	seen    int // the calls that takeAsked has looked at
}

// takeAsked returns the paths that requests have named since it was last called.
func (r *fixture) takeAsked() map[string]bool {
	asked := map[string]bool{}
	for _, call := range r.server.Calls()[r.seen:] {
		r.seen++
		for _, f := range call.Files() {
			asked[f.Path] = true
		}
	}
	return asked
}

func newFixture(b *testing.B, strategy string) *fixture {
	db, dbPath := newDB(b)
	server := fakellm.New(b, func(c fakellm.Call) fakellm.Response {
		const framing = 12 // roles and separators
		response := fakellm.Analyst(c)
		response.Input = tokens.Count(c.System) + tokens.Count(c.User) + tokens.Count(string(c.Schema)) + framing
		response.Output = tokens.Count(response.Text)
		return response
	})
	model := llm.Config{Model: "openai:fake", BaseURL: server.URL, APIKey: fakellm.Key}
	return &fixture{B: b, db: db, dbPath: dbPath, server: server, options: pipeline.Options{Model: model, Strategy: strategy}}
}

func (r *fixture) scan(target string) *pipeline.Report {
	r.Helper()
	report := scanWith(r.B, r.options, r.db, target)
	if report.Files.Failed > 0 {
		r.Fatalf("%d files of %s failed", report.Files.Failed, target)
	}
	return report
}

// results returns the result of each entry that has one.
func (r *fixture) results(report *pipeline.Report) []*record.Result {
	var keys []record.FileKey
	for _, e := range withResults(report.Entries) {
		keys = append(keys, e.ResultKey())
	}
	results, err := r.db.Results(keys)
	check(r.B, err)
	for _, result := range results {
		result.Trail.Requests = nil // no two databases have the same ids
	}
	return results
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(whole) }

func newDB(b *testing.B) (db *store.DB, path string) {
	path = filepath.Join(b.TempDir(), "irisd.db")
	db, err := store.Open(path)
	check(b, err)
	return db, path
}

func scanWith(b *testing.B, options pipeline.Options, db *store.DB, target string) *pipeline.Report {
	b.Helper()
	scanner, err := pipeline.New(options)
	check(b, err)
	report, err := scanner.Scan(b.Context(), db, target)
	check(b, err)
	return report
}

func withResults(entries []record.Entry) []record.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e record.Entry) bool { return !e.HasResult() })
}

// analysedEntries returns the files that have a result in the latest scan of root.
func analysedEntries(b *testing.B, dbPath, root string) []record.Entry {
	db, err := store.OpenExisting(dbPath)
	check(b, err)
	scan, err := db.LatestScan(root)
	check(b, err)
	entries, err := db.Entries(scan.Snapshot, "")
	check(b, err)
	return withResults(entries)
}

// buildIrisd returns the path of the command, built from this checkout unless
// IRISD_BENCH_BINARY names another to compare with.
func buildIrisd(b *testing.B) string {
	path := os.Getenv("IRISD_BENCH_BINARY")
	if path == "" {
		path = filepath.Join(b.TempDir(), "irisd")
		execute(b, "go", "build", "-o", path, "irisd/cmd/irisd")
	}
	return path
}

func sizeOf(b *testing.B, path string) float64 {
	info, err := os.Stat(path)
	check(b, err)
	return float64(info.Size())
}
