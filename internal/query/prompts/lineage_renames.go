package prompts

import (
	"errors"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/stages/question"
	"irisd/store"
)

// versionsIn returns the entries that scans had for a path, and for its former
// names. Requests alone would not do, since none has the name of a copy or of a
// file whose answers were reused.
func (l *lineage) versionsIn(scans []record.Scan, path string) ([]record.Entry, error) {
	if l.walked[path] {
		return nil, nil
	}
	l.walked[path] = true
	fullPath := record.FullPath(l.root, l.singleFile, path)
	l.follow(record.PathSubject(fullPath))

	var versions []record.Entry
	var formerNames []string
	var oldest record.Hash // the earliest content found so far
	present := map[record.Key]bool{}
	for i, scan := range slices.Backward(scans) {
		if _, read := present[scan.Snapshot]; !read {
			entries, err := l.db.Entries(scan.Snapshot, path)
			if err != nil && !errors.Is(err, store.ErrNotFound) {
				return nil, err
			}
			present[scan.Snapshot] = len(entries) == 1 && entries[0].Path == path
			if present[scan.Snapshot] && entries[0].HasResult() {
				versions = append(versions, entries[0])
				oldest = entries[0].Hash
				if fullPath == l.path {
					l.contents[oldest] = true
				}
				if entries[0].Failed == "" && fullPath == l.path {
					l.see(oldest, scan.Finished)
				}
			}
		}
		newInNext := len(versions) > 0 && !present[scan.Snapshot] && present[scans[i+1].Snapshot]
		if newInNext {
			names, err := renamedTo(l.db, oldest, scan.Snapshot, scans[i+1].Snapshot)
			if err != nil {
				return nil, err
			}
			formerNames = append(formerNames, names...)
		}
	}
	for _, name := range formerNames {
		former, err := l.versionsIn(scans, name)
		if err != nil {
			return nil, err
		}
		versions = append(versions, former...)
	}
	return slices.Compact(versions), nil
}

// renamedTo returns the paths that vanished between two snapshots and held much of
// a content. It returns them all, since missing a request is worse than showing one too many.
func renamedTo(db *store.DB, content record.Hash, before, after record.Key) (paths []string, err error) {
	vanished, err := vanishedBetween(db, before, after)
	if err != nil || len(vanished) == 0 {
		return nil, err
	}
	source, err := db.Source(content)
	if err != nil {
		return nil, err
	}
	lines := linesWithWords(source)
	for _, e := range vanished {
		old, err := db.Source(e.Hash)
		if err != nil {
			return nil, err
		}
		if overlap(lines, linesWithWords(old)) {
			paths = append(paths, e.Path)
		}
	}
	return paths, nil
}

// vanishedBetween returns the files with a result that only the first snapshot has.
func vanishedBetween(db *store.DB, before, after record.Key) ([]record.Entry, error) {
	old, err := db.Entries(before, "")
	if err != nil {
		return nil, err
	}
	now, err := db.Entries(after, "")
	return slices.DeleteFunc(old, func(e record.Entry) bool {
		_, stayed := slices.BinarySearchFunc(now, e.Path, func(e record.Entry, path string) int { return strings.Compare(e.Path, path) })
		return stayed || !e.HasResult()
	}), err
}

// linesWithWords leaves out lines such as a lone brace, which any two files share.
func linesWithWords(source string) map[string]bool {
	lines := map[string]bool{}
	for line := range strings.Lines(source) {
		if len(question.Words(line)) > 0 {
			lines[squeeze(line)] = true
		}
	}
	return lines
}

// overlap reports whether half of the smaller set is in the other.
func overlap(a, b map[string]bool) bool {
	shared := 0
	for line := range a {
		if b[line] {
			shared++
		}
	}
	return shared > 0 && 2*shared >= min(len(a), len(b))
}
