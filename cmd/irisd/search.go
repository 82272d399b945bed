package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"irisd/internal/query/search"
	"irisd/internal/render/terminal"
	"irisd/internal/source/role"
)

func (a *app) searchCommand() *cobra.Command {
	var repo string
	var limit int
	command := &cobra.Command{
		Use:   "search WORDS...",
		Short: "Find the files and blocks that some words or a question are about",
		Long:  "Search ranks the files of the latest scan, each with its best blocks. It reads only the database.",
		Example: `  irisd search parcel weight
  irisd search "where is the session cookie signed?" --repo ~/src/shop/web`,
		Args: func(_ *cobra.Command, args []string) error {
			if strings.TrimSpace(strings.Join(args, "")) == "" {
				return errors.New("there is nothing to search for; give some words or a question")
			}
			return nil
		},
		RunE: func(command *cobra.Command, args []string) error {
			if limit < 1 {
				return usageError(fmt.Errorf("--limit is %d; it must be at least 1", limit))
			}
			var target []string
			if repo != "" {
				target = []string{repo}
			}
			place, err := a.locateQuery(command, target)
			if err != nil {
				return err
			}
			hits, err := search.At(place, strings.Join(args, " "), limit)
			if err != nil {
				return err
			}
			a.logOrigin(listOrigin(place))
			if a.json {
				return a.out.JSON(hits)
			}
			a.printHits(hits)
			return nil
		},
	}
	command.Flags().StringVar(&repo, "repo", "", "search this scanned `PATH`, or a part of one (default the current folder)")
	command.Flags().IntVar(&limit, "limit", 10, "list at most `N` files")
	addRevFlag(command)
	return command
}

func (a *app) printHits(hits []search.Hit) {
	if len(hits) == 0 {
		a.log.Printf("No file matches; try other words.\n")
	}
	for i, hit := range hits {
		if i > 0 {
			a.out.Printf("\n")
		}
		a.out.Printf("%s%s%s\n", terminal.Bold(hit.Path), mark(hit.Role != role.Source.String(), hit.Role), mark(hit.Stale, "stale"))
		a.out.Wrap(terminal.Dim("  "), hit.Intent)
		for _, b := range hit.Blocks {
			where := formatRanges(b.Ranges)
			if b.Line > 0 {
				where += fmt.Sprint("; best at ", b.Line)
			}
			a.out.Wrap(terminal.Accent("  "+b.Label+"  "), where)
		}
	}
}
