package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"path/filepath"
	"slices"

	"irisd/internal/record"
	"irisd/pipeline"
	"irisd/store"
)

// casesFolder holds the cases, beside the trials' databases.
const casesFolder = "cases"

// A trial is one analyst under one strategy.
type trial struct {
	name    string
	scanner *pipeline.Scanner
}

// newTrials returns the local analyst's trial and, if there is a model, one for
// each strategy. These get equal shares of the caps, so none uses up another's.
func newTrials(options pipeline.Options, strategies []string) ([]trial, error) {
	// A merged file may have enough long lines to look generated, but it must not be skipped.
	options.Generated = true
	local, err := pipeline.New(pipeline.Options{Generated: true})
	if err != nil {
		return nil, err
	}
	trials := []trial{{record.LocalAnalyst, local}}
	if options.Model.Model == record.LocalAnalyst {
		return trials, nil
	}
	if options.MaxTokens != nil && *options.MaxTokens > 0 {
		options.MaxTokens = new(*options.MaxTokens / len(strategies))
	}
	if options.MaxCost != nil {
		options.MaxCost = new(*options.MaxCost / float64(len(strategies)))
	}
	for i, strategy := range strategies {
		if strategy == "" || slices.Contains(strategies[:i], strategy) {
			return nil, fmt.Errorf("the strategies are %q; name each once", strategies)
		}
		options.Strategy = strategy
		scanner, err := pipeline.New(options)
		if err != nil {
			return nil, err
		}
		trials = append(trials, trial{strategy, scanner})
	}
	return trials, nil
}

// A row is the outcome of a trial.
type row struct {
	name   string
	scores []float64 // by case, and 0 for one that failed
	blocks int
	// failures has a line for each case without a result.
	failures []string
	tokens   record.Tokens
	// stopped says why the scan did not try every case.
	stopped error
}

// run scans the cases in dir into a database of the trial's own, so that no
// answer is shared between trials.
func (t trial) run(ctx context.Context, dir string, cases []*merged) (*row, error) {
	db, err := store.Open(filepath.Join(dir, t.name+".db"))
	if err != nil {
		return nil, err
	}
	report, stopped := t.scanner.Scan(ctx, db, filepath.Join(dir, casesFolder))
	if report == nil {
		return nil, stopped
	}
	entries := map[string]record.Entry{}
	for _, entry := range report.Entries {
		entries[entry.Path] = entry
	}
	keys := make([]record.FileKey, len(cases))
	for i, m := range cases {
		entry := entries[m.name]
		keys[i] = entry.ResultKey()
	}
	results, err := db.Results(keys)
	if err != nil {
		return nil, err
	}

	r := &row{name: t.name, scores: make([]float64, len(cases)), tokens: report.Tokens, stopped: stopped}
	for i, m := range cases {
		if results[i] == nil {
			r.failures = append(r.failures, m.name+": "+entries[m.name].Failed+entries[m.name].Skipped)
			continue
		}
		r.scores[i] = m.score(results[i].Blocks)
		r.blocks += len(results[i].Blocks)
	}
	return r, nil
}

func baselineRow(cases []*merged) *row {
	r := &row{name: "contiguous", blocks: baselineParts * len(cases)}
	for _, m := range cases {
		r.scores = append(r.scores, m.baseline())
	}
	return r
}

// The columns have fixed widths, since rows may come minutes apart.
const rowFormat = "%-10s %7v %6v %7v %7v %9v %9v %10v\n"

func printHeading(w io.Writer) {
	fmt.Fprintf(w, rowFormat, "", "score", "error", "failed", "blocks", "input", "output", "of source")
}

func (r *row) print(w io.Writer) {
	mean, standardError := meanAndError(r.scores)
	blocks := float64(r.blocks) / float64(len(r.scores)-len(r.failures))
	share := 100 * float64(r.tokens.Input) / float64(r.tokens.Source)
	fmt.Fprintf(w, rowFormat, r.name, figure("%.3f", mean), figure("%.3f", standardError), len(r.failures),
		figure("%.1f", blocks), r.tokens.Input, r.tokens.Output, figure("%.0f%%", share))
}

// figure formats x, or a dash if there was nothing to work it out from.
func figure(format string, x float64) string {
	if math.IsNaN(x) {
		return "-"
	}
	return fmt.Sprintf(format, x)
}
