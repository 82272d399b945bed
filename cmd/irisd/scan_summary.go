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
	"irisd/internal/text/phrase"
	"irisd/llm"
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

	elapsed := report.Finished.Sub(report.Started).Round(time.Millisecond)
	a.out.Printf("%s: %s in %s, by %s\n", terminal.Bold(report.Root), phrase.Count(len(report.Entries), "file"), elapsed, analystName(report.Analyst))
	a.out.Printf("  %s\n", describeFiles(report))
	if len(report.Partial) > 0 {
		names := report.Partial[:min(len(report.Partial), 3)]
		a.out.Printf("  %s parsed only in part, such as %s\n", phrase.Count(report.Files.Partial, "file"), strings.Join(names, ", "))
	}
	a.printTop(report)
	a.printUsage(report)
	a.printSkipped(report.Entries)
	a.printNextSteps(report, target)
	return nil
}

// describeFiles says how many files had each outcome.
func describeFiles(report *pipeline.Report) string {
	files := report.Files
	text := phrase.Number(files.Analyzed) + " analysed"
	if report.DryRun {
		text = "dry run: " + phrase.Number(files.Analyzed) + " to analyse"
	}
	add := func(count int, outcome string) {
		if count > 0 {
			text += ", " + phrase.Number(count) + " " + outcome
		}
	}
	add(files.Reused, "needing no new request")
	add(files.Cached, "cached")
	add(files.Skipped, "skipped")
	add(files.Failed-files.Pending, "failed")
	add(files.Pending, "not reached")
	return text
}

// printTop says that not all of the files counted above were the model's.
func (a *app) printTop(report *pipeline.Report) {
	if report.Top == 0 {
		return
	}
	fromModel := 0
	for _, e := range report.Entries {
		if e.FromModel {
			fromModel++
		}
	}
	a.out.Printf("  with --top %d, a model's wording for %s, and the local analyst's for any others\n", report.Top, phrase.Count(fromModel, "file"))
}

func (a *app) printUsage(report *pipeline.Report) {
	if report.Requests == 0 {
		return
	}
	requests := phrase.Count(report.Requests, "request")
	if report.DryRun {
		requests = "about " + requests
	}
	tokens := report.Tokens
	cost := formatCost(report.Cost)
	if agent := (llm.Config{Model: report.Analyst}).Agent(); agent != "" && report.Cost == nil {
		cost = "on your " + agent + " account"
	}
	a.out.Printf("  %s: %s tokens in and %s out, for %s tokens of source; %s\n",
		requests, phrase.Number(tokens.Input), phrase.Number(tokens.Output), phrase.Number(tokens.Source), cost)
	if report.DryRun {
		a.out.Printf("  %s\n", terminal.Dim(describeReasoning(*report.Reasoning)))
		a.out.Printf("  %s\n", terminal.Dim("follow-up reads and retries would come on top; --max-tokens and --max-cost bound those too"))
	}
}

// describeReasoning says what a dry run has allowed for.
func describeReasoning(reasoning llm.Reasoning) string {
	switch {
	case reasoning.Effort == "":
		return "this allows for no reasoning; if the model reasons, name its --effort"
	case reasoning.Tokens == 0:
		return "this allows for no reasoning, at effort " + reasoning.Effort
	}
	return fmt.Sprintf("this assumes %s tokens of reasoning a request, at effort %s; a model may use more", phrase.Number(reasoning.Tokens), reasoning.Effort)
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
	failures := report.Files.Failed - report.Files.Pending
	listed := 0
	for i := range report.Entries {
		if e := &report.Entries[i]; e.Failed != "" && !e.Pending && listed < maxListed {
			a.log.Printf("%s %s: %s\n", terminal.Warning("failed:"), e.Path, e.Failed)
			listed++
		}
	}
	if listed < failures {
		a.log.Printf("…and %s more; irisd show --all lists them\n", phrase.Number(failures-listed))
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
			a.out.Printf("  %s\n", terminal.Dim("skipped for "+phrase.Count(len(reasons)-i, "other reason")+"; irisd show --all lists them"))
			break
		}
		a.out.Printf("  %s\n", terminal.Dim("skipped "+phrase.Number(counts[reason])+": "+reason))
	}
}

func (a *app) printNextSteps(report *pipeline.Report, target string) {
	if report.Example == "" || report.DryRun {
		return
	}
	flags := ""
	if a.dbFlag != a.env.Get("IRISD_DB") {
		flags = " --db " + terminal.Quote(a.dbFlag)
	}
	if report.Rev != "" {
		flags += " --rev " + terminal.Quote(report.Rev)
	}
	show := "irisd show" + flags
	if report.SingleFile {
		a.out.Printf("\nNext:\n  %s %s\n", show, terminal.Quote(target))
		return
	}
	example := strings.TrimPrefix(strings.TrimSuffix(target, "/")+"/"+report.Example, "./")
	a.out.Printf("\nNext:\n  irisd overview%s %s  %s\n", flags, terminal.Quote(target), terminal.Dim("# what it is, and where to start"))
	a.out.Printf("  %s %s  %s\n", show, terminal.Quote(target), terminal.Dim("# what each file is for"))
	a.out.Printf("  %s %s  %s\n", show, terminal.Quote(example), terminal.Dim("# one file's responsibilities"))
}
