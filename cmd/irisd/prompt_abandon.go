package main

import (
	"github.com/spf13/cobra"

	"irisd/internal/dispatch/requestlog"
	"irisd/internal/text/phrase"
)

func (a *app) promptAbandonCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "abandon ID",
		Short: "Stop waiting for the batch that holds a request",
		Long: `Abandon forgets a batch, given the id of any request in it, so that the next scan
asks its questions again. It does not cancel the batch, which the provider may
still run and bill.`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			db, err := a.openExisting()
			if err != nil {
				return err
			}
			job, err := requestlog.Abandon(db, args[0])
			if err != nil {
				return err
			}
			if a.json {
				return a.out.JSON(map[string]any{"batch": job.ID, "requests": len(job.Items)})
			}
			a.out.Printf("Abandoned batch %s of %s. The next scan asks its questions again.\n", job.ID, phrase.Count(len(job.Items), "request"))
			return nil
		},
	}
}
