package bench

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
	"irisd/internal/record"
	"irisd/internal/text/tokens"
	"irisd/llm"
	"irisd/pipeline"
	"irisd/store"
)

// A corpus is source files by their relative paths.
type corpus map[string]string

func output(b *testing.B, command ...string) string {
	b.Helper()
	out, err := exec.Command(command[0], command[1:]...).Output()
	if err != nil {
		b.Skipf("%s: %v", strings.Join(command, " "), err)
	}
	return strings.TrimSpace(string(out))
}

// load reads the files with an extension in some folders below root.
func load(b *testing.B, root, extension string, folders ...string) corpus {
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
		if err != nil {
			b.Fatal(err)
		}
	}
	return files
}

func goSource(b *testing.B) string { return filepath.Join(output(b, "go", "env", "GOROOT"), "src") }

func goNet(b *testing.B) corpus { return load(b, goSource(b), ".go", "net") }

func pythonLibrary(b *testing.B) string {
	return output(b, "python3", "-c", "import sysconfig; print(sysconfig.get_path('stdlib'))")
}

func pythonPackages(b *testing.B) corpus {
	return load(b, pythonLibrary(b), ".py", "asyncio", "email", "http", "json", "logging")
}

// write saves the corpus in a new folder.
func (c corpus) write(b *testing.B) string {
	dir := b.TempDir()
	for path, text := range c {
		path = filepath.Join(dir, path)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			b.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			b.Fatal(err)
		}
	}
	return dir
}

// A rig scans into a database of its own, with a fake model that reads all it
// is offered and counts the tokens that reach it.
type rig struct {
	*testing.B
	db      *store.DB
	options pipeline.Options
	server  *fakellm.Server
	seen    int // the calls that takeAsked has looked at
}

// takeAsked returns the paths that requests have named since it was last called.
func (r *rig) takeAsked() map[string]bool {
	asked := map[string]bool{}
	for _, call := range r.server.Calls()[r.seen:] {
		r.seen++
		for _, f := range call.Files() {
			asked[f.Path] = true
		}
	}
	return asked
}

func newRig(b *testing.B, strategy string) *rig {
	db, err := store.Open(filepath.Join(b.TempDir(), "irisd.db"))
	if err != nil {
		b.Fatal(err)
	}
	server := fakellm.New(b, func(c fakellm.Call) fakellm.Response {
		const framing = 12 // roles and separators
		response := fakellm.Analyst(c)
		response.Input = tokens.Count(c.System) + tokens.Count(c.User) + tokens.Count(string(c.Schema)) + framing
		response.Output = tokens.Count(response.Text)
		return response
	})
	model := llm.Config{Model: "openai:fake", BaseURL: server.URL, APIKey: fakellm.Key}
	return &rig{B: b, db: db, server: server, options: pipeline.Options{Model: model, Strategy: strategy}}
}

func (r *rig) scan(target string) *pipeline.Report {
	r.Helper()
	scanner, err := pipeline.New(r.options)
	if err != nil {
		r.Fatal(err)
	}
	report, err := scanner.Scan(r.Context(), r.db, target)
	if err != nil || report.Files.Failed > 0 {
		r.Fatalf("the scan of %s failed: %v", target, err)
	}
	return report
}

// results returns the result of each entry that has one.
func (r *rig) results(report *pipeline.Report) []*record.Result {
	var keys []record.FileKey
	for _, e := range report.Entries {
		if e.HasResult() {
			keys = append(keys, e.ResultKey())
		}
	}
	results, err := r.db.Results(keys)
	if err != nil {
		r.Fatal(err)
	}
	for _, result := range results {
		result.Trail.Requests = nil // no two databases have the same ids
	}
	return results
}

func percent(part, whole int) float64 { return 100 * float64(part) / float64(whole) }
