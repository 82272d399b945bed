package main

import "github.com/spf13/cobra"

func (a *app) exportCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "export [PATH]",
		Short: "Print the latest scan as JSON Lines, sorted by path",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			place, err := a.locate(args)
			if err != nil {
				return err
			}
			entries, err := place.Entries()
			if err != nil {
				return err
			}
			for file, err := range place.Files(entries) {
				if err != nil {
					return err
				}
				if err := a.out.JSON(file); err != nil {
					return err
				}
			}
			return nil
		},
	}
}
