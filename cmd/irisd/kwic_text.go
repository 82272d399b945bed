package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"irisd/concordance"
	"irisd/internal/query/kwic"
	"irisd/internal/render/terminal"
)

// pipedWidth is for output that no terminal will wrap.
const pipedWidth = 160

func (a *app) printConcordance(tree *openedTree, node int, f *kwicFlags) error {
	view, err := tree.View(node)
	if err != nil {
		return err
	}
	sections := kwic.Sections(view, f.each, f.limit)
	var shown []int
	for _, section := range sections {
		shown = append(shown, section.Lines...)
	}
	switch {
	case f.csv:
		a.logOrigin(tree.origin)
		for cells := range kwic.Table(tree.Lines, view, sections) {
			a.out.CSV(cells...)
		}
		return nil
	case !a.json && !f.withLines:
		a.logOrigin(tree.origin)
		a.printSections(tree.Lines, view, sections, f.width)
		a.printTally(len(shown), len(view.SelectedLines), len(tree.Lines))
		return nil
	}
	if len(shown) < len(view.SelectedLines) {
		if node, err = tree.Apply(node, kwic.Pick(shown)); err != nil {
			return err
		}
		if view, err = tree.View(node); err != nil {
			return err
		}
	}
	if !f.withLines {
		return a.out.JSON(struct {
			*concordance.View
			StaleLines []int `json:"stale_lines,omitempty"`
			origin
		}{view, staleLines(tree.Lines, view), tree.origin})
	}
	return a.out.JSON(struct {
		Lines   []concordance.Line `json:"lines"`
		View    *concordance.View  `json:"view"`
		Changes *kwic.Changes      `json:"changes,omitempty"`
		origin
	}{tree.Lines, view, tree.changes, tree.origin})
}

// staleLines returns the ids of those of a view's lines that are stale.
func staleLines(lines []concordance.Line, view *concordance.View) []int {
	return slices.DeleteFunc(slices.Clone(view.SelectedLines), func(id int) bool { return !kwic.IsStale(&lines[id]) })
}

func (a *app) printSections(lines []concordance.Line, view *concordance.View, sections []kwic.Section, width int) {
	if a.out.Interactive {
		width = cmp.Or(width, a.out.Width)
	}
	rows := kwic.Layout(lines, view, sections, cmp.Or(width, pipedWidth), width > 0)
	for i, section := range sections {
		if section.Label != "" {
			if i > 0 && len(sections[i-1].Lines) > 0 {
				a.out.Printf("\n")
			}
			detail := strings.TrimSuffix(terminal.Count(section.Size, "line")+", "+section.Info, ", ")
			a.out.Printf("%s%s  %s\n", strings.Repeat("  ", section.Depth), terminal.Accent(section.Label), terminal.Dim(detail))
		}
		for _, id := range section.Lines {
			a.printRow(rows[id])
		}
		if section.Hidden > 0 && section.Label != "" {
			a.out.Printf("%s\n", terminal.Dim("… and "+terminal.Number(section.Hidden)+" more"))
		}
	}
}

func (a *app) printRow(row *kwic.Row) {
	a.out.Printf("%s%s%s", terminal.Warning(row.Mark), terminal.Dim(row.Place), kwic.Gutter)
	if row.Scores != "" {
		a.out.Printf("%s%s", row.Scores, kwic.Gutter)
	}
	a.printPieces(row.Left, false)
	a.out.Printf("%s", kwic.Gutter)
	a.printPieces(row.Keyword, true)
	if len(row.Right) > 0 {
		a.out.Printf("%s", kwic.Gutter)
		a.printPieces(row.Right, false)
	}
	a.out.Printf("\n")
}

func (a *app) printPieces(pieces []kwic.Piece, keyword bool) {
	for _, piece := range pieces {
		switch {
		case piece.Category != "":
			a.out.Printf("%s", terminal.Highlight(int(piece.Category[0]-'A'), piece.Text))
		case keyword:
			a.out.Printf("%s", terminal.Bold(piece.Text))
		default:
			a.out.Printf("%s", piece.Text)
		}
	}
}

func (a *app) printTally(shown, selected, all int) {
	_ = a.out.Flush() // so that the tally comes last; run reports a failure
	tally := terminal.Count(selected, "line")
	if selected < all {
		tally += " selected of " + terminal.Number(all)
	}
	if shown < selected {
		tally += ", " + terminal.Number(shown) + " shown"
	}
	if all == 0 {
		tally = "No uses. A query matches whole tokens; --regex looks inside names, comments and strings too"
	}
	a.log.Printf("%s\n", terminal.Dim(tally+"."))
}

func (a *app) listAlgorithms() error {
	algorithms := concordance.Algorithms()
	if a.json {
		return a.out.JSON(algorithms)
	}
	widest := 0
	for _, algorithm := range algorithms {
		for _, argument := range algorithm.Arguments {
			widest = max(widest, len(argument.Name))
		}
	}
	for _, algorithm := range algorithms {
		a.out.Printf("%s  %s\n", terminal.Accent(algorithm.Name), terminal.Dim(algorithm.Type))
		a.out.Wrap(terminal.Dim("  "), algorithm.Help)
		for _, argument := range algorithm.Arguments {
			detail := cmp.Or(strings.Join(argument.Choices, " | "), argument.Type)
			if argument.Required {
				detail += "; required"
			} else if fallback, err := json.Marshal(argument.Default); err == nil && argument.Default != nil {
				detail += "; default " + string(fallback)
			}
			a.out.Wrap(terminal.Bold(fmt.Sprintf("  %-*s  ", widest, argument.Name)), detail)
		}
		a.out.Printf("\n")
	}
	return nil
}
