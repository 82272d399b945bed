package main

import (
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"irisd/internal/render/terminal"
	"irisd/internal/serve/fleet"
	"irisd/internal/text/phrase"
)

func (a *app) statusCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "status",
		Short: "Tell how the running or the last night went",
		Long: `Status counts the repositories by outcome, and lists those that failed.
Its exit status is 3 if any has, if the night was cut short, or if no worker answers.`,
		RunE: func(command *cobra.Command, _ []string) error {
			status, err := a.fleet.Status(command.Context())
			if err != nil {
				return err
			}
			n := status.Night
			if a.json {
				err = a.out.JSON(status)
			} else {
				a.printNight(n)
				a.printNextNight(status.NextNight, status.Paused)
			}
			if err == nil && n != nil && (n.Failed > 0 || n.State != fleet.Running && n.State != fleet.Finished) {
				return errPartial
			}
			return err
		},
	}
}

func (a *app) printNight(n *fleet.NightStatus) {
	if n == nil {
		a.out.Printf("Temporal has no night on record. Start one with irisd-fleet apply --now.\n")
		return
	}
	name := terminal.Bold(n.ID)
	switch n.State {
	case fleet.Waiting:
		a.out.Printf("%s is waiting, since no worker answers. Start one with irisd-fleet worker.\n", name)
		return
	case fleet.Aborted:
		a.out.Printf("%s was terminated, or failed, on %s. Start another with irisd-fleet apply --now.\n", name, when(n.Ended))
		return
	case fleet.Running:
		a.out.Printf("%s has been running since %s.\n", name, when(n.Started))
	case fleet.Cancelled:
		a.out.Printf("%s was cancelled on %s.\n", name, when(n.Ended))
	case fleet.Finished:
		a.out.Printf("%s finished on %s, after %s.\n", name, when(n.Ended), n.Ended.Sub(n.Started).Round(time.Second).String())
	}
	a.out.Printf("%s: %s.\n", countRepositories(n.Repositories), describeCounts(n))
	if n.Charged.Tokens > 0 || n.Caps != (fleet.Caps{}) {
		a.out.Printf("Charged %s and $%.4f, with %s.\n", phrase.Count(n.Charged.Tokens, "token"), n.Charged.Dollars, describeCaps(n.Caps))
	}
	a.printFailures(n.Failures)
	if more := n.Failed - len(n.Failures); more > 0 {
		a.out.Printf("  and %s more; run irisd-fleet pull, and then irisd digest\n", phrase.Number(more))
	}
	if n.Partial+n.Spent > 0 {
		a.out.Printf("To see which are unfinished, run irisd-fleet pull, and then irisd digest.\n")
	}
	if n.OtherSettings {
		a.out.Printf("A worker had other repositories or settings than %s has. Restart any that began before it was edited.\n", a.config.Path)
	}
}

func (a *app) printFailures(failures []fleet.Failure) {
	for _, failure := range failures {
		a.out.Printf("  %s: %s\n", terminal.Warning(failure.Name), failure.Reason)
	}
}

func countRepositories(n int) string {
	if n == 1 {
		return "1 repository"
	}
	return phrase.Number(n) + " repositories"
}

func describeCounts(n *fleet.NightStatus) string {
	parts := []string{phrase.Number(n.Done) + " done"}
	add := func(count int, words string) {
		if count > 0 {
			parts = append(parts, phrase.Number(count)+" "+words)
		}
	}
	add(n.Unchanged, "unchanged")
	add(n.Partial, "partly done")
	add(n.Spent, "out of budget")
	add(n.Failed, "failed")
	add(n.Running, "running")
	add(n.Repositories-n.Done-n.Unchanged-n.Partial-n.Spent-n.Failed-n.Running, "left")
	return strings.Join(parts, ", ")
}

func describeCaps(caps fleet.Caps) string {
	var parts []string
	if caps.MaxTokens != nil {
		parts = append(parts, phrase.Count(*caps.MaxTokens, "token"))
	}
	if caps.MaxCost != nil {
		parts = append(parts, fmt.Sprintf("$%g", *caps.MaxCost))
	}
	if parts == nil {
		return "no cap on a night"
	}
	return "a cap of " + strings.Join(parts, " and ") + " a night"
}

func (a *app) printNextNight(next time.Time, isPaused bool) {
	switch {
	case isPaused:
		a.out.Printf("The schedule is paused in Temporal.\n")
	case next.IsZero():
		a.out.Printf("No night is scheduled.\n")
	default:
		a.out.Printf("The next night is on %s.\n", when(next))
	}
}

func when(t time.Time) string { return t.Local().Format("Mon 2006-01-02 15:04 MST") }
