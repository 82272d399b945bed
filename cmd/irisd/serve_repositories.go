package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"irisd/internal/config"
	"irisd/internal/record"
	"irisd/internal/serve/nightly"
	"irisd/internal/source/walk"
	"irisd/pipeline"
)

// repositorySettings are those of one [[repository]]. At the top level, the
// ones that have flags are every repository's defaults.
type repositorySettings struct {
	options                 pipeline.Options
	schedule, keep          string
	watch                   bool
	path, url, name, report string
	// flags are the command's own, which tell what the user gave explicitly.
	flags *pflag.FlagSet
	// keepAtLeast is an explicit rule, whose scans stay whatever keep says.
	keepAtLeast string
}

func (s *repositorySettings) addFlags(flags *pflag.FlagSet) {
	s.flags = flags
	addScanSettings(flags, &s.options)
	flags.StringVar(&s.schedule, "schedule", "0 4 * * *", "when to scan, as `CRON` fields, perhaps after TZ=Area/City, or never")
	flags.StringVar(&s.keep, "keep", "all", "the scans to keep, as a `RULE`: an age (30d), a number (50), or both (30d,10)")
	flags.BoolVar(&s.watch, "watch", false, "scan a work tree again when it changes")
}

// tableFlags returns the flags that parse a table's values into s.
func (s *repositorySettings) tableFlags() *pflag.FlagSet {
	flags, defaults := pflag.NewFlagSet("", pflag.ContinueOnError), *s
	s.addFlags(flags)
	for name, value := range map[string]*string{"path": &s.path, "url": &s.url, "name": &s.name, "report": &s.report, "rev": &s.options.Rev} {
		flags.StringVar(value, name, "", "")
	}
	*s = defaults // adding a flag resets its variable
	return flags
}

// with lays a table over the settings.
func (s repositorySettings) with(table *config.File) (repositorySettings, error) {
	flags := s.tableFlags()
	err := config.Apply(flags, keysOf(flags), func(string) string { return "" }, table)
	return s, err
}

// repositories returns those to serve: the targets, or with none, the file's.
// A target that the file has too takes its settings from there.
func (a *app) repositories(defaults repositorySettings, tables []*config.File, targets []string) ([]nightly.Repository, error) {
	var chosen []nightly.Repository
	for _, table := range tables {
		s, err := a.withTable(defaults, table)
		if err != nil {
			return nil, err
		}
		target, err := a.targetOf(s)
		if err == nil && len(targets) > 0 && !slices.ContainsFunc(targets, func(t string) bool { return rootOf(t) == rootOf(target) }) {
			continue
		}
		if err == nil {
			err = s.inherit(defaults, table)
		}
		if err == nil {
			chosen, err = a.addRepository(chosen, s, target)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", table.Name, err)
		}
	}
	for _, target := range targets {
		if slices.ContainsFunc(chosen, func(r nightly.Repository) bool { return r.Root == rootOf(target) }) {
			continue
		}
		var err error
		if chosen, err = a.addRepository(chosen, defaults, target); err != nil {
			return nil, fmt.Errorf("%s: %w", walk.RootOf(target), err)
		}
	}
	return chosen, checkReports(chosen)
}

func (a *app) targetOf(s repositorySettings) (string, error) {
	switch {
	case (s.path == "") == (s.url == ""):
		return "", errors.New("give it either a path or a url")
	case s.url != "" && !walk.IsRemote(s.url):
		return "", errors.New("its url is not a git URL; for a folder, use path")
	case s.url != "":
		return s.url, nil
	case strings.Contains(s.path, "://"):
		return "", errors.New("its path is a URL; use url")
	}
	return a.configuredPath(s.path), nil
}

// inherit sees to the defaults that cannot simply be handed down to a table.
func (s *repositorySettings) inherit(defaults repositorySettings, table *config.File) error {
	_, ownWatch := table.Values["watch"]
	if ownWatch && s.watch && (s.url != "" || s.options.Rev != "") {
		return errors.New("only a work tree can be watched; take out watch, or else url and rev")
	}
	model, usual := s.options.Model.Model, defaults.options.Model
	if table.Values["api_key_env"] == nil && !sharesKey(usual, s.options.Model) {
		s.options.Model.KeyVariable = ""
	}
	if model == usual.Model || model == record.LocalAnalyst || usual.Model == record.LocalAnalyst {
		return nil
	}
	// A price that names no model is that of the top-level one.
	if table.Values["price"] == nil {
		s.options.Prices = slices.DeleteFunc(slices.Clone(s.options.Prices), func(price string) bool { return !strings.Contains(price, "=") })
	}
	// Either guess could send code, or a key, where it was not meant to go.
	provider, _, _ := strings.Cut(model, ":")
	if usual.BaseURL != "" && table.Values["base_url"] == nil && !strings.HasPrefix(usual.Model, provider+":") {
		return fmt.Errorf(`the top-level base_url is for %s; give %s its own, or base_url = "" for the provider's`, usual.Model, model)
	}
	return nil
}

