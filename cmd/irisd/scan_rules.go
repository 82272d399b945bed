package main

import (
	"fmt"
	"slices"

	"github.com/spf13/pflag"

	"irisd/internal/config"
	"irisd/internal/record"
	"irisd/internal/source/rules"
	"irisd/pipeline"
)

// pathSettings gathers the user's patterns of paths from the file, its tables
// and the environment. Unlike other settings they add up, so that no exclusion
// lapses because another is given.
func (a *app) pathSettings(file *config.File) (rules.Settings, error) {
	include := config.List("include", a.getenv)
	if include == nil {
		include = file.Values["include"]
	}
	exclude := slices.Concat(file.Values["exclude"], config.List("exclude", a.getenv))
	paths, err := rules.ParsePaths(include, exclude)
	if err != nil {
		return rules.Settings{}, fmt.Errorf("in your settings, %w", err)
	}
	settings := rules.Settings{Paths: paths}
	for _, table := range file.Tables["repository"] {
		paths, err := rules.ParsePaths(table.Values["include"], table.Values["exclude"])
		if err != nil {
			return rules.Settings{}, fmt.Errorf("%s: %w", table.Name, err)
		}
		for _, path := range table.Values["path"] {
			settings.Repositories = append(settings.Repositories, rules.Repository{Root: rootOf(a.configuredPath(path)), Paths: paths})
		}
		for _, url := range table.Values["url"] {
			settings.Repositories = append(settings.Repositories, rules.Repository{Root: rootOf(url), Paths: paths})
		}
	}
	return settings, nil
}

// localScanOptions returns the user's scan settings, but with the local analyst
// whatever model they name. It reads them anew, since a server may run for days.
func (a *app) localScanOptions() (pipeline.Options, error) {
	file, err := a.readConfig(false)
	if err != nil {
		return pipeline.Options{}, err
	}
	var options pipeline.Options
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	addScanSettings(flags, &options)
	if err := config.Apply(flags, keysOf(flags), a.getenv, file); err != nil {
		return pipeline.Options{}, err
	}
	options.Model.Model = record.LocalAnalyst
	options = a.withEnvironment(options)
	options.Rules, err = a.pathSettings(file)
	return options, err
}
