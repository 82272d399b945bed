// Package realmodel checks the whole path from source to results against a
// real model. It judges whether results are grounded, and not how well they
// read: run it with -v to see that. docs/models.md has the set-up.
package realmodel

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"irisd/internal/record"
	"irisd/llm"
	"irisd/pipeline"
	"irisd/store"
)

// declared gives the line of each declaration in the fixture. util.py is badly
// named, so that Stage 1 runs, and retry.js is small enough to be sent whole.
var declared = map[string]map[string]int{
	"cart.go":  {"Cart": 9, "Cart.Add": 14, "Cart.Total": 17, "Cart.Save": 26, "Load": 35},
	"retry.js": {"pause": 1, "retry": 3},
	"util.py":  {"f": 7, "g": 13, "do_it": 19},
}

const fixture = "testdata/shop"

func TestScanGivesGroundedResults(t *testing.T) {
	baseURL := os.Getenv("IRISD_TEST_BASE_URL")
	name := os.Getenv("IRISD_TEST_MODEL")
	if baseURL == "" || name == "" {
		t.Skip("set IRISD_TEST_BASE_URL and IRISD_TEST_MODEL to test against a real model")
	}
	model := "openai:" + strings.TrimPrefix(name, "openai:")
	db, err := store.Open(filepath.Join(t.TempDir(), "irisd.db"))
	if err != nil {
		t.Fatal(err)
	}
	scanner, err := pipeline.New(pipeline.Options{
		Model: llm.Config{Model: model, BaseURL: baseURL, APIKey: os.Getenv("IRISD_TEST_API_KEY"), Timeout: 20 * time.Minute},
		// These suit a small model with one slot.
		Jobs: 1, RequestFiles: 1,
	})
	if err != nil {
		t.Fatal(err)
	}

	first, err := scanner.Scan(t.Context(), db, fixture)
	if err != nil {
		t.Fatal(err)
	}
	t.Logf("%d requests, %d tokens in and %d out", first.Requests, first.Tokens.Input, first.Tokens.Output)
	if first.Files.Analyzed != len(declared) || first.Requests < 2 {
		t.Errorf("%d files analysed in %d requests, want %d files and a request for each stage", first.Files.Analyzed, first.Requests, len(declared))
	}
	for _, entry := range first.Entries {
		t.Run(entry.Path, func(t *testing.T) {
			results, err := db.Results([]record.FileKey{entry.ResultKey()})
			if err != nil {
				t.Fatal(err)
			}
			result := results[0]
			if result == nil {
				t.Fatalf("no result: %s%s", entry.Failed, entry.Skipped)
			}
			logResult(t, result)
			if result.Metadata.Analyst != model || result.Intent == "" {
				t.Errorf("got the intent %q by %q, want one by %q", result.Intent, result.Metadata.Analyst, model)
			}
			checkElements(t, result, declared[entry.Path])
			checkRanges(t, result, lineCount(t, entry.Path))
		})
	}
	if t.Failed() {
		return
	}

	second, err := scanner.Scan(t.Context(), db, fixture)
	if err != nil {
		t.Fatal(err)
	}
	if second.Files.Cached != len(declared) || second.Requests != 0 {
		t.Errorf("a second scan found %d files cached and made %d requests, want %d and none", second.Files.Cached, second.Requests, len(declared))
	}
}

func logResult(t *testing.T, result *record.Result) {
	t.Helper()
	t.Log(result.Intent)
	for _, block := range result.Blocks {
		t.Logf("  %s %v: %s", block.Label, namesIn(block), block.Description)
	}
	t.Logf("  reads: %v; notes: %q", result.Metadata.ToolReads, result.Metadata.Notes)
}

func namesIn(block record.Block) []string {
	e := block.Elements
	return slices.Concat(e.Types, e.Constants, e.State, e.Functions)
}

// checkElements wants each declaration in one block, whose ranges hold its line.
func checkElements(t *testing.T, result *record.Result, lineOf map[string]int) {
	t.Helper()
	count := map[string]int{}
	for _, block := range result.Blocks {
		for _, name := range namesIn(block) {
			count[name]++
			if !slices.ContainsFunc(block.Ranges, func(r record.Range) bool { return r[0] <= lineOf[name] && lineOf[name] <= r[1] }) {
				t.Errorf("block %q lists %s, which is not declared in its lines %v", block.Label, name, block.Ranges)
			}
		}
	}
	for name := range lineOf {
		if count[name] != 1 {
			t.Errorf("%s is in %d blocks, want 1", name, count[name])
		}
	}
}

// checkRanges wants blocks and reads inside the file, and no line in two blocks.
func checkRanges(t *testing.T, result *record.Result, lines int) {
	t.Helper()
	var ranges []record.Range
	for _, block := range result.Blocks {
		ranges = append(ranges, block.Ranges...)
	}
	slices.SortFunc(ranges, func(a, b record.Range) int { return a[0] - b[0] })
	end := 0
	for _, r := range ranges {
		if r[0] <= end || r[1] < r[0] || r[1] > lines {
			t.Errorf("the range %v overlaps another of %v, or is not within %d lines", r, ranges, lines)
		}
		end = r[1]
	}
	for _, read := range result.Metadata.ToolReads {
		if read.StartLine < 1 || read.EndLine < read.StartLine || read.EndLine > lines {
			t.Errorf("the read %+v is not within %d lines", read, lines)
		}
	}
}

func lineCount(t *testing.T, file string) int {
	t.Helper()
	source, err := os.ReadFile(filepath.Join(fixture, file))
	if err != nil {
		t.Fatal(err)
	}
	return strings.Count(string(source), "\n")
}
