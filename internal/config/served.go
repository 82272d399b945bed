package config

// This file chooses the repositories to serve, checks them, and gives each a
// name and a report.

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"irisd/internal/prune"
	"irisd/internal/record"
	"irisd/internal/serve/nightly"
	"irisd/internal/source/walk"
	"irisd/internal/text/lazy"
	"irisd/pipeline"
)

// Repositories returns the targets, or with none, every [[repository]]. A target
// that has a table takes its settings from there. The repositories of a fleet are
// scanned here only if they are named as targets, or each would be paid for twice.
func (c *Config) Repositories(top Settings, targets []string) ([]nightly.Repository, error) {
	// These are checked even if no repository inherits them.
	if _, err := nightly.ParseSchedule(top.Schedule); err != nil {
		return nil, err
	}
	if _, err := prune.Parse(top.Keep); err != nil {
		return nil, err
	}
	served := newServedList()
	for _, t := range c.file.tables["repository"] {
		r, err := c.repositoryOf(top, t)
		if err != nil {
			return nil, err
		}
		hasSameRoot := func(target string) bool { return walk.ResolveRoot(target) == walk.ResolveRoot(r.target) }
		if len(targets) > 0 && !slices.ContainsFunc(targets, hasSameRoot) {
			continue
		}
		if t.values["watch"] != nil && r.Watch && (r.url != "" || r.Scan.Rev != "") {
			return nil, fmt.Errorf("%s: only a work tree can be watched; take out watch, or else url and rev", t.name)
		}
		if c.file.sections[fleetKey] != nil && len(targets) == 0 {
			err = c.addToFleet(served, r, top, t)
		} else if err = r.dropForeignDefaults(top, t); err == nil {
			err = c.serve(served, r)
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", t.name, err)
		}
	}
	for _, target := range targets {
		if served.hasRoot(walk.ResolveRoot(target)) {
			continue
		}
		if err := c.serve(served, &repository{Settings: top, target: target}); err != nil {
			return nil, fmt.Errorf("%s: %w", walk.RootOf(target), err)
		}
	}
	return served.all, served.checkReports()
}

// A servedList holds repositories whose roots and names differ.
type servedList struct {
	all []nightly.Repository
	// nameOf is by root, and taken holds the names in lower case.
	nameOf map[string]string
	taken  map[string]bool
}

func newServedList() *servedList {
	return &servedList{nameOf: map[string]string{}, taken: map[string]bool{}}
}

func (l *servedList) append(r nightly.Repository) {
	l.all = append(l.all, r)
	l.nameOf[r.Root] = r.Name
	l.taken[strings.ToLower(r.Name)] = true
}

func (l *servedList) hasRoot(root string) bool { return l.nameOf[root] != "" }

// serve adds a repository that this machine is to scan, so its path and its model's key must be here.
func (c *Config) serve(served *servedList, r *repository) error {
	if !walk.IsRemote(r.target) {
		if _, err := os.Stat(r.target); err != nil {
			return fmt.Errorf("%w; check the path", err)
		}
	}
	if err := c.add(served, r); err != nil {
		return err
	}
	_, err := pipeline.New(c.ScanOptions(r.Scan))
	return err
}

// add checks the settings of a repository that hold on any machine, and appends it to the list.
func (c *Config) add(served *servedList, r *repository) (err error) {
	next := nightly.Repository{Target: r.target, Root: walk.ResolveRoot(r.target), Options: c.ScanOptions(r.Scan), ByFleet: r.byFleet}
	if !walk.IsRemote(r.target) {
		next.Target = next.Root
		next.Watch = r.Watch && r.Scan.Rev == "" && !walk.IsBare(r.target)
	} else if !strings.Contains(next.Root, "://") {
		return errors.New("irisd cannot use this URL; give one such as https://HOST/PATH or USER@HOST:PATH")
	}
	if served.hasRoot(next.Root) {
		return fmt.Errorf("%s is served already, as %s; list it once", next.Root, served.nameOf[next.Root])
	}
	next.Name = cmp.Or(r.name, served.newName(next.Root))
	if served.hasName(next.Name) || unfitForName().MatchString(next.Name) {
		return errors.New("its name must be unlike the others, and have only letters, digits, dots, dashes and underscores")
	}
	next.Schedule, err = nightly.ParseSchedule(r.Schedule)
	if err != nil {
		return err
	}
	next.Keep, err = r.retentionRule()
	if err != nil {
		return err
	}
	next.Report, err = c.reportPath(r.report, next.Name)
	served.append(next)
	return err
}

// A repository's name is also that of its report's file. So it has few kinds of
// characters, and must differ from the others by more than case.
var unfitForName = lazy.Regexp(`[^\pL\pN._-]`)

func (l *servedList) hasName(name string) bool { return l.taken[strings.ToLower(name)] }

// newName makes an unused name from the end of a root.
func (l *servedList) newName(root string) string {
	base := strings.TrimSuffix(filepath.Base(root), ".git")
	base = cmp.Or(unfitForName().ReplaceAllString(base, "_"), "repository")
	name := base
	for n := 2; l.hasName(name); n++ {
		name = fmt.Sprintf("%s-%d", base, n)
	}
	return name
}

// reportPath returns the file for a repository's report, or "" for none.
func (c *Config) reportPath(setting, name string) (string, error) {
	switch extension := filepath.Ext(setting); {
	case setting == "none":
		return "", nil
	case extension == ".html" || extension == ".md":
		return walk.RealPath(c.resolve(setting)), nil
	case setting != "":
		return "", fmt.Errorf(`report cannot be %q; give a file that ends in .html or .md, or "none"`, setting)
	}
	folder := cmp.Or(c.source.Env.DataFolder(), filepath.Dir(c.flagValue("db")))
	return walk.RealPath(filepath.Join(folder, "reports", name+".html")), nil
}

func (l *servedList) checkReports() error {
	folders := slices.DeleteFunc(slices.Clone(l.all), func(r nightly.Repository) bool { return !filepath.IsAbs(r.Root) })
	owners := map[string]string{}
	for _, r := range l.all {
		if slices.ContainsFunc(folders, func(folder nightly.Repository) bool { return record.Within(r.Report, folder.Root) }) {
			return fmt.Errorf("the report of %s would be %s, but irisd never writes in a repository that it scans; "+
				`in its [[repository]], set report to a file elsewhere or to "none"`, r.Name, r.Report)
		}
		if owner := owners[r.Report]; owner != "" && r.Report != "" {
			return fmt.Errorf("%s and %s have the same report, %s; give each its own", owner, r.Name, r.Report)
		}
		owners[r.Report] = r.Name
	}
	return nil
}
