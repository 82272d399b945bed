package pipeline

import (
	"context"
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"irisd/internal/decode"
	places "irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/source/rules"
	"irisd/stages"
)

// applyRules skips the files that the rules leave out, and gives the others
// their rules for names.
func (r *run) applyRules(ctx context.Context) error {
	flags, err := rules.ParsePaths(r.options.Include, r.options.Exclude)
	if err != nil {
		return err
	}
	filter := rules.NewFilter(r.tree, r.options.Rules, flags)
	for _, f := range r.files {
		if f.Skipped == "" && !r.options.Generated {
			// Someone else's code may bring rule files that cannot be used.
			f.Skipped = decode.Vendored(f.Path)
		}
		if f.Skipped != "" {
			continue
		}
		verdict, err := filter.Check(ctx, f.Path)
		if err != nil {
			return err
		}
		f.Skipped = verdict.Excluded
		f.names = verdict.Names
	}
	return nil
}

// modelFor returns the model with the repository's rules for a file's names.
func modelFor(model *stages.Model, f *file) *stages.Model {
	if model == nil {
		return nil
	}
	own := *model
	own.RepositoryClear = f.names.Clear
	own.RepositoryUnclear = f.names.Unclear
	return &own
}

// resolveRefresh turns the paths to refresh into paths in the tree. Those that
// lie outside it may be meant for another scan, and are dropped.
func (r *run) resolveRefresh() error {
	for _, target := range r.options.Refresh {
		root := strings.TrimSuffix(r.tree.Root, "/")
		if below, inside := strings.CutPrefix(target, root+"/"); inside {
			r.refresh = append(r.refresh, below)
		} else if within(root, strings.TrimSuffix(target, "/")) {
			r.refresh = append(r.refresh, "")
		} else if !filepath.IsAbs(target) {
			r.refresh = append(r.refresh, strings.TrimPrefix(path.Clean("/"+target), "/"))
		}
	}
	for _, top := range r.refresh {
		if !slices.ContainsFunc(r.files, func(f *file) bool { return f.Skipped == "" && within(f.Path, top) }) {
			return fmt.Errorf("%s has nothing to refresh at %q; check the path, and that it is not ignored or excluded", r.tree.Root, top)
		}
	}
	return nil
}

// refreshes reports whether the model is to be asked again about a file or folder.
func (r *run) refreshes(path string) bool {
	return slices.ContainsFunc(r.refresh, func(top string) bool { return within(path, top) })
}

// within reports whether path is folder or lies below it. All lies within "".
func within(path, folder string) bool {
	return folder == "" || strings.HasPrefix(path+"/", folder+"/")
}

// ErrNoSource is the error for a scan that finds no source where the last found
// some. That is more often a disk that is not mounted than a real change.
var ErrNoSource = errors.New("found no source, where the last scan found some, so nothing was recorded")

// checkNotEmptied refuses a scan that would replace results with nothing.
func (r *run) checkNotEmptied() error {
	hasSource := slices.ContainsFunc(r.files, func(f *file) bool { return f.outcome != skipped })
	if hasSource || r.options.AllowEmpty {
		return nil
	}
	var before []record.Entry
	// A folder that was never scanned, or whose last scan is damaged, has nothing to lose.
	if place, err := places.Locate(r.db, r.tree.Root); err == nil {
		before, _ = place.Entries()
	}
	if slices.ContainsFunc(before, func(e record.Entry) bool { return e.Skipped == "" }) {
		return fmt.Errorf("%s: %w; check that the folder is mounted and readable, and any include or exclude patterns", r.tree.Root, ErrNoSource)
	}
	return nil
}
