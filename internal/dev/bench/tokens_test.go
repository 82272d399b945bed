package bench

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"irisd/internal/record"
	"irisd/pipeline"
)

// BenchmarkTokens measures what a cold scan sends, as a share of the source.
func BenchmarkTokens(b *testing.B) {
	for _, c := range []struct {
		name string
		load func(*testing.B) corpus
	}{{"go", goNet}, {"python", pythonPackages}} {
		for _, strategy := range []string{"adaptive", "two-stage", "full"} {
			b.Run(c.name+"/"+strategy, func(b *testing.B) { measureColdScan(b, c.load(b), strategy) })
		}
		b.Run(c.name+"/numbered", func(b *testing.B) { measureColdScan(b, scramble(b, c.load(b), numbered), "adaptive") })
		b.Run(c.name+"/shuffled", func(b *testing.B) { measureColdScan(b, scramble(b, c.load(b), shuffled), "adaptive") })
	}
}

func measureColdScan(b *testing.B, files corpus, strategy string) {
	dir := files.write(b)
	r := newFixture(b, strategy)
	r.options.DryRun = true
	estimate := r.scan(dir)
	r.options.DryRun = false
	report := r.scan(dir)

	var read, lines int
	for _, result := range r.results(report) {
		for _, t := range result.Metadata.ToolReads {
			read += t.EndLine - t.StartLine + 1
		}
	}
	for _, e := range withResults(report.Entries) {
		lines += strings.Count(files[e.Path], "\n")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(report.Tokens.Source), "source-tokens")
	b.ReportMetric(float64(report.Requests), "requests")
	b.ReportMetric(percent(report.Tokens.Input, report.Tokens.Source), "%input")
	b.ReportMetric(percent(read, lines), "%lines-read")
	b.ReportMetric(percent(estimate.Tokens.Input, report.Tokens.Input), "%dry-run")
}

// BenchmarkHistory scans each of the last 100 commits of the repositories that
// IRISD_BENCH_REPOS lists, separated as in PATH. It does so once for the commits
// that are not merges, and once for the main line, where a merge is one step.
func BenchmarkHistory(b *testing.B) {
	for _, repository := range filepath.SplitList(os.Getenv("IRISD_BENCH_REPOS")) {
		name := filepath.Base(repository)
		b.Run(name+"/commits", func(b *testing.B) { measureHistory(b, repository, "--no-merges") })
		b.Run(name+"/mainline", func(b *testing.B) { measureHistory(b, repository, "--first-parent") })
	}
}

func measureHistory(b *testing.B, repository, selection string) {
	commits := strings.Fields(outputOrSkip(b, "git", "-C", repository, "rev-list", selection, "--topo-order", "--max-count=100", "--reverse", "HEAD"))
	r := newFixture(b, "adaptive")
	var last *pipeline.Report
	var input int
	var edits, renames changeCount
	for _, commit := range commits {
		// A commit is charged for what it adds to a scan of its parent.
		if parent := outputOrSkip(b, "git", "-C", repository, "rev-parse", commit+"^"); last == nil || last.Commit != parent {
			r.options.Rev = parent
			last = r.scan(repository)
			r.takeAsked()
		}
		r.options.Rev = commit
		report := r.scan(repository)
		asked := r.takeAsked()
		modified, renamed := changes(last.Entries, report.Entries)
		edits.add(modified, asked)
		renames.add(renamed, asked)
		input += report.Tokens.Input
		last = report
	}

	clean := newFixture(b, "adaptive")
	clean.options.Rev = r.options.Rev
	cold := clean.scan(repository)
	if !slices.Equal(cold.Entries, last.Entries) || !reflect.DeepEqual(clean.results(cold), r.results(last)) {
		b.Error("the final state differs from a clean scan's")
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(float64(edits.files), "modified")
	b.ReportMetric(percent(edits.free, edits.files), "%free")
	b.ReportMetric(float64(renames.files), "renamed")
	b.ReportMetric(float64(renames.free), "renamed-free")
	b.ReportMetric(float64(cold.Tokens.Input), "cold-tokens")
	b.ReportMetric(percent(input, cold.Tokens.Input)/float64(len(commits)), "%cold/commit")
}

// A changeCount counts changed files, and those that no request named.
type changeCount struct{ files, free int }

func (t *changeCount) add(paths []string, asked map[string]bool) {
	for _, path := range paths {
		t.files++
		if !asked[path] {
			t.free++
		}
	}
}

// changes lists the source files that were edited, and those that are the same
// under a new path.
func changes(before, after []record.Entry) (modified, renamed []string) {
	hashOf := map[string]record.Hash{}
	known := map[record.Hash]bool{}
	for _, e := range withResults(before) {
		hashOf[e.Path] = e.Hash
		known[e.Hash] = true
	}
	for _, e := range withResults(after) {
		switch old, existed := hashOf[e.Path]; {
		case existed && old != e.Hash:
			modified = append(modified, e.Path)
		case !existed && known[e.Hash]:
			renamed = append(renamed, e.Path)
		}
	}
	return modified, renamed
}
