package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"sync"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"irisd/internal/config"
	"irisd/internal/prune"
	"irisd/internal/record"
	"irisd/internal/serve/httpapi"
	"irisd/internal/serve/nightly"
	"irisd/pipeline"
)

// playgroundKeys are the scan settings that a [[playground]] may have.
var playgroundKeys = []string{"model", "base_url", "api_key_env", "price", "timeout", "schema_form", "requests_per_minute", "tokens_per_minute"}

type serveSettings struct {
	defaults repositorySettings
	listen   string
	server   httpapi.Config
}

func (s *serveSettings) addFlags(flags *pflag.FlagSet) {
	s.defaults.addFlags(flags)
	flags.StringVar(&s.listen, "listen", "127.0.0.1:8080", "the `ADDRESS` to listen on; beyond loopback it needs IRIS_API_KEY")
	flags.StringArrayVar(&s.server.AllowOrigins, "allow-origin", nil, "let web pages from `ORIGIN` call the server; may be repeated")
	flags.StringArrayVar(&s.server.AllowHosts, "allow-host", nil, "answer to the name `HOST` too; may be repeated")
	flags.BoolVar(&s.server.AllRoots, "all-roots", false, "answer about every root in the database, and not only those that are served")
	flags.Float64Var(&s.server.DailyCost, "daily-cost", 5, "most `DOLLARS` that HTTP callers may spend in a day")
	flags.IntVar(&s.server.DailyTokens, "daily-tokens", 5_000_000, "most tokens that HTTP callers may use in a day")
}

func (a *app) serveCommand() *cobra.Command {
	var settings serveSettings
	command := &cobra.Command{
		Use:   "serve [PATH|GIT_URL...]",
		Short: "Scan repositories on a schedule, and answer over HTTP",
		Long: `Serve scans the repositories that you name, or else those in your configuration
file, on their schedules. It makes up missed runs, writes a report after each,
and answers the HTTP API. Other commands work while it runs.

--max-cost and --max-tokens hold for each repository from one scheduled time to
the next, with the runs of --watch included. SIGTERM or Ctrl-C keeps finished work.`,
		Example: `  irisd serve --watch .
  irisd serve --listen 127.0.0.1:9000 --keep 30d`,
		RunE: func(command *cobra.Command, targets []string) error {
			settings.server.Log = a.logger(command.ErrOrStderr())
			repositories, err := a.completeSettings(&settings, targets)
			if err != nil {
				return usageError(err)
			}
			return a.serve(command.Context(), settings.listen, settings.server, repositories)
		},
	}
	settings.addFlags(command.Flags())
	return command
}

func (a *app) logger(w io.Writer) *slog.Logger {
	if a.log.Interactive && !a.json {
		return slog.New(slog.NewTextHandler(w, nil))
	}
	return slog.New(slog.NewJSONHandler(w, nil))
}

// completeSettings adds the environment and the file's tables to the settings,
// and returns the repositories to serve.
func (a *app) completeSettings(s *serveSettings, targets []string) ([]nightly.Repository, error) {
	// These are checked even if no repository inherits them.
	if _, err := nightly.ParseSchedule(s.defaults.schedule); err != nil {
		return nil, err
	}
	if _, err := prune.Parse(s.defaults.keep); err != nil {
		return nil, err
	}
	file, err := a.readConfig(false)
	if err != nil {
		return nil, err
	}
	s.server.Options, s.server.Key, s.server.Version = a.withEnvironment(s.defaults.options), a.getenv("IRIS_API_KEY"), buildVersion()
	if s.server.Models, err = a.playgroundModels(file.Tables["playground"]); err != nil {
		return nil, err
	}
	repositories, err := a.repositories(s.defaults, file.Tables["repository"], targets)
	if err == nil && len(repositories) == 0 && s.defaults.watch {
		return nil, errors.New("there is nothing to watch; name a folder, as in irisd serve --watch PATH")
	}
	return repositories, err
}

func (a *app) withEnvironment(options pipeline.Options) pipeline.Options {
	options.Model.Model = cmp.Or(options.Model.Model, record.LocalAnalyst)
	options.Model.APIKey, options.Secrets = a.apiKey(options.Model), a.secrets()
	options.CacheDir = a.cacheFolder()
	options.Rules = a.paths
	return options
}

func (a *app) playgroundModels(tables []*config.File) (models []httpapi.Model, err error) {
	for _, table := range tables {
		s, err := repositorySettings{}.with(table)
		if err != nil {
			return nil, err
		}
		options := a.withEnvironment(s.options)
		if options.Model.Model == record.LocalAnalyst {
			return nil, fmt.Errorf(`%s: name a model, as in model = "openai:NAME"`, table.Name)
		}
		if _, err := pipeline.New(options); err != nil {
			return nil, fmt.Errorf("%s: %w", table.Name, err)
		}
		models = append(models, httpapi.Model{Config: options.Model, Prices: options.Prices})
	}
	return models, nil
}

func (a *app) serve(ctx context.Context, address string, c httpapi.Config, repositories []nightly.Repository) error {
	listener, err := httpapi.Listen(address, c.Key)
	if _, bySystem := errors.AsType[*net.OpError](err); bySystem {
		return err
	} else if err != nil {
		return usageError(err)
	}
	defer listener.Close()
	if c.DB, _, err = a.openForScan(false); err != nil {
		return err
	}
	scheduler := nightly.New(c.DB, repositories, c.Log)
	c.Status = func() []httpapi.RepositoryStatus { return statusesOf(scheduler) }
	api, err := httpapi.New(c)
	if err != nil {
		return usageError(err)
	}
	c.Log.Info("listening", "address", listener.Addr().String(), "repositories", len(repositories), "version", c.Version)

	ctx, stop := context.WithCancel(ctx)
	var scans sync.WaitGroup
	scans.Go(func() { scheduler.Run(ctx, api.ObserveScan) })
	err = api.Serve(ctx, listener)
	stop()
	scans.Wait()
	c.Log.Info("stopped")
	return err
}

func statusesOf(scheduler *nightly.Scheduler) (statuses []httpapi.RepositoryStatus) {
	for _, s := range scheduler.Status() {
		status := httpapi.RepositoryStatus{Name: s.Name, Root: s.Root, Rev: s.Rev, Schedule: s.Schedule, Watch: s.Watching, Running: s.Running, LastRun: s.Last, NextRun: s.Next}
		if s.Err != nil {
			status.LastError = s.Err.Error()
		}
		statuses = append(statuses, status)
	}
	return statuses
}
