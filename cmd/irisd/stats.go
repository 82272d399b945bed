package main

import (
	"github.com/spf13/cobra"

	"irisd/internal/config"
	"irisd/internal/query/stats"
	"irisd/internal/render/terminal"
)

// A statsReport is all that irisd stats prints.
type statsReport struct {
	*stats.Stats
	Rules newRules `json:"rules"`
	// The origin is that of the read patterns, if they are of one place.
	origin
}

// newRules are the naming rules that follow from the read patterns, and that the
// configuration file does not have yet.
type newRules struct {
	config.NameRules
	File  string `json:"file"`
	Saved bool   `json:"saved"`
}

func (a *app) statsCommand() *cobra.Command {
	var all, save bool
	command := &cobra.Command{
		Use:   "stats [PATH]",
		Short: "Show what scans spent and saved, and what models chose to read",
		Long: `Stats lists the scans that cover a path, by default all scans, from the database
alone. It then shows the names that models always or never chose to read, those
that the screen missed, and the naming rules that follow from them.`,
		Example: `  irisd stats
  irisd stats ~/src/api --save-rules`,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			answer, from, err := a.loadStats(command, args)
			if err != nil {
				return err
			}
			rules, err := a.deriveRules(&answer.Reads, save)
			if err != nil {
				return err
			}
			if a.json {
				return a.out.JSON(statsReport{Stats: answer, Rules: rules, origin: from})
			}
			a.printHistory(answer.Scans, all)
			a.printTotals(&answer.Totals)
			a.printReadPatterns(&answer.Reads, all)
			a.printRules(rules, save)
			from.print(a.out)
			return nil
		},
	}
	command.Flags().BoolVar(&all, "all", false, "list every scan and name, not only 20 of each")
	command.Flags().BoolVar(&save, "save-rules", false, "add the naming rules to your configuration file")
	addRevFlag(command)
	return command
}

func (a *app) loadStats(command *cobra.Command, args []string) (*stats.Stats, origin, error) {
	if len(args) > 0 || command.Flags().Changed("rev") {
		place, err := a.locateQuery(command, args)
		if err != nil {
			return nil, origin{}, err
		}
		answer, err := stats.At(place)
		return answer, originOf(place), err
	}
	db, err := a.openExisting()
	if err != nil {
		return nil, origin{}, err
	}
	answer, err := stats.All(db)
	return answer, origin{}, err
}

func (a *app) deriveRules(reads *stats.ReadPatterns, save bool) (newRules, error) {
	rules := newRules{NameRules: a.config.MissingRules(reads.Names()), File: a.config.Path}
	if !save || rules.IsEmpty() {
		return rules, nil
	}
	if err := a.config.SaveRules(rules.NameRules); err != nil {
		return newRules{}, err
	}
	for _, variable := range []string{"IRISD_CLEAR_NAMES", "IRISD_UNCLEAR_NAMES"} {
		if a.env.Get(variable) != "" {
			a.log.Printf("%s %s overrides the file's list; unset it for the saved rules to apply\n", terminal.Warning("warning:"), variable)
		}
	}
	rules.Saved = true
	return rules, nil
}
