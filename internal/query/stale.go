package query

// This file finds what a scan holds that is known to be out of date.

import (
	"fmt"
	"strings"

	"irisd/internal/record"
)

// noteLaterScans compares the place with the later scans of roots inside it.
func (p *Place) noteLaterScans(roots []string) error {
	if p.Scan.Rev != "" {
		return nil
	}
	for _, root := range roots {
		path, inside := below(p.Scan.Root, root)
		if !inside || path == "" || !strings.HasPrefix(path, p.prefix()) {
			continue
		}
		later, err := p.db.CurrentScan(root)
		if err != nil {
			continue // the damaged scan of another root says nothing of this one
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
	found := map[string]string{}
	after := entriesByPath(entries)
	for _, old := range before {
		now, listed := after[old.Path]
		delete(after, old.Path)
		switch {
		case !old.HasResult():
		case !listed:
			found[old.Path] = "deleted"
		case now.HasResult() && now.Hash != old.Hash:
			found[old.Path] = "changed"
		}
	}
	for _, added := range after {
		if added.Skipped == "" {
			found[added.Path] = "added"
		}
	}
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
	p.overtakenAt = append(p.overtakenAt, path)
	return nil
}

// Outdated says how a later scan of a subfolder found a file of the place to
// differ, or returns "".
func (p *Place) Outdated(path string) string { return p.outdated[path] }

// Warnings says what other scans know that the place's own does not.
func (p *Place) Warnings() []string {
	var warnings []string
	for _, path := range p.overtakenAt {
		warnings = append(warnings, fmt.Sprintf("%s has changed since this scan, as a later scan of it found; scan %s again", path, p.Scan.Root))
	}
	if p.doubtedBy != nil {
		warnings = append(warnings, fmt.Sprintf("a later scan of %s does not have %s, which was deleted or is ignored", p.doubtedBy.Root, p.Scan.Root))
	}
	return warnings
}

// markStale gives the reason to each entry that a later scan has outdated, and
// marks the summaries above all that is stale.
func (p *Place) markStale(entries []record.Entry) {
	for i := range entries {
		e := &entries[i]
		if e.HasResult() && e.Failed == "" {
			e.Failed = p.outdated[e.Path]
		}
		if e.HasResult() && e.Failed != "" {
			p.markFoldersAbove(e.Path)
		}
	}
	for path := range p.outdated {
		p.markFoldersAbove(path)
	}
	for path, summary := range p.summaries {
		if summary.Stale {
			p.markFoldersAbove(path)
		}
	}
}

func (p *Place) markFoldersAbove(path string) {
	for path != "" {
		path = record.FolderOf(path)
		if summary, ok := p.summaries[path]; ok {
			summary.Stale = true
			p.summaries[path] = summary
		}
	}
}

// prefix begins the path of everything below the place.
func (p *Place) prefix() string {
	if p.Path == "" {
		return ""
	}
	return p.Path + "/"
}
