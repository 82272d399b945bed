// Irisd gives every file of a codebase a File Intent and Responsibility Blocks.
// Run "irisd help" for its commands.
package main

import (
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"

	"irisd/internal/render/terminal"
	"irisd/internal/source/rules"
	"irisd/stages/outline/isolate"
)

// The exit statuses.
const (
	exitDone    = 0
	exitFailed  = 1
	exitUsage   = 2
	exitPartial = 3
)

// gcPercent trades some memory for a scan's speed; nearly all it allocates is brief.
const gcPercent = 200

// version is set when a release is built.
var version string

func main() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	ctx, restore := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// The first signal ends the work in good order, and a second at once.
	context.AfterFunc(ctx, restore)
	status := run(ctx, os.Args[1:], os.Environ(), os.Stdout, os.Stderr)
	isolate.Shutdown()
	os.Exit(status)
}

// An app is what the commands share.
type app struct {
	environ  []string
	out, log *terminal.Printer
	// The flags that every command takes.
	dbFlag, configFlag string
	json               bool
	// paths are the user's patterns from their file and environment.
	paths rules.Settings
}

// An exit is an error with a status other than exitFailed. It has no cause if
// the command has already said all there is to say.
type exit struct {
	status int
	cause  error
}

func (e *exit) Error() string {
	if e.cause == nil {
		return ""
	}
	return e.cause.Error()
}

func (e *exit) Unwrap() error { return e.cause }

func usageError(cause error) error { return &exit{exitUsage, cause} }

func run(ctx context.Context, args, environ []string, stdout, stderr io.Writer) int {
	a := &app{environ: environ}
	a.out, a.log = terminal.NewPrinter(stdout, a.getenv), terminal.NewPrinter(stderr, a.getenv)
	defer a.log.Flush()
	root := a.rootCommand(stdout, stderr)
	root.SetArgs(args)
	// Whatever fails before a command runs is a mistake in its settings.
	started := false
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		err := a.applySettings(command)
		started = err == nil
		return err
	}
	root.SetFlagErrorFunc(explainFlagError)

	command, err := root.ExecuteContextC(ctx)
	if flushErr := a.out.Flush(); err == nil {
		err = flushErr
	}
	if err == nil {
		return exitDone
	}
	status := exitFailed
	if e, ok := errors.AsType[*exit](err); ok {
		status = e.status
	} else if !started {
		status, err = exitUsage, errors.New(oneLine(err.Error()))
	}
	if err.Error() != "" {
		a.log.Printf("irisd: %s\n", withAdvice(err))
	}
	if status == exitUsage {
		a.log.Printf("Run '%s --help' for usage.\n", command.CommandPath())
	}
	return status
}

func (a *app) rootCommand(stdout, stderr io.Writer) *cobra.Command {
	root := &cobra.Command{
		Use:   "irisd",
		Short: "Say what each file of a codebase is for, and what its parts do",
		Long: `irisd gives every file of a codebase a File Intent (why it exists) and
Responsibility Blocks (its few real concerns), and keeps them in one database.

Start with "irisd scan" in a repository, and then "irisd show".`,
		Version:       buildVersion(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.PersistentFlags().StringVar(&a.dbFlag, "db", "", "database `FILE` (default $IRISD_DB, or irisd.db in your data folder)")
	root.PersistentFlags().StringVar(&a.configFlag, "config", "", "configuration `FILE` (default $IRISD_CONFIG, or ~/.config/irisd/config.toml)")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print results as JSON")
	root.AddCommand(a.scanCommand(), a.showCommand(), a.exportCommand(), a.outlineCommand(), a.statsCommand(), a.schemaCommand())
	root.AddCommand(a.replayCommand())
	root.AddCommand(a.promptCommand())
	root.AddCommand(a.diffCommand())
	root.AddCommand(a.kwicCommand())
	root.AddCommand(a.reportCommand())
	root.AddCommand(a.searchCommand())
	root.AddCommand(a.serveCommand())
	root.AddCommand(a.mcpCommand())
	root.AddCommand(a.dbCommand())
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		if !command.Runnable() { // so that an unknown subcommand is an error
			command.Args = cobra.NoArgs
			command.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
		}
	}
	return root
}

func buildVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "0.1.0-dev"
}
