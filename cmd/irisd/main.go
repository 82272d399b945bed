// Command irisd is the command line: it reads settings and flags, runs one command, and prints the result.
// Run "irisd help" for its commands.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"irisd/internal/config"
	"irisd/internal/heaplimit"
	"irisd/internal/render/terminal"
	"irisd/internal/text/suggest"
	"irisd/internal/version"
	"irisd/stages/outline/isolate"
)

// The exit statuses.
const (
	exitDone    = 0
	exitFailed  = 1
	exitUsage   = 2
	exitPartial = 3
)

// These make the garbage collector run less often, for little memory.
const (
	// gcPercent suits a scan, since nearly all that it allocates is short-lived.
	gcPercent = 200
	// briefGCPercent suits a command that keeps most of what it reads, and then ends.
	briefGCPercent = 400
)

// setGCPercent yields to the user's GOGC.
func setGCPercent(percent int) {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(percent)
	}
}

func main() {
	setGCPercent(gcPercent)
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
	env      config.Environment
	out, log *terminal.Printer
	// The flags that every command takes.
	dbFlag, configFlag string
	json               bool
	// config is loaded just before a command runs.
	config *config.Config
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
	env := config.Environment(environ)
	a := &app{env: env, out: terminal.NewPrinter(stdout, env.Get), log: terminal.NewPrinter(stderr, env.Get)}
	defer a.log.Flush()
	root := a.rootCommand(stdout, stderr)
	root.SetArgs(args)
	started := false
	root.PersistentPreRunE = func(command *cobra.Command, _ []string) error {
		err := a.loadConfig(command.Flags())
		started = err == nil
		return err
	}
	root.SetFlagErrorFunc(explainFlagError)

	command, err := root.ExecuteContextC(ctx)
	err = cmp.Or(err, a.out.Flush())
	if err == nil {
		return exitDone
	}
	status := exitFailed
	message := withAdvice(err)
	if e, ok := errors.AsType[*exit](err); ok {
		status = e.status
	} else if !started {
		// Whatever fails before a command runs is a mistake in its flags or settings.
		status = exitUsage
		message = inOneLine(message)
	}
	if message != "" {
		a.log.Printf("irisd: %s\n", message)
	}
	if status == exitUsage {
		a.log.Printf("Run '%s --help' for usage.\n", command.CommandPath())
	}
	return status
}

// inOneLine also makes a question of the commands that Cobra lists after an unknown one.
func inOneLine(message string) string {
	mistake, commands, hasList := strings.Cut(message, "Did you mean this?")
	mistake = strings.Join(strings.Fields(mistake), " ")
	if !hasList {
		return mistake
	}
	return mistake + "; did you mean " + strings.Join(strings.Fields(commands), " or ") + "?"
}

// loadConfig reads the user's settings into the flags that the command line left out.
func (a *app) loadConfig(flags *pflag.FlagSet) (err error) {
	createsFile, _ := flags.GetBool("save-rules") // Most commands have no such flag.
	a.config, err = config.Load(config.Source{Env: a.env, File: a.configFlag, MayBeMissing: createsFile}, flags)
	return err
}

// explainFlagError names the nearest flag to one that does not exist.
func explainFlagError(command *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok || unknown.GetSpecifiedShortnames() != "" {
		return err
	}
	var names []string
	command.Flags().VisitAll(func(f *pflag.Flag) { names = append(names, f.Name) })
	nearest, _ := suggest.Nearest(unknown.GetSpecifiedName(), names)
	return fmt.Errorf("%w; the nearest is --%s", err, nearest)
}

func (a *app) rootCommand(stdout, stderr io.Writer) *cobra.Command {
	root := &cobra.Command{
		Use:   "irisd",
		Short: "Say what each file of a codebase is for, and what its parts do",
		Long: `irisd gives every file of a codebase a File Intent (why it exists) and
Responsibility Blocks (its few real concerns), and keeps them in one database.

Start with "irisd scan" in a repository, and then "irisd overview".`,
		Version:       version.Current(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.SetOut(stdout)
	root.SetErr(stderr)
	root.PersistentFlags().StringVar(&a.dbFlag, "db", "", "database `FILE` (default $IRISD_DB, or irisd.db in your data folder)")
	root.PersistentFlags().StringVar(&a.configFlag, "config", "", "configuration `FILE` (default $IRISD_CONFIG, or ~/.config/irisd/config.toml)")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print results as JSON")
	root.AddCommand(
		a.scanCommand(), a.showCommand(), a.exportCommand(), a.outlineCommand(), a.statsCommand(),
		a.schemaCommand(), a.replayCommand(), a.promptCommand(), a.diffCommand(), a.kwicCommand(),
		a.reportCommand(), a.searchCommand(), a.serveCommand(), a.mcpCommand(), a.dbCommand(),
		a.linksCommand(), a.impactCommand(), a.overviewCommand(), a.digestCommand(),
	)
	root.InitDefaultCompletionCmd()
	for _, command := range root.Commands() {
		// Cobra reports an unknown subcommand only if its parent can run.
		if !command.Runnable() {
			command.Args = cobra.NoArgs
			command.RunE = func(command *cobra.Command, _ []string) error { return command.Help() }
		}
	}
	return root
}

func readAtMost(path string, limit int) ([]byte, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, int64(limit)))
}
