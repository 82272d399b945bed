package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"irisd/internal/config"
	"irisd/internal/query/stats"
	"irisd/internal/render/terminal"
	"irisd/internal/text/phrase"
)

// statsListed is how many scans, and names of each kind, are listed by default.
const statsListed = 20

// printHistory prints a table of scans for each root.
func (a *app) printHistory(scans []stats.Scan, all bool) {
	if !all && len(scans) > statsListed {
		note := fmt.Sprintf("The latest %d of %s; --all lists every one.", statsListed, phrase.Count(len(scans), "scan"))
		a.out.Printf("%s\n\n", terminal.Dim(note))
		scans = scans[len(scans)-statsListed:]
	}
	rows := map[string][][]string{}
	for i := range scans {
		rows[scans[i].Root] = append(rows[scans[i].Root], historyRow(&scans[i]))
	}
	heading := []string{"started", "analyst", "analysed", "reused", "cached", "requests", "input", "output", "of source", "cost", ""}
	for _, root := range slices.Sorted(maps.Keys(rows)) {
		a.out.Printf("%s\n", terminal.Bold(root))
		lines := alignColumns(append([][]string{heading}, rows[root]...), 2)
		a.out.Printf("%s\n", terminal.Dim(lines[0]))
		for _, line := range lines[1:] {
			a.out.Printf("%s\n", line)
		}
		a.out.Printf("\n")
	}
}

func historyRow(s *stats.Scan) []string {
	row := []string{s.Started.Local().Format("2006-01-02 15:04"), s.Analyst}
	for _, n := range []int{s.Files.Analyzed, s.Files.Reused, s.Files.Cached, s.Requests, s.Tokens.Input, s.Tokens.Output} {
		row = append(row, phrase.Number(n))
	}
	share := "-"
	if s.Savings.InputShare != nil {
		share = formatShare(*s.Savings.InputShare)
	}
	cost := "unknown"
	if s.Cost != nil {
		cost = formatCost(s.Cost)
	}
	note := ""
	if s.Stopped != "" {
		note = "stopped"
	} else if s.Files.Failed > 0 {
		note = phrase.Number(s.Files.Failed) + " failed"
	}
	if s.Rev != "" {
		note = strings.TrimSuffix("--rev "+s.Rev+", "+note, ", ")
	}
	return append(row, share, cost, note)
}

func formatShare(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// alignColumns makes a line of each row. The columns from firstNumber on are
// aligned to the right.
func alignColumns(rows [][]string, firstNumber int) []string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], utf8.RuneCountInString(cell))
		}
	}
	var lines []string
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			if i < firstNumber {
				fmt.Fprintf(&line, "  %-*s", widths[i], cell)
			} else {
				fmt.Fprintf(&line, "  %*s", widths[i], cell)
			}
		}
		lines = append(lines, strings.TrimRight(line.String(), " "))
	}
	return lines
}

func (a *app) printTotals(t *stats.Totals) {
	if t.Scans == 0 {
		a.out.Printf("There is no scan yet; run irisd scan first.\n")
		return
	}
	a.out.Printf("%s\n", terminal.Accent("Total of "+phrase.Count(t.Scans, "scan")))
	a.out.Printf("  %s analysed, %s reused, %s cached\n",
		phrase.Count(t.Files.Analyzed, "file"), phrase.Number(t.Files.Reused), phrase.Number(t.Files.Cached))
	cost := formatCost(t.Cost)
	if t.Cost == nil && t.KnownCost > 0 {
		cost += fmt.Sprintf(" (%s, plus %s without a price)", formatCost(&t.KnownCost), phrase.Count(t.Unpriced, "scan"))
	}
	a.out.Printf("  %s: %s tokens in and %s out; %s\n",
		phrase.Count(t.Requests, "request"), phrase.Number(t.Tokens.Input), phrase.Number(t.Tokens.Output), cost)
	if share := t.Savings.InputShare; share != nil {
		a.out.Printf("  input was %s of the %s tokens of source that models were asked about\n", formatShare(*share), phrase.Number(t.Tokens.Source))
	}
	if t.Savings.Cached+t.Savings.Reused > 0 {
		a.out.Printf("  free in scans with a model: %s with known content, %s with an edit that the model would not see\n",
			phrase.Count(t.Savings.Cached, "file"), phrase.Number(t.Savings.Reused))
	}
}

func (a *app) printReadPatterns(reads *stats.ReadPatterns, all bool) {
	if reads.Files == 0 {
		a.out.Printf("\nNo read patterns: no model chose what to read for the latest results.\n")
		return
	}
	a.out.Printf("\n%s %s\n", terminal.Accent("Read patterns in "+phrase.Count(reads.Files, "file")),
		terminal.Dim(fmt.Sprintf("(always and never need %d choices or more)", stats.MinEvidence)))
	a.printNameCounts("always read", reads.Always, all)
	a.printNameCounts("never read", reads.Never, all)
	a.printNameCounts("screen missed", reads.Missed, all)
}

func (a *app) printNameCounts(label string, names []stats.NameCount, all bool) {
	var items []string
	for i, n := range names {
		if i == statsListed && !all {
			items = append(items, "and "+phrase.Number(len(names)-i)+" more")
			break
		}
		items = append(items, n.Name+"×"+phrase.Number(n.Count))
	}
	a.out.Wrap(terminal.Dim(fmt.Sprintf("  %-15s", label)), cmp.Or(strings.Join(items, ", "), "none"))
}

func (a *app) printRules(rules newRules, save bool) {
	switch {
	case rules.Saved:
		a.out.Printf("\n%s\n", terminal.Accent("Added to "+rules.File))
	case !rules.IsEmpty():
		a.out.Printf("\n%s\n", terminal.Accent("--save-rules would add to "+cmp.Or(rules.File, "your configuration file")))
	default:
		if save {
			a.out.Printf("\nThere is no new rule to save.\n")
		}
		return
	}
	a.printRule("clear_names", rules.Clear)
	a.printRule("unclear_names", rules.Unclear)
	a.out.Printf("%s\n", terminal.Dim("Files whose reads these change are asked about again; irisd scan --dry-run estimates the cost."))
}

func (a *app) printRule(key string, patterns []string) {
	var quoted []string
	for _, pattern := range patterns {
		quoted = append(quoted, config.Quote(pattern))
	}
	if len(quoted) > 0 {
		a.out.Printf("  %s = [%s]\n", key, strings.Join(quoted, ", "))
	}
}
