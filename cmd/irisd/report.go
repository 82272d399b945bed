package main

import (
	"errors"
	"io"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"irisd/internal/report"
)

func (a *app) reportCommand() *cobra.Command {
	var output string
	var options report.Options
	command := &cobra.Command{
		Use:   "report [PATH] -o FILE",
		Short: "Write the latest scan as one page that opens offline",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if extension := strings.ToLower(filepath.Ext(output)); extension != ".html" && extension != ".htm" {
				return usageError(errors.New("name the report with -o FILE.html"))
			}
			place, err := a.locate(args)
			if err != nil {
				return err
			}
			db, err := a.openExisting()
			if err != nil {
				return err
			}
			r, err := report.Open(db, place, options)
			if err != nil {
				return err
			}
			if err := report.Save(output, func(w io.Writer) error { return r.WriteHTML(command.Context(), w) }); err != nil {
				return err
			}
			if a.json {
				return a.out.JSON(map[string]string{"report": output, "scan": place.Scan.ID})
			}
			a.log.Printf("Wrote %s\n", output)
			return nil
		},
	}
	command.Flags().StringVarP(&output, "output", "o", "", "the `FILE` to write")
	command.Flags().BoolVar(&options.NoSource, "no-source", false, "leave out source, prompts and concordances")
	return command
}
