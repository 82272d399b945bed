package main

import (
	"context"
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"irisd/internal/query"
	"irisd/internal/render/codemap"
	"irisd/internal/render/report"
)

type reportFlags struct {
	output    string
	maxTokens int
	options   report.Options
}

func (a *app) reportCommand() *cobra.Command {
	var f reportFlags
	command := &cobra.Command{
		Use:   "report [PATH] -o FILE",
		Short: "Write the latest scan as one offline page, or as a map in Markdown",
		Long: `Report writes the latest scan to a file that only you can read. It reads only
the database.

FILE.html is one page that opens from disk and makes no request. It holds the
source and the prompts, with secrets masked, unless you give --no-source.
FILE.md is a map of the codebase, which can serve as a coding agent's context.`,
		Example: `  irisd report -o report.html
  irisd report src/cart -o map.md --max-tokens 4000`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			hasBudget := command.Flags().Changed("max-tokens")
			if !hasBudget {
				f.maxTokens = 0 // the setting of that name caps what a scan spends
			}
			markdown, err := f.isMarkdown(hasBudget)
			if err != nil {
				return usageError(err)
			}
			place, err := a.locateQuery(command, args)
			if err != nil {
				return err
			}
			err = report.Save(f.output, func(w io.Writer) error {
				if markdown {
					return codemap.Write(w, place, f.maxTokens)
				}
				return a.writePage(command.Context(), w, place, f.options)
			})
			if err != nil {
				return err
			}
			if a.json {
				return a.out.JSON(struct {
					Report string `json:"report"`
					Scan   string `json:"scan"`
					origin
				}{f.output, place.Scan.ID, originOf(place)})
			}
			a.logOrigin(originOf(place))
			a.log.Printf("Wrote %s\n", f.output)
			return nil
		},
	}
	flags := command.Flags()
	flags.StringVarP(&f.output, "output", "o", "", "the `FILE` to write, whose name ends in .html or .md")
	flags.BoolVar(&f.options.NoSource, "no-source", false, "leave out source, prompts and concordances")
	flags.IntVar(&f.maxTokens, "max-tokens", 0, "hold a Markdown map to `N` tokens")
	addRevFlag(command)
	return command
}

func (f *reportFlags) isMarkdown(hasBudget bool) (bool, error) {
	switch strings.ToLower(filepath.Ext(f.output)) {
	case ".md", ".markdown":
		if hasBudget && f.maxTokens < 1 {
			return false, errors.New("--max-tokens must be at least 1; leave it out for the whole map")
		}
		return true, nil
	case ".html", ".htm":
		if hasBudget {
			return false, errors.New("--max-tokens goes with a map in Markdown; give -o FILE.md, or leave it out")
		}
		return false, nil
	}
	return false, errors.New("name the report with -o FILE.html, or -o FILE.md for a map in Markdown")
}

func (a *app) writePage(ctx context.Context, w io.Writer, place *query.Place, options report.Options) error {
	db, err := a.openExisting()
	if err != nil {
		return err
	}
	r, err := report.Open(db, place, options)
	if err != nil {
		return err
	}
	return r.WriteHTML(ctx, w)
}
