package bench

import (
	"encoding/csv"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"irisd/internal/text/decode"
	"irisd/internal/text/lex"
	"irisd/stages/outline"
)

// BenchmarkKwic scans Go's source tree with the real command. It requires kwic
// to find what lexing the files on disk finds, and for a rare name to take less
// time than ripgrep.
func BenchmarkKwic(b *testing.B) {
	root, err := filepath.EvalSymlinks(goSource(b))
	check(b, err)
	irisd := buildIrisd(b)
	db := filepath.Join(b.TempDir(), "irisd.db")
	execute(b, irisd, "scan", root, "--include-generated", "--db", db)

	rare := []string{"ErrShortBuffer", "NewTicker", "sigtramp"}
	names := append([]string{"Unlock", "ctx", "μ", "size_t"}, rare...)
	want := findByLexing(b, db, root, names)
	for _, name := range names {
		b.Run(name, func(b *testing.B) {
			kwic := []string{irisd, "kwic", name, "--repo", root, "--db", db}
			rows, err := csv.NewReader(strings.NewReader(execute(b, append(kwic, "--csv")...))).ReadAll()
			check(b, err)
			var got []string
			for _, row := range rows[1:] {
				got = append(got, row[1]+":"+row[2])
			}
			if len(got) == 0 || !slices.Equal(got, want[name]) {
				b.Fatalf("kwic finds %d uses and plain lexing %d, or they are in other places", len(got), len(want[name]))
			}
			outputOrSkip(b, "rg", "--version")
			var ours, theirs []float64
			for range 15 {
				ours = append(ours, millisecondsFor(b, kwic...))
				theirs = append(theirs, millisecondsFor(b, "rg", "-w", name, root))
			}
			kwicTime := quantile(ours, 0.5)
			rgTime := quantile(theirs, 0.5)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(float64(len(got)), "uses")
			b.ReportMetric(kwicTime, "kwic-ms")
			b.ReportMetric(rgTime, "rg-ms")
			if slices.Contains(rare, name) && kwicTime >= rgTime {
				b.Errorf("kwic takes %.0f ms, and rg only %.0f", kwicTime, rgTime)
			}
		})
	}
}

func execute(b *testing.B, command ...string) string {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), command[0], command[1:]...)
	var log strings.Builder
	cmd.Stderr = &log
	out, err := cmd.Output()
	if err != nil {
		b.Fatalf("%s: %v\n%s", strings.Join(command, " "), err, &log)
	}
	return string(out)
}

func millisecondsFor(b *testing.B, command ...string) float64 {
	start := time.Now()
	execute(b, command...)
	return time.Since(start).Seconds() * 1000
}

// findByLexing returns the places of each name in the files that were analysed.
// It takes only their paths and languages from the database.
func findByLexing(b *testing.B, path, root string, names []string) map[string][]string {
	places := map[string][]string{}
	for _, e := range analysedEntries(b, path, root) {
		raw, err := os.ReadFile(filepath.Join(root, e.Path))
		check(b, err)
		text, _, err := decode.Text(raw)
		check(b, err)
		lines := lex.SplitLines(text)
		for _, token := range outline.Lookup(e.Outline, e.Language).Tokens(text) {
			if word := token.Text(text); slices.Contains(names, word) {
				places[word] = append(places[word], fmt.Sprint(e.Path, ":", lines.At(int(token.Start))))
			}
		}
	}
	return places
}
