package main

import "github.com/spf13/cobra"

func (a *app) exportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "export [PATH]",
		Short: "Print the latest scan as JSON Lines, sorted by path",
		Args:  cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			place, err := a.locateQuery(command, args)
			if err != nil {
				return err
			}
			entries, err := place.Entries()
			if err != nil {
				return err
			}
			a.logOrigin(originOf(place))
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
	addRevFlag(command)
	return command
}
