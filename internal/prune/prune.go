// Package prune removes data from the database: old scans with Collect, and a
// whole repository with Purge.
package prune

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"irisd/internal/record"
	"irisd/internal/source/commitlog"
	"irisd/internal/source/git"
	"irisd/internal/source/walk"
	"irisd/store"
)

// A Result is what was removed, or in a dry run would be.
type Result struct {
	DryRun bool   `json:"dry_run"`
	Purged string `json:"purged,omitempty"`
	Scans  int    `json:"scans"`
	// Removed is nil if there was no sweep.
	Removed *store.Removal `json:"removed"`
	// Copies are files beside the database that may still hold what was purged.
	Copies []string `json:"copies,omitempty"`
	// Overlapping are the roots above and below the purged one, which keep their
	// own copies of the files that they share with it.
	Overlapping []string `json:"overlapping,omitempty"`
}

// A Policy returns the rule for a root.
type Policy func(root string) Rule

// CollectOptions say which scans to drop.
type CollectOptions struct {
	Policy Policy
	// Roots are those to drop scans of. Nil means all.
	Roots  []string
	Now    time.Time
	DryRun bool
	// ShouldSweep, if set, may decline the sweep, which reads the whole database.
	// It is told how many scans were dropped.
	ShouldSweep func(dropped int) bool
}

// Collect drops the scans that the policy does not keep, and then sweeps away
// the records that nothing points to. What the scans spent stays on record as
// receipts. If a running scan prevents the sweep, the error is store.ErrBusy,
// and the result still counts the scans that were dropped.
func Collect(db *store.DB, options CollectOptions) (result Result, err error) {
	result.DryRun = options.DryRun
	if options.Roots == nil {
		options.Roots, err = allRoots(db)
		if err != nil {
			return result, err
		}
	}
	var dropped []string
	for _, root := range options.Roots {
		// The rule holds for each series alone, so that comparisons never push out the root's own scans.
		for _, series := range append(record.ComparisonSeries(root), root) {
			scans, err := db.Scans(series)
			if err != nil {
				return result, err
			}
			ids := options.Policy(root).drop(scans, options.Now)
			dropped = append(dropped, ids...)
			if options.DryRun {
				continue
			}
			if err := db.DeleteScans(series, ids); err != nil {
				return result, err
			}
		}
	}
	result.Scans = len(dropped)
	switch {
	case options.DryRun:
		result.Removed, err = db.PlanSweep(dropped)
	case options.ShouldSweep == nil || options.ShouldSweep(len(dropped)):
		result.Removed, err = db.Sweep()
	}
	return result, err
}

// allRoots returns the roots that were scanned or compared.
func allRoots(db *store.DB) ([]string, error) {
	scanned, err := db.Roots()
	if err != nil {
		return nil, err
	}
	compared, err := db.ComparedRoots()
	roots := slices.Concat(scanned, compared)
	slices.Sort(roots)
	return slices.Compact(roots), err
}

// PurgeOptions say which repository to remove, and where copies of it may be.
type PurgeOptions struct {
	Root string
	// DBPath is the database's file, and CacheDir holds the mirrors of git URLs.
	DBPath, CacheDir string
	DryRun           bool
}

// Purge removes a repository from the database, and its mirror and log of commits from the cache.
func Purge(ctx context.Context, db *store.DB, options PurgeOptions) (result Result, err error) {
	root := options.Root
	result = Result{DryRun: options.DryRun, Purged: root}
	if options.DryRun {
		result.Removed, err = db.PlanPurge(root)
	} else {
		result.Removed, err = db.Purge(root)
		if err == nil && walk.IsRemote(root) {
			err = git.RemoveMirror(ctx, root, options.CacheDir)
		}
		if err == nil {
			err = commitlog.Remove(options.CacheDir, root)
		}
	}
	if err != nil {
		return result, err
	}
	if result.Removed == nil {
		return result, fmt.Errorf("the database has no scan of %s itself; give the very path or URL that was scanned", root)
	}
	result.Scans = result.Removed.Records["scans"]
	for _, suffix := range []string{".damaged-*", ".format-*", ".new-*"} {
		copies, _ := filepath.Glob(walk.RealPath(options.DBPath) + suffix) // A malformed pattern finds nothing.
		result.Copies = append(result.Copies, copies...)
	}
	roots, err := allRoots(db)
	for _, other := range roots {
		if other != root && (record.Within(other, root) || record.Within(root, other)) {
			result.Overlapping = append(result.Overlapping, other)
		}
	}
	return result, err
}
