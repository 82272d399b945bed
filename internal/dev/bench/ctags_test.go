//go:build linux

package bench

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"irisd/internal/index/links"
	"irisd/store"
)

// BenchmarkCtags runs the real command beside universal-ctags, on a copy of
// each tree. IRISD_BENCH_TYPESCRIPT, IRISD_BENCH_JAVA and IRISD_BENCH_RUST name
// the trees of those languages.
func BenchmarkCtags(b *testing.B) {
	if !strings.HasPrefix(outputOrSkip(b, "ctags", "--version"), "Universal Ctags") {
		b.Skip("the ctags on the path is not universal-ctags")
	}
	irisd := buildIrisd(b)
	b.Run("go", func(b *testing.B) {
		compareWithCtags(b, irisd, goSource(b), ".go", "func addedLater%d() {}")
	})
	b.Run("python", func(b *testing.B) {
		compareWithCtags(b, irisd, pythonLibrary(b), ".py", "def added_later_%d(): pass")
	})
	for _, c := range []struct{ language, extension, addition string }{
		{"TypeScript", ".ts", "export function addedLater%d() {}"},
		{"Java", ".java", "class AddedLater%d { void run() {} }"},
		{"Rust", ".rs", "fn added_later_%d() {}"},
	} {
		b.Run(strings.ToLower(c.language), func(b *testing.B) {
			variable := "IRISD_BENCH_" + strings.ToUpper(c.language)
			tree := os.Getenv(variable)
			if tree == "" {
				b.Skipf("set %s to a folder of %s", variable, c.language)
			}
			compareWithCtags(b, irisd, tree, c.extension, c.addition)
		})
	}
}

func compareWithCtags(b *testing.B, irisd, tree, extension, addition string) {
	root := copyTree(b, tree)
	db := filepath.Join(b.TempDir(), "irisd.db")
	time.Sleep(statTrustDelay)
	tags := filepath.Join(b.TempDir(), "tags")
	scan := func(wantAnalyzed int) usage {
		c := measure(b, irisd, "scan", root, "--db", db, "--json")
		if got := scanOf(b, c).Files.Analyzed; wantAnalyzed >= 0 && got != wantAnalyzed {
			b.Fatalf("the scan analysed %d files, want %d", got, wantAnalyzed)
		}
		return c
	}

	// The two take turns, since a machine's speed drifts.
	const turns = 7
	ctagsRuns := make([]usage, turns)
	cold := median(turns, func(i int) usage {
		// ctags would pass over .tsx files, which irisd analyses.
		ctagsRuns[i] = measure(b, "ctags", "--map-TypeScript=+.tsx", "-R", "-f", tags, root)
		check(b, os.RemoveAll(db))
		return scan(-1)
	})
	ctags := median(turns, func(i int) usage { return ctagsRuns[i] })
	coldSize := sizeOf(b, db)
	unchanged := median(30, func(int) usage { return scan(0) })
	growth := sizeOf(b, db)/coldSize - 1

	var source float64
	var editable []string
	for _, e := range analysedEntries(b, db, root) {
		path := filepath.Join(root, e.Path)
		source += sizeOf(b, path)
		if filepath.Ext(path) == extension {
			editable = append(editable, path)
		}
	}
	const edits = 9
	edited := median(edits, func(i int) usage {
		path := editable[(2*i+1)*len(editable)/(2*edits)]
		text, err := os.ReadFile(path)
		check(b, err)
		check(b, os.WriteFile(path, fmt.Appendf(text, "\n"+addition+"\n", i), 0o644))
		return scan(1)
	})

	// The most used file is the one whose dependants take longest to list.
	impact := median(3, func(int) usage {
		return measure(b, irisd, "impact", filepath.Join(root, mostUsed(b, db, root)), "--db", db)
	})

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ctags.cpu.Seconds(), "ctags-cpu-s")
	for name, c := range map[string]usage{"cold": cold, "unchanged": unchanged, "edited": edited, "impact": impact} {
		b.ReportMetric(c.cpu.Seconds(), name+"-cpu-s")
		b.ReportMetric(c.cpu.Seconds()/ctags.cpu.Seconds(), name+"/ctags")
	}
	b.ReportMetric(cold.cores(), "cold-cores")
	b.ReportMetric(float64(cold.resident)/1e6, "cold-peak-MB")
	b.ReportMetric(source/1e6, "source-MB")
	b.ReportMetric(coldSize/source, "db/source")
	b.ReportMetric(100*growth, "growth-%")
}

func mostUsed(b *testing.B, file, root string) string {
	db, err := store.OpenExisting(file)
	check(b, err)
	scan, err := db.CurrentScan(root)
	check(b, err)
	graph, err := links.Open(db, scan)
	check(b, err)
	return slices.MaxFunc(graph.Files(), func(x, y string) int { return len(graph.To(x)) - len(graph.To(y)) })
}

// copyTree copies a tree's regular files, without its history, installed
// packages or byte code.
func copyTree(b *testing.B, tree string) string {
	root, err := filepath.EvalSymlinks(b.TempDir())
	check(b, err)
	from := os.DirFS(tree)
	check(b, fs.WalkDir(from, ".", func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && slices.Contains([]string{".git", "site-packages", "__pycache__", "node_modules"}, entry.Name()):
			return fs.SkipDir
		case entry.IsDir():
			return os.MkdirAll(filepath.Join(root, path), 0o755)
		case !entry.Type().IsRegular():
			return nil
		}
		data, err := fs.ReadFile(from, path)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(root, path), data, 0o644)
	}))
	return root
}
