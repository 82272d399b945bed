package main

// This file keeps a [[repository]] from deleting, spending or sending more than
// the user allowed with a flag or a variable. A table may still be stricter.

import (
	"cmp"
	"strings"

	"github.com/spf13/pflag"

	"irisd/internal/config"
	"irisd/internal/prune"
	"irisd/internal/record"
)

// isExplicit reports whether a flag or a variable gave a setting, and not the file.
func (a *app) isExplicit(flags *pflag.FlagSet, name string) bool {
	return flags.Changed(name) || a.getenv("IRISD_"+strings.ToUpper(config.Key(name))) != ""
}

// withTable lays a table over the top-level settings, within the explicit ones.
func (a *app) withTable(top repositorySettings, table *config.File) (repositorySettings, error) {
	s, err := top.with(table)
	if err != nil {
		return s, err
	}
	explicit := func(name string) bool { return a.isExplicit(top.flags, name) }
	if explicit("keep") {
		s.keepAtLeast = top.keep
	}
	if explicit("max-cost") {
		s.options.MaxCost = lowerCap(top.options.MaxCost, s.options.MaxCost)
	}
	if explicit("max-tokens") {
		s.options.MaxTokens = lowerCap(top.options.MaxTokens, s.options.MaxTokens)
	}
	if explicit("model") && top.options.Model.Model == record.LocalAnalyst {
		s.options.Model.Model = record.LocalAnalyst
	}
	if explicit("include-generated") && !top.options.Generated {
		s.options.Generated = false
	}
	if explicit("schedule") && top.schedule == "never" {
		s.schedule = top.schedule
	}
	if explicit("watch") && !top.watch {
		s.watch = false
	}
	return s, nil
}

// lowerCap returns the lower of two caps, where nil is none.
func lowerCap[T int | float64](a, b *T) *T {
	if a == nil || b == nil {
		return cmp.Or(a, b)
	}
	return new(min(*a, *b))
}

// retentionRule returns the rule that keeps whatever keep or keepAtLeast does.
func (s repositorySettings) retentionRule() (prune.Rule, error) {
	own, err := prune.Parse(s.keep)
	if err != nil || s.keepAtLeast == "" {
		return own, err
	}
	least, err := prune.Parse(s.keepAtLeast)
	if keepAll := (prune.Rule{}); err != nil || own == keepAll || least == keepAll {
		return keepAll, err
	}
	return prune.Rule{Age: max(own.Age, least.Age), Count: max(own.Count, least.Count)}, nil
}
