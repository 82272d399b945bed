package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"irisd/internal/prune"
	"irisd/internal/render/terminal"
	"irisd/internal/source/git"
	"irisd/internal/source/walk"
	"irisd/store"
)

// A collection is what gc did, or would do.
type collection struct {
	DryRun bool   `json:"dry_run"`
	Purged string `json:"purged,omitempty"`
	Scans  int    `json:"scans"`
	// Removed is nil if a scan kept the sweep from running.
	Removed *store.Removal `json:"removed"`
	// Copies are files beside the database that may still hold what was purged.
	Copies []string `json:"copies,omitempty"`
	// Overlapping are the roots above and below the purged one, which keep their
	// own copies of the files that they share with it.
	Overlapping []string `json:"overlapping,omitempty"`
}

func (a *app) gcCommand() *cobra.Command {
	var keep, purge string
	var dryRun bool
	command := &cobra.Command{
		Use:   "gc",
		Short: "Drop old scans and what only they need, or purge a repository",
		Long: `Gc drops the scans that --keep does not keep, and then whatever nothing points to.
A root keeps its latest scan and each analyst's newest. Answers that were paid
for, and the record of what was sent, stay until their repository is purged.
A [[repository]] with its own keep may keep more than --keep, but never less.

--purge removes one repository entirely, except for content that another shares,
and compacts the file so that its text is gone. That cannot be undone.`,
		Example: `  irisd db gc --keep 30d --dry-run
  irisd db gc --purge ~/src/api`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if command.Flags().Changed("purge") {
				if command.Flags().Changed("keep") || purge == "" {
					return usageError(errors.New("--purge takes a repository's path or URL, and no --keep"))
				}
				return a.purge(command.Context(), rootOf(purge), dryRun)
			}
			ruleFor, err := a.retentionRules(repositorySettings{keep: keep, flags: command.Flags()})
			if err != nil {
				return usageError(err)
			}
			return a.collect(ruleFor, dryRun)
		},
	}
	command.Flags().StringVar(&keep, "keep", "all", "the scans to keep, as a `RULE`: an age (30d), a number (50), or both (30d,10)")
	command.Flags().StringVar(&purge, "purge", "", "remove the repository that was scanned as `ROOT`, a path or a git URL")
	command.Flags().BoolVar(&dryRun, "dry-run", false, "say what would be removed, and remove nothing")
	return command
}

// retentionRules returns the rule for each root. As in serve, a [[repository]]
// may have its own.
func (a *app) retentionRules(top repositorySettings) (func(root string) prune.Rule, error) {
	usual, err := top.retentionRule()
	if err != nil {
		return nil, err
	}
	file, err := a.readConfig(false)
	if err != nil {
		return nil, err
	}
	own := map[string]prune.Rule{}
	for _, table := range file.Tables["repository"] {
		s, err := a.withTable(top, table)
		if err != nil {
			return nil, err
		}
		target, err := a.targetOf(s)
		if err == nil {
			own[rootOf(target)], err = s.retentionRule()
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", table.Name, err)
		}
	}
	return func(root string) prune.Rule {
		if rule, ok := own[root]; ok {
			return rule
		}
		return usual
	}, nil
}

func (a *app) collect(ruleFor func(root string) prune.Rule, dryRun bool) error {
	db, err := a.openExisting()
	if err != nil {
		return err
	}
	roots, err := db.Roots()
	if err != nil {
		return err
	}
	var dropped []string
	for _, root := range roots {
		scans, err := db.Scans(root)
		if err != nil {
			return err
		}
		ids := ruleFor(root).Drop(scans, time.Now())
		if dropped = append(dropped, ids...); !dryRun {
			if err := db.DeleteScans(root, ids); err != nil {
				return err
			}
		}
	}
	c := collection{DryRun: dryRun, Scans: len(dropped)}
	if dryRun {
		c.Removed, err = db.PlanSweep(dropped)
	} else {
		c.Removed, err = db.Sweep()
	}
	if errors.Is(err, store.ErrBusy) {
		return errors.Join(a.printCollection(c), &exit{exitPartial, fmt.Errorf("the sweep was left undone: %w", err)})
	} else if err != nil {
		return err
	}
	return a.printCollection(c)
}

func (a *app) purge(ctx context.Context, root string, dryRun bool) error {
	db, err := a.openExisting()
	if err != nil {
		return err
	}
	c, act := collection{DryRun: dryRun, Purged: root}, db.Purge
	if dryRun {
		act = db.PlanPurge
	}
	if c.Removed, err = act(root); err != nil {
		return err
	}
	if walk.IsRemote(root) && !dryRun {
		if err := git.RemoveMirror(ctx, root, a.cacheFolder()); err != nil {
			return err
		}
	}
	if c.Removed == nil {
		return fmt.Errorf("the database has no scan of %s itself; give the very path or URL that was scanned", root)
	}
	c.Scans = c.Removed.Records["scans"]
	roots, err := db.Roots()
	if err != nil {
		return err
	}
	for _, other := range roots {
		if strings.HasPrefix(other, root+"/") || strings.HasPrefix(root, other+"/") {
			c.Overlapping = append(c.Overlapping, other)
		}
	}
	path, _ := a.databasePath() // it has just been opened
	for _, suffix := range []string{".damaged-*", ".format-*", ".new-*"} {
		copies, _ := filepath.Glob(realPath(path) + suffix) // a path that is no pattern finds none
		c.Copies = append(c.Copies, copies...)
	}
	return a.printCollection(c)
}

func (a *app) printCollection(c collection) error {
	if a.json {
		return a.out.JSON(c)
	}
	verb, scans := "Removed", terminal.Count(c.Scans, "scan")
	if c.DryRun {
		verb = "Would remove"
	}
	if c.Purged != "" {
		scans += " of " + c.Purged
	}
	if c.Removed == nil {
		a.out.Printf("%s %s.\n", verb, scans)
		return nil
	}
	a.out.Printf("%s %s, and %s of records.\n", verb, scans, terminal.Count(c.Removed.Bytes, "byte"))
	a.printCounts("Records: ", c.Removed.Records)
	for _, root := range c.Overlapping {
		a.out.Printf("%s %s was scanned too, and may hold the same files; purge it as well\n", terminal.Warning("warning:"), root)
	}
	for _, path := range c.Copies {
		a.out.Printf("%s %s may still hold its text; delete that too\n", terminal.Warning("warning:"), path)
	}
	if c.Purged != "" && !c.DryRun {
		a.out.Printf("Its reports and traces, and backups, hold its text too, and were not touched.\n")
	}
	if c.Purged == "" && !c.DryRun && c.Removed.Bytes > 0 {
		a.out.Printf("Later scans will use the room. To shrink the file, run irisd db compact.\n")
	}
	return nil
}
