package main

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"irisd/internal/record"
	"irisd/internal/render/terminal"
	"irisd/internal/source/walk"
	"irisd/llm"
	"irisd/pipeline"
)

func (a *app) scanCommand() *cobra.Command {
	var options pipeline.Options
	var printPrompts bool
	command := &cobra.Command{
		Use:   "scan [PATH|GIT_URL...]",
		Short: "Analyse repositories or folders",
		Long: `Scan analyses the files that the database does not know yet, by default in the
current folder. Nothing leaves this machine unless --model names a model.

Ctrl-C keeps all finished work, and the next scan goes on from there.`,
		Example: `  irisd scan
  irisd scan ~/src/api ~/src/web --exclude testdata
  irisd scan https://example.com/shop.git --rev v1.2
  irisd scan --model openai:gpt-6-luna
  irisd scan --model openai:qwen --base-url http://127.0.0.1:8080/v1`,
		RunE: func(command *cobra.Command, targets []string) error {
			targets, err := a.prepareRefresh(&options, targets)
			if err != nil {
				return usageError(err)
			}
			if len(targets) == 0 {
				targets = []string{"."}
			}
			for _, flag := range []string{"base-url", "strategy", "request-tokens", "batch", "trace"} {
				if command.Flags().Changed(flag) && options.Model.Model == record.LocalAnalyst {
					a.log.Printf("%s --%s has no effect on the local analyst; name a model with --model\n", terminal.Warning("warning:"), flag)
				}
			}
			switch {
			case printPrompts && !options.DryRun:
				return usageError(errors.New("--print-prompts is for a dry run; add --dry-run, or see what a scan has sent with irisd prompt list"))
			case printPrompts && options.Model.Model == record.LocalAnalyst:
				a.log.Printf("%s the local analyst sends no prompts; name a model with --model\n", terminal.Warning("warning:"))
			case printPrompts:
				options.Preview = a.promptPrinter()
			}
			return a.scan(command.Context(), options, targets)
		},
	}
	addScanSettings(command.Flags(), &options)
	command.Flags().StringVar(&options.Rev, "rev", "", "scan the git `REVISION` instead of the work tree")
	command.Flags().StringArrayVar(&options.Refresh, "refresh", nil, "ask the model again about the file or folder at `PATH`; may be repeated")
	command.Flags().BoolVar(&options.AllowEmpty, "allow-empty", false, "record the scan even if it finds no source where the last found some")
	command.Flags().BoolVar(&options.DryRun, "dry-run", false, "estimate requests, tokens and cost; needs no key, sends and stores nothing")
	command.Flags().BoolVar(&printPrompts, "print-prompts", false, "with --dry-run, print the prompts that would be sent")
	completeWith(command, "strategy", "adaptive", "two-stage", "full")
	completeWith(command, "model", record.LocalAnalyst, "openai:", "anthropic:", "gemini:")
	completeWith(command, "schema-form", "native", "tool", "openapi", "json")
	return command
}

// addScanSettings adds the flags that are settings too.
func addScanSettings(flags *pflag.FlagSet, options *pipeline.Options) {
	flags.StringVar(&options.Model.Model, "model", record.LocalAnalyst, "the analyst: local, openai:NAME, anthropic:NAME or gemini:NAME")
	flags.StringVar(&options.Model.BaseURL, "base-url", "", "`URL` of a compatible server to use instead of the provider's")
	flags.StringVar(&options.Model.KeyVariable, "api-key-env", "", "`NAME` of the environment variable that holds the server's API key")
	flags.DurationVar(&options.Model.Timeout, "timeout", 0, "time allowed for one request (default 5m)")
	flags.StringVar(&options.Model.Form, "schema-form", "", "how the schema is sent: native, tool, openapi or json (default: what the server takes)")
	flags.IntVar(&options.Model.RequestsPerMinute, "requests-per-minute", 0, "most requests to send in a minute")
	flags.IntVar(&options.Model.TokensPerMinute, "tokens-per-minute", 0, "most tokens to send in a minute")
	flags.BoolVar(&options.Batch, "batch", false, "use the provider's batch interface: half the price, and up to a day for each round")
	flags.StringVar(&options.Trace, "trace", "", "write each request as an OpenInference span to a `FILE` or an OTLP endpoint")
	flags.StringVar(&options.Strategy, "strategy", "adaptive", "what a model is shown: adaptive, two-stage or full")
	flags.IntVar(&options.RequestTokens, "request-tokens", 0, "most input tokens in one request (default 12000)")
	flags.IntVar(&options.RequestFiles, "request-files", 0, "most files in one request; use 1 for a small model (default 40)")
	flags.Func("max-tokens", "never use more than `N` tokens, input and output together", func(text string) error {
		n, err := strconv.Atoi(text)
		options.MaxTokens = &n
		return err
	})
	flags.Func("max-cost", "never spend more than `DOLLARS`", func(text string) error {
		n, err := strconv.ParseFloat(text, 64)
		options.MaxCost = &n
		return err
	})
	flags.StringArrayVar(&options.Prices, "price", nil, "dollars per million tokens, as `INPUT/OUTPUT` or INPUT/OUTPUT/CACHED")
	flags.IntVarP(&options.Jobs, "jobs", "j", 0, "files or requests at once (default: one per core, or 8 requests)")
	flags.StringArrayVar(&options.Include, "include", nil, "analyse only paths that match `PATTERN`; may be repeated")
	flags.StringArrayVar(&options.Exclude, "exclude", nil, "skip paths that match `PATTERN`; may be repeated")
	flags.BoolVar(&options.Generated, "include-generated", false, "analyse generated, minified and vendored code too")
	flags.StringArrayVar(&options.ClearNames, "clear-names", nil, "never offer declarations named like `PATTERN` for reading")
	flags.StringArrayVar(&options.UnclearNames, "unclear-names", nil, "always offer declarations named like `PATTERN` for reading")
}

func completeWith(command *cobra.Command, flag string, choices ...string) {
	// This fails only for a flag that does not exist.
	_ = command.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp|cobra.ShellCompDirectiveNoSpace))
}

func (a *app) scan(ctx context.Context, options pipeline.Options, targets []string) error {
	progress := &progress{log: a.log}
	options = a.withEnvironment(options)
	options.Progress = progress.update
	options.Note = progress.note
	if options.Preview != nil {
		options.Progress = nil // its bar would cut into the prompts
	}
	scanner, err := pipeline.New(options)
	if errors.Is(err, llm.ErrUnavailable) {
		return err
	} else if err != nil {
		return usageError(err)
	}
	db, discard, err := a.openForScan(options.DryRun)
	if err != nil {
		return err
	}
	defer discard()

	recorded, complete := 0, 0
	for _, target := range targets {
		shown := walk.RootOf(target) // without credentials
		progress.start(shown)
		report, err := scanner.Scan(ctx, db, target)
		progress.end()
		if report != nil {
			recorded++
			if err == nil && report.Files.Failed == 0 {
				complete++
			}
			if err := a.printScan(report, shown); err != nil {
				return err
			}
		}
		switch {
		case ctx.Err() != nil:
			return &exit{exitPartial, errors.New("interrupted; finished work is kept, so scan again to go on")}
		case errors.Is(err, llm.ErrUnavailable):
			return err
		case err != nil:
			a.log.Printf("irisd: %s\n", withAdvice(err))
		}
	}
	switch {
	case recorded == 0:
		return &exit{status: exitFailed}
	case complete < len(targets):
		return &exit{status: exitPartial}
	}
	return nil
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
