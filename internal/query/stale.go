package query

// This file finds what a scan holds that is known to be out of date.

import (
	"cmp"
	"fmt"

	"irisd/internal/record"
	"irisd/store"
)

// noteLaterScans compares the place with the later scans of roots inside it.
func (p *Place) noteLaterScans(roots []string) error {
	if p.Scan.Rev != "" {
		return nil
	}
	for _, root := range roots {
		path, inside := record.RelativeTo(p.Scan.Root, root)
		if !inside || path == p.Path || !record.Within(path, p.Path) {
			continue
		}
		later, err := p.db.CurrentScan(root)
		if err != nil {
			continue // Damage in another root must not spoil the answer about this one.
		}
		if outranks(later, p.Scan) {
			if err := p.noteLaterScan(later, path); err != nil {
				return err
			}
		}
	}
	return nil
}

// noteLaterScan records what a scan of the root at path found to be different.
func (p *Place) noteLaterScan(later *record.Scan, path string) error {
	part := InScan(p.db, p.Scan, path)
	before, err := part.recorded()
	if err != nil {
		return err
	}
	entries, err := p.db.Entries(later.Snapshot, "")
	if err != nil {
		return err
	}
	for i := range entries {
		entries[i].Path = p.pathOf(later, entries[i].Path)
	}
	found := differences(before, entries)
	if len(found) == 0 {
		return nil
	}
	if r, err := part.reach(later); err != nil || r == passedOver {
		return err
	}
	if p.outdated == nil {
		p.outdated = map[string]string{}
	}
	for file, change := range found {
		p.outdated[file] = fmt.Sprintf("a later scan of %s found it %s", path, change)
	}
	p.changedFolders = append(p.changedFolders, path)
	return nil
}

// differences says of each file that differs whether it was added, changed or deleted.
func differences(before, after []record.Entry) map[string]string {
	found := map[string]string{}
	unmatched := entriesByPath(after)
	for _, old := range before {
		now, listed := unmatched[old.Path]
		delete(unmatched, old.Path)
		switch {
		case !old.HasResult():
		case !listed:
			found[old.Path] = "deleted"
		case now.HasResult() && now.Hash != old.Hash:
			found[old.Path] = "changed"
		}
	}
	for _, added := range unmatched {
		if added.Skipped == "" {
			found[added.Path] = "added"
		}
	}
	return found
}

// Outdated says how a later scan of a subfolder found a file of the place to
// differ, or returns "".
func (p *Place) Outdated(path string) string { return p.outdated[path] }

// Warnings says what other scans know that the place's own does not.
func (p *Place) Warnings() []string {
	var warnings []string
	for _, path := range p.changedFolders {
		warnings = append(warnings, fmt.Sprintf("%s has changed since this scan, as a later scan of it found; scan %s again", path, p.Scan.Root))
	}
	if p.missingFrom != nil {
		warnings = append(warnings, fmt.Sprintf("a later scan of %s does not have %s, which was deleted or is ignored", p.missingFrom.Root, p.Scan.Root))
	}
	return warnings
}

// markStale gives the reason to each entry that a later scan has outdated, and
// marks the summary of every folder that holds anything stale.
func (p *Place) markStale(contents store.Contents) {
	summaries := contents.Summaries
	markFoldersAbove := func(path string) {
		for folder := range record.Upward(record.FolderOf(path)) {
			if summary, ok := summaries[folder]; ok {
				summary.Stale = true
				summaries[folder] = summary
			}
		}
	}
	for _, folder := range contents.Unread {
		if folder.HasStale {
			markFoldersAbove(folder.Path + "/")
		}
	}
	for i := range contents.Entries {
		e := &contents.Entries[i]
		if !e.HasResult() {
			continue
		}
		e.Failed = cmp.Or(e.Failed, p.outdated[e.Path])
		if e.Failed != "" {
			markFoldersAbove(e.Path)
		}
	}
	for path := range p.outdated {
		markFoldersAbove(path)
	}
	for path, summary := range summaries {
		if summary.Stale {
			markFoldersAbove(path)
		}
	}
}
