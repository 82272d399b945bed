package links_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"irisd/internal/index/links"
	"irisd/internal/record"
	"irisd/pipeline"
	"irisd/store"
)

// An archive is a small repository in one file: a comment, and then each file after a
// line "-- PATH --". The last, named "want", is what describe must say of the others.
type archive struct {
	path  string
	files map[string]string
	want  string
}

const wantLine = "-- want --\n"

var fileLine = regexp.MustCompile(`(?m)^-- (.+) --\n`)

func eachArchive(t *testing.T, test func(*testing.T, archive)) {
	paths, err := filepath.Glob("testdata/*.txt")
	if err != nil || len(paths) == 0 {
		t.Fatalf("found %d archives: %v", len(paths), err)
	}
	for _, path := range paths {
		t.Run(strings.TrimSuffix(filepath.Base(path), ".txt"), func(t *testing.T) {
			t.Parallel()
			test(t, readArchive(t, path))
		})
	}
}

func readArchive(t *testing.T, path string) archive {
	text, want, _ := strings.Cut(string(must(os.ReadFile(path))(t)), wantLine)
	a := archive{path: path, files: map[string]string{}, want: want}
	contents := fileLine.Split(text, -1)[1:]
	for i, name := range fileLine.FindAllStringSubmatch(text, -1) {
		a.files[name[1]] = contents[i]
	}
	return a
}

func must[T any](v T, err error) func(*testing.T) T {
	return func(t *testing.T) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return v
	}
}

// A repository is a folder and the database that it is scanned into.
type repository struct {
	t      *testing.T
	root   string
	db     *store.DB
	dbPath string
	files  map[string]string
}

func newRepository(t *testing.T) *repository {
	dbPath := filepath.Join(t.TempDir(), "irisd.db")
	db := must(store.Open(dbPath))(t)
	return &repository{t: t, root: filepath.Join(t.TempDir(), "project"), db: db, dbPath: dbPath}
}

// scan makes the folder hold these files and no others, and scans it.
func (r *repository) scan(files map[string]string) *record.Scan {
	r.t.Helper()
	for name := range r.files {
		if _, stays := files[name]; !stays {
			must(0, os.Remove(filepath.Join(r.root, name)))(r.t)
		}
	}
	for name, text := range files {
		if old, ok := r.files[name]; !ok || old != text {
			path := filepath.Join(r.root, name)
			must(0, os.MkdirAll(filepath.Dir(path), 0o755))(r.t)
			must(0, os.WriteFile(path, []byte(text), 0o644))(r.t)
		}
	}
	r.files = maps.Clone(files)
	scanner := must(pipeline.New(pipeline.Options{AllowEmpty: true}))(r.t)
	report := must(scanner.Scan(r.t.Context(), r.db, r.root))(r.t)
	for _, entry := range must(r.db.Entries(report.Snapshot, ""))(r.t) {
		if entry.Failed != "" {
			r.t.Errorf("%s failed: %s\n%s", entry.Path, entry.Failed, files[entry.Path])
		}
	}
	return must(r.db.CurrentScan(report.Root))(r.t)
}

func (r *repository) open(scan *record.Scan) *links.Graph { return must(links.Open(r.db, scan))(r.t) }

// describe lists each file's imports, and what each of its declarations mentions:
// "Name" in the same file, "PATH:Name" in another, "()" after a call, "~" before a
// guess and "?" before a method that could not be resolved.
func describe(t *testing.T, g *links.Graph) string {
	var b strings.Builder
	list := func(label string, items []string) {
		if len(items) > 0 {
			fmt.Fprintf(&b, "  %s: %s\n", label, strings.Join(items, " "))
		}
	}
	for _, path := range g.Files() {
		fmt.Fprintln(&b, path)
		var imports []string
		for _, link := range g.From(path) {
			if link.Kinds&links.Import != 0 {
				imports = append(imports, link.To)
			}
		}
		list("(imports)", imports)
		list("(outside)", g.Outside(path))
		list("(missing)", g.Missing(path))
		if slices.ContainsFunc(g.Missing(path), func(name string) bool { return strings.Contains(name, "a bug in irisd") }) {
			t.Errorf("%s: %s", path, g.Missing(path))
		}
		var holders []string
		mentions := map[string][]string{}
		for _, ref := range must(g.References(path))(t) {
			if mentions[ref.From] == nil {
				holders = append(holders, ref.From)
			}
			if text := describeReference(path, ref); !slices.Contains(mentions[ref.From], text) {
				mentions[ref.From] = append(mentions[ref.From], text)
			}
		}
		for _, holder := range holders {
			if holder == "" {
				list("(top)", mentions[holder])
			} else {
				list(holder, mentions[holder])
			}
		}
	}
	return b.String()
}

func describeReference(path string, ref links.Reference) string {
	text := ref.Name
	switch {
	case ref.File == "":
		text = "?" + text
	case ref.File != path:
		text = ref.File + ":" + text
	}
	if ref.Guess {
		text = "~" + text
	}
	if ref.Call {
		text += "()"
	}
	return text
}
