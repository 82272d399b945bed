package pipeline

import (
	"math"
	"testing"

	"irisd/internal/dispatch"
)

func TestDryRunForetellsTheScan(t *testing.T) {
	for name, options := range map[string]Options{
		"adaptive": {}, "two-stage": {Strategy: "two-stage"}, "full": {Strategy: "full"},
		"one file a request": {RequestFiles: 1}, "small requests": {RequestTokens: dispatch.MinRequestTokens},
	} {
		t.Run(name, func(t *testing.T) {
			f := newFixture(t, 0)
			f.writeShop()
			f.write("long.py", functions("crate", 60))
			f.options = options
			for _, state := range []string{"cold", "edited", "unchanged"} {
				if state == "edited" {
					f.edit("cart/add.py", "\n")
					f.edit("cart/total.py", functions("refund", 2))
					f.write("mail/bounce.py", functions("bounce", 9))
				}
				server := f.serve(counted)
				dry := *f
				dry.options.DryRun = true
				estimate := dry.finish()
				if len(server.Calls()) > 0 {
					t.Fatal("the dry run sent a request")
				}
				sent := f.finish()
				if off := math.Abs(float64(estimate.Tokens.Input - sent.Tokens.Input)); off > 0.15*float64(sent.Tokens.Input) || estimate.Files != sent.Files {
					t.Errorf("%s: foretold %+v and %+v, but got %+v and %+v", state, estimate.Files, estimate.Tokens, sent.Files, sent.Tokens)
				}
				t.Logf("%s: foretold %d tokens, sent %d", state, estimate.Tokens.Input, sent.Tokens.Input)
			}
		})
	}
}

func TestDryRunCountsSharedFilesOnce(t *testing.T) {
	f := newFixture(t, 3)
	f.options.DryRun = true
	f.serve(counted)
	scanner, err := New(f.options)
	if err != nil {
		t.Fatal(err)
	}
	for i, root := range []string{f.dir, f.copyOf(f.dir)} {
		if report, err := scanner.Scan(t.Context(), f.db, root); err != nil || (report.Requests > 0) != (i == 0) {
			t.Errorf("root %d: got %+v, %v; want requests for the first alone", i, report, err)
		}
	}
}
