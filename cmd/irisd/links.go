package main

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/spf13/cobra"

	"irisd/internal/query"
	"irisd/internal/query/links"
	"irisd/internal/render/linktext"
	"irisd/internal/render/terminal"
	"irisd/internal/text/phrase"
)

// linkLimits say how much of the links is printed as text.
type linkLimits struct{ rows, names int }

var (
	readableLinks = linkLimits{rows: 25, names: 5}
	allLinks      = linkLimits{rows: math.MaxInt32, names: math.MaxInt32}
)

func (a *app) linksCommand() *cobra.Command {
	var all, mermaid bool
	command := &cobra.Command{
		Use:   "links [PATH]",
		Short: "List what a file or a folder uses, and what uses it",
		Long: `Links lists the files that a file uses and is used by, with the names. For a folder
it sums the links between its parts, and names the cycles. It reads the latest scan.`,
		Example: `  irisd links cart/total.go
  irisd links cart --mermaid`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if mermaid && a.json {
				return usageError(errors.New("the output is either Mermaid or JSON; ask for one"))
			}
			place, err := a.locateQuery(command, args)
			if err != nil {
				return err
			}
			place, err = place.Widest()
			if err != nil {
				return err
			}
			if all {
				return a.links(place, mermaid, allLinks)
			}
			return a.links(place, mermaid, readableLinks)
		},
	}
	command.Flags().BoolVar(&all, "all", false, "list or draw everything, however long")
	command.Flags().BoolVar(&mermaid, "mermaid", false, "print a Mermaid flowchart of a folder's parts")
	addRevFlag(command)
	return command
}

func (a *app) links(place *query.Place, mermaid bool, limits linkLimits) error {
	answer, err := links.At(place, "")
	if err != nil {
		return err
	}
	if mermaid && answer.IsFile {
		return usageError(fmt.Errorf("--mermaid draws a folder, and %s is a file; name its folder", place.Path))
	}
	from := listOrigin(place)
	from.Warnings = append(from.Warnings, answer.Warnings(false)...)
	if reason := answer.Unlinked(); reason != "" && (a.json || mermaid) {
		from.Warnings = append(from.Warnings, "its links are unknown: "+reason)
	}
	a.logOrigin(from)
	switch {
	case a.json:
		list, _, err := answer.List(0, 0)
		if err != nil {
			return err
		}
		return a.out.JSON(list)
	case answer.IsFile:
		file, err := answer.File()
		if err != nil {
			return err
		}
		a.printLinks(place.Path, linktext.File(file, limits.names), limits.rows)
	default:
		folder, err := answer.Folder()
		if err != nil {
			return err
		}
		if mermaid {
			for _, line := range linktext.Mermaid(folder, limits.rows) {
				a.out.Printf("%s\n", line)
			}
			return nil
		}
		a.printLinks(cmp.Or(place.Path, place.Scan.Root)+"/", linktext.Folder(folder, limits.names), limits.rows)
	}
	return nil
}

func (a *app) printLinks(title string, sections []linktext.Section, mostRows int) {
	const widestPath = 50
	a.out.Printf("%s\n", terminal.Bold(title))
	for _, section := range sections {
		a.out.Printf("\n")
		if len(section.Rows) == 0 {
			a.out.Wrap(terminal.Dim(""), section.Heading)
			continue
		}
		a.out.Printf("%s\n", terminal.Accent(section.Heading))
		rows := section.Rows[:min(len(section.Rows), mostRows)]
		width := 0
		for _, row := range rows {
			width = min(max(width, terminal.Width(row.Path)), widestPath)
		}
		for _, row := range rows {
			lead := "  "
			if row.Path != "" {
				lead += row.Path + strings.Repeat(" ", max(0, width-terminal.Width(row.Path))) + "  "
			}
			a.out.Wrap(terminal.Bold(lead), row.Text)
		}
		if hidden := len(section.Rows) - len(rows); hidden > 0 {
			a.out.Printf("  %s\n", terminal.Dim("… and "+phrase.Number(hidden)+" more; --all lists them"))
		}
	}
}