// addRepository checks all of a repository's settings, and adds it to others.
func (a *app) addRepository(others []nightly.Repository, s repositorySettings, target string) (_ []nightly.Repository, err error) {
	r := nightly.Repository{Target: target, Root: rootOf(target), Options: a.withEnvironment(s.options)}
	if !walk.IsRemote(target) {
		if _, err := os.Stat(target); err != nil {
			return nil, fmt.Errorf("%w; check the path", err)
		}
		r.Target, r.Watch = r.Root, s.watch && s.options.Rev == "" && !walk.IsBare(target)
	} else if !strings.Contains(r.Root, "://") {
		return nil, errors.New("irisd cannot use this URL; give one such as https://HOST/PATH or USER@HOST:PATH")
	}
	if i := slices.IndexFunc(others, func(other nightly.Repository) bool { return other.Root == r.Root }); i >= 0 {
		return nil, fmt.Errorf("%s is served already, as %s; list it once", r.Root, others[i].Name)
	}
	if r.Name, err = nameOf(s.name, r.Root, others); err != nil {
		return nil, err
	}
	// A key that a flag named is masked also where a table has another.
	r.Options.Secrets = append(r.Options.Secrets, a.getenv(s.flags.Lookup("api-key-env").Value.String()))
	if _, err := pipeline.New(r.Options); err != nil {
		return nil, err
	}
	if r.Schedule, err = nightly.ParseSchedule(s.schedule); err != nil {
		return nil, err
	}
	if r.Keep, err = s.retentionRule(); err != nil {
		return nil, err
	}
	r.Report, err = a.reportPath(s.report, &r)
	return append(others, r), err
}

// rootOf returns what the scans of a target record as their root.
func rootOf(target string) string {
	if walk.IsRemote(target) {
		return walk.RootOf(target)
	}
	return realPath(target)
}

// realPath makes a path absolute, and follows the links in as much as exists.
func realPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	} else if dir := filepath.Dir(path); dir != path {
		return filepath.Join(realPath(dir), filepath.Base(path))
	}
	return path
}

var unfitForName = regexp.MustCompile(`[^\pL\pN._-]`)

// nameOf checks a name, or makes one from the end of the root. It must do as a
// file's name, also where case is ignored.
func nameOf(name, root string, others []nightly.Repository) (string, error) {
	taken := func(name string) bool {
		return slices.ContainsFunc(others, func(r nightly.Repository) bool { return strings.EqualFold(r.Name, name) })
	}
	if name != "" {
		if taken(name) || unfitForName.MatchString(name) {
			return "", errors.New("its name must be unlike the others, and have only letters, digits, dots, dashes and underscores")
		}
		return name, nil
	}
	base := cmp.Or(unfitForName.ReplaceAllString(strings.TrimSuffix(filepath.Base(root), ".git"), "_"), "repository")
	name = base
	for n := 2; taken(name); n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	return name, nil
}

// reportPath returns the file for a repository's report, or "" for none.
func (a *app) reportPath(setting string, r *nightly.Repository) (string, error) {
	switch extension := filepath.Ext(setting); {
	case setting == "none":
		return "", nil
	case extension == ".html" || extension == ".md":
		return realPath(a.configuredPath(setting)), nil
	case setting != "":
		return "", fmt.Errorf(`report cannot be %q; give a file that ends in .html or .md, or "none"`, setting)
	}
	folder := a.dataFolder()
	if folder == "" {
		folder = filepath.Dir(a.dbFlag)
	}
	return realPath(filepath.Join(folder, "reports", r.Name+".html")), nil
}

func checkReports(repositories []nightly.Repository) error {
	for _, r := range repositories {
		for _, other := range repositories {
			switch {
			case strings.HasPrefix(r.Report, strings.TrimSuffix(other.Root, "/")+"/"):
				return fmt.Errorf(`the report of %s would be %s, but irisd never writes in a repository that it scans; in its [[repository]], set report to a file elsewhere or to "none"`, r.Name, r.Report)
			case r.Report != "" && r.Report == other.Report && r.Name != other.Name:
				return fmt.Errorf("%s and %s have the same report, %s; give each its own", r.Name, other.Name, r.Report)
			}
		}
	}
	return nil
}
