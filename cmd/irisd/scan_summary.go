package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"irisd/internal/record"
	"irisd/internal/render/terminal"
	"irisd/pipeline"
)

// maxListed is how many failures, or reasons for skipping, a summary lists.
const maxListed = 5

func (a *app) printScan(report *pipeline.Report, target string) error {
	defer a.out.Flush()
	for _, warning := range report.Warnings {
		a.log.Printf("%s %s\n", terminal.Warning("warning:"), warning)
	}
	a.printFailures(report)
	a.log.Flush()
	if a.json {
		return a.out.JSON(report)
	}

	n := report.Files
	a.out.Printf("%s: %s in %s, by %s\n", terminal.Bold(report.Root), terminal.Count(len(report.Entries), "file"),
		report.Finished.Sub(report.Started).Round(time.Millisecond), analystName(report.Analyst))
	counts, about := []string{terminal.Number(n.Analyzed) + " analysed"}, ""
	if report.DryRun {
		counts[0], about = "dry run: "+terminal.Number(n.Analyzed)+" to analyse", "about "
	}
	for _, c := range []struct {
		n    int
		what string
	}{
		{n.Reused, "answered from the cache after an edit"}, {n.Cached, "cached"}, {n.Skipped, "skipped"},
		{n.Failed - n.Pending, "failed"}, {n.Pending, "not reached"},
	} {
		if c.n > 0 {
			counts = append(counts, terminal.Number(c.n)+" "+c.what)
		}
	}
	a.out.Printf("  %s\n", strings.Join(counts, ", "))
	if len(report.Partial) > 0 {
		names := report.Partial[:min(len(report.Partial), 3)]
		a.out.Printf("  %s parsed only in part, such as %s\n", terminal.Count(n.Partial, "file"), strings.Join(names, ", "))
	}
	if report.Requests > 0 {
		a.out.Printf("  %s%s: %s tokens in and %s out, for %s tokens of source; %s\n", about, terminal.Count(report.Requests, "request"),
			terminal.Number(report.Tokens.Input), terminal.Number(report.Tokens.Output), terminal.Number(report.Tokens.Source), formatCost(report.Cost))
	}
	if report.DryRun && report.Requests > 0 {
		a.out.Printf("  %s\n", terminal.Dim("follow-up reads and retries would come on top; --max-tokens and --max-cost bound those too"))
	}
	a.printSkipped(report.Entries)
	a.printNextSteps(report, target)
	return nil
}

func formatCost(dollars *float64) string {
	switch {
	case dollars == nil:
		return "cost unknown"
	case *dollars > 0 && *dollars < 0.0001:
		return "under $0.0001"
	case *dollars > 0 && *dollars < 1:
		return fmt.Sprintf("$%.4f", *dollars)
	default:
		return fmt.Sprintf("$%.2f", *dollars)
	}
}

func analystName(analyst string) string {
	if analyst == record.LocalAnalyst {
		return "the local analyst (no model)"
	}
	return analyst
}

func (a *app) printFailures(report *pipeline.Report) {
	failures, listed := report.Files.Failed-report.Files.Pending, 0
	for i := range report.Entries {
		if e := &report.Entries[i]; e.Failed != "" && !e.Pending && listed < maxListed {
			a.log.Printf("%s %s: %s\n", terminal.Warning("failed:"), e.Path, e.Failed)
			listed++
		}
	}
	if listed < failures {
		a.log.Printf("…and %s more; irisd show --all lists them\n", terminal.Number(failures-listed))
	}
}

func (a *app) printSkipped(entries []record.Entry) {
	counts := map[string]int{}
	for i := range entries {
		if reason := entries[i].Skipped; reason != "" {
			counts[reason]++
		}
	}
	reasons := slices.SortedFunc(maps.Keys(counts), func(x, y string) int { return cmp.Or(counts[y]-counts[x], cmp.Compare(x, y)) })
	for i, reason := range reasons {
		if i == maxListed {
			a.out.Printf("  %s\n", terminal.Dim("skipped for "+terminal.Count(len(reasons)-i, "other reason")+"; irisd show --all lists them"))
			break
		}
		a.out.Printf("  %s\n", terminal.Dim("skipped "+terminal.Number(counts[reason])+": "+reason))
	}
}

func (a *app) printNextSteps(report *pipeline.Report, target string) {
	if report.Example == "" || report.DryRun {
		return
	}
	show := "irisd show"
	if a.dbFlag != a.getenv("IRISD_DB") {
		show += " --db " + terminal.Quote(a.dbFlag)
	}
	if report.SingleFile {
		a.out.Printf("\nNext:\n  %s %s\n", show, terminal.Quote(target))
		return
	}
	a.out.Printf("\nNext:\n  %s %s  %s\n  %s %s  %s\n",
		show, terminal.Quote(target), terminal.Dim("# what each file is for"),
		show, terminal.Quote(strings.TrimPrefix(strings.TrimSuffix(target, "/")+"/"+report.Example, "./")), terminal.Dim("# one file's responsibilities"))
}
