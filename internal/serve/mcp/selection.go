package mcp

// This file keeps a refresh from taking in what the user's own scan left out.
// A scan records its flags, but one from an older version does not, and its
// other patterns may have come from an environment that the server lacks. So
// the reasons for which its files were skipped are read too.

import (
	"context"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/source/rules"
	"irisd/internal/source/walk"
	"irisd/store"
)

// A selector works out the selection for a scan of one root.
type selector struct {
	record.Selection
	tree     *walk.Tree // only its root is known
	settings rules.Settings
}

// selectionAfter returns the selection for a scan that follows another.
func selectionAfter(ctx context.Context, db *store.DB, last *record.Scan, settings rules.Settings) (record.Selection, error) {
	sel := selector{Selection: last.Selection, tree: &walk.Tree{Root: last.Root, SingleFile: last.SingleFile}, settings: settings}
	err := sel.keepOut(ctx, db, last, "")
	return sel.Selection, err
}

// firstSelection returns the selection for the first scan of a root. It leaves
// out what the scans of folders inside it did.
func firstSelection(ctx context.Context, db *store.DB, root string, settings rules.Settings) (record.Selection, error) {
	sel := selector{tree: &walk.Tree{Root: root}, settings: settings}
	roots, err := db.Roots()
	if err != nil {
		return record.Selection{}, err
	}
	for _, inner := range roots {
		if !record.Within(inner, root) {
			continue
		}
		scan, err := db.CurrentScan(inner)
		if err != nil {
			return record.Selection{}, err
		}
		folder, _ := record.RelativeTo(root, query.BaseOf(scan))
		if err := sel.keepOut(ctx, db, scan, folder); err != nil {
			return record.Selection{}, err
		}
	}
	return sel.Selection, nil
}

// keepOut adds patterns for the files that a scan of a folder in the root left
// out, and that would otherwise be let in.
func (s *selector) keepOut(ctx context.Context, db *store.DB, scan *record.Scan, folder string) error {
	entries, err := db.Entries(scan.Snapshot, "")
	if err != nil {
		return err
	}
	var leftOut, taken []record.Entry
	for _, e := range entries {
		e.Path = path.Join(folder, e.Path)
		if e.IsRuledOut() {
			leftOut = append(leftOut, e)
		} else if e.Skipped == "" {
			taken = append(taken, e)
		}
	}
	// These were left out then, but no rule that is known leaves them out.
	exposed, err := s.admitted(ctx, leftOut)
	if err != nil || len(exposed) == 0 {
		return err
	}
	// A pattern is better than the paths that it matched, since it holds for new
	// files too. It will not do if it was partly taken back with "!".
	taken, err = s.admitted(ctx, taken)
	if err != nil {
		return err
	}
	for _, pattern := range patternsOf(exposed, folder) {
		trial := *s
		trial.Exclude = append(slices.Clip(s.Exclude), pattern)
		if still, err := trial.admitted(ctx, taken); err == nil && len(still) == len(taken) {
			*s = trial
		}
	}
	exposed, err = s.admitted(ctx, exposed)
	if err != nil {
		return err
	}
	s.Exclude = slices.Concat(s.Exclude, pathsOf(exposed, taken))
	if _, err := rules.ParsePatterns(s.Exclude); err != nil {
		return fmt.Errorf("the patterns of the last scan of %s are not on record, and cannot be worked out; "+
			"run irisd scan on it with them again", scan.Root)
	}
	return nil
}

// admitted returns the entries that no rule leaves out.
func (s *selector) admitted(ctx context.Context, entries []record.Entry) ([]record.Entry, error) {
	flags, err := rules.ParsePaths(s.Include, s.Exclude)
	if err != nil {
		return nil, err
	}
	filter := rules.NewFilter(s.tree, s.settings, flags)
	var admitted []record.Entry
	for _, e := range entries {
		verdict, err := filter.Check(ctx, e.Path)
		if err != nil {
			return nil, err
		}
		if verdict.Excluded == "" {
			admitted = append(admitted, e)
		}
	}
	return admitted, nil
}

// patternsOf returns the patterns that excluded some entries in a scan of a
// folder, as they must be written in the root.
func patternsOf(entries []record.Entry, folder string) []string {
	var patterns []string
	for _, e := range entries {
		pattern, named := e.ExcludingPattern()
		switch {
		case !named:
			continue
		case folder == "":
		case strings.Contains(strings.TrimSuffix(pattern, "/"), "/"):
			pattern = literal(folder) + "/" + strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
		default:
			pattern = literal(folder) + "/**/" + pattern
		}
		patterns = append(patterns, pattern)
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

// pathsOf returns a pattern for each entry to leave out, or for the outermost
// folder around it from which nothing was taken.
func pathsOf(leftOut, taken []record.Entry) []string {
	inUse := map[string]bool{"": true}
	for _, e := range taken {
		for folder := record.FolderOf(e.Path); !inUse[folder]; folder = record.FolderOf(folder) {
			inUse[folder] = true
		}
	}
	var patterns []string
	for _, e := range leftOut {
		outermost := e.Path
		for !inUse[record.FolderOf(outermost)] {
			outermost = record.FolderOf(outermost)
		}
		patterns = append(patterns, literal(outermost))
	}
	slices.Sort(patterns)
	return slices.Compact(patterns)
}

var (
	// A pattern is trimmed, and a backslash in it may be taken for a separator.
	unwritable = regexp.MustCompile(`\\|\s$`)
	special    = regexp.MustCompile(`[*?\[\]{},]`)
)

// literal returns the pattern for a path from the root.
func literal(path string) string {
	pieces := unwritable.Split(path, -1)
	for i := range pieces {
		pieces[i] = special.ReplaceAllString(pieces[i], `\$0`)
	}
	return "/" + strings.Join(pieces, "?")
}
