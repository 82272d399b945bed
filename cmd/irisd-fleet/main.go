// Command irisd-fleet scans many repositories on many machines, with Temporal. It is apart
// from irisd so that one machine needs neither Temporal's packages nor S3's.
package main

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"strings"
	"syscall"
	_ "time/tzdata" // A worker's image may have no time zones, and it checks the schedule too.

	"github.com/spf13/cobra"

	"irisd/internal/config"
	"irisd/internal/heaplimit"
	"irisd/internal/render/terminal"
	"irisd/internal/serve/fleet"
	"irisd/internal/version"
	"irisd/stages/outline/isolate"
)

// The exit statuses are irisd's.
const (
	exitDone    = 0
	exitFailed  = 1
	exitUsage   = 2
	exitPartial = 3
)

// errPartial ends a command that has already said what was left undone.
var errPartial = errors.New("partly done")

// A usageError is a mistake in the flags or the settings, which a restart will not mend.
type usageError struct{ error }

func main() {
	heaplimit.Start()
	ctx, restore := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal lets the work be saved. A second one kills the process.
	context.AfterFunc(ctx, restore)
	status := run(ctx, os.Args[1:], os.Environ(), os.Stdout, os.Stderr)
	isolate.Shutdown()
	os.Exit(status)
}

// An app is what the commands share.
type app struct {
	env        config.Environment
	out, log   *terminal.Printer
	configFlag string
	json       bool
	// config and fleet are loaded just before a command runs.
	config *config.Config
	fleet  *fleet.Fleet
}

func run(ctx context.Context, args, environ []string, stdout, stderr io.Writer) int {
	env := config.Environment(environ)
	a := &app{env: env, out: terminal.NewPrinter(stdout, env.Get), log: terminal.NewPrinter(stderr, env.Get)}
	defer a.log.Flush()
	root := a.rootCommand()
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)
	command, err := root.ExecuteContextC(ctx)
	err = cmp.Or(err, a.out.Flush())
	switch {
	case err == nil:
		return exitDone
	case errors.Is(err, errPartial):
		return exitPartial
	}
	a.log.Printf("irisd-fleet: %s\n", strings.Join(strings.Fields(err.Error()), " "))
	if a.fleet == nil || errors.As(err, new(usageError)) {
		a.log.Printf("Run '%s --help' for usage.\n", command.CommandPath())
		return exitUsage
	}
	return exitFailed
}

func (a *app) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "irisd-fleet",
		Short: "Scan many repositories every night, on many machines",
		Long: `irisd-fleet scans each [[repository]] of irisd's configuration file on workers
that Temporal directs, and keeps a database for each in a folder or an S3 bucket.

Add a table [fleet] to the file, start "irisd-fleet worker" on each machine,
and run "irisd-fleet apply --now".`,
		Version:       version.Current(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.PersistentFlags().StringVar(&a.configFlag, "config", "", "configuration `FILE` (default $IRISD_CONFIG, or ~/.config/irisd/config.toml)")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print results as JSON")
	for _, command := range []*cobra.Command{a.applyCommand(), a.workerCommand(), a.statusCommand(), a.pullCommand()} {
		command.Args = cobra.NoArgs
		command.PreRunE = a.load
		root.AddCommand(command)
	}
	return root
}

func (a *app) load(command *cobra.Command, _ []string) (err error) {
	a.config, err = config.Load(config.Source{Env: a.env, File: a.configFlag}, command.Flags())
	if err != nil {
		return err
	}
	settings, err := a.config.Fleet()
	if err != nil {
		return err
	}
	a.fleet, err = fleet.New(settings, a.env)
	return err
}
