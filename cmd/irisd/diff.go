package main

import (
	"errors"
	"io"
	"time"

	"github.com/spf13/cobra"

	"irisd/internal/query/diff"
	"irisd/internal/render/difftext"
)

func (a *app) diffCommand() *cobra.Command {
	var from, to string
	var markdown bool
	command := &cobra.Command{
		Use:   "diff [PATH]",
		Short: "Say what changed between two scans",
		Long: `Diff lists the files, intents, responsibilities and declarations that changed
between two scans: by default the work tree's latest and the one before it, or
the last two if both are of revisions. It reads only the database.

A SCAN is the start of a scan's id or of its commit, or an age such as 12h or
7d, which means the newest scan that is at least that old.`,
		Example: "  irisd diff --from 7d\n  irisd diff internal/cart --from 3f2a91c --markdown",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if markdown && a.json {
				return usageError(errors.New("--json and --markdown are two formats; choose one"))
			}
			hasRev := command.Flags().Changed("rev")
			if hasRev && to != "" {
				return usageError(errors.New("--rev and --to both name the later scan; give one"))
			}
			place, err := a.locateQuery(command, args)
			if err != nil {
				return err
			}
			if to == "" && !hasRev {
				to, err = diff.DefaultTo(place)
				if err != nil {
					return err
				}
				a.logOrigin(origin{Warnings: place.Warnings()})
			}
			changes, err := diff.At(place, from, to, time.Now())
			if err != nil {
				return err
			}
			if a.json {
				return a.out.JSON(changes)
			}
			if !markdown {
				difftext.Print(a.out, changes)
				return nil
			}
			comment, err := difftext.Markdown(place.DB(), changes)
			if err != nil {
				return err
			}
			_, err = io.WriteString(command.OutOrStdout(), comment)
			return err
		},
	}
	command.Flags().StringVar(&from, "from", "", "the earlier `SCAN` (default the one before --to)")
	command.Flags().StringVar(&to, "to", "", "the later `SCAN` (default the work tree's latest)")
	command.Flags().String("rev", "", "take the scan of the git revision `REV` as the later one")
	command.Flags().BoolVar(&markdown, "markdown", false, "print Markdown for a pull request comment")
	return command
}
