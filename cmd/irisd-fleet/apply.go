package main

import "github.com/spf13/cobra"

func (a *app) applyCommand() *cobra.Command {
	var now bool
	command := &cobra.Command{
		Use:   "apply",
		Short: "Make Temporal's schedule match the configuration file",
		Long: `Apply makes or updates the schedule that starts each night. Run it again after
changing schedule or [fleet]. A night that is under way is left as it is.
The repositories come from the workers, so restart them after any edit.`,
		RunE: func(command *cobra.Command, _ []string) error {
			applied, err := a.fleet.Apply(command.Context(), now)
			if err != nil {
				return err
			}
			if a.json {
				return a.out.JSON(applied)
			}
			a.out.Printf("Applied: %s, on the schedule %s, with %s.\n", countRepositories(applied.Repositories), applied.Schedule, describeCaps(applied.Caps))
			switch {
			case applied.Started != "":
				a.out.Printf("Started %s. Follow it with irisd-fleet status.\n", applied.Started)
			case applied.Running != "":
				a.out.Printf("No night was started, since %s is under way.\n", applied.Running)
			}
			a.printNextNight(applied.NextNight, applied.Paused)
			return nil
		},
	}
	command.Flags().BoolVar(&now, "now", false, "also start a night now, unless one is under way")
	return command
}
