package show

// This file decides how many levels of a folder are read and listed.

import (
	"slices"
	"strings"

	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/store"
)

// manyFiles is how many files a folder may have and still be read whole.
const manyFiles = 50_000

// readLevels reads a place whole, or of a very large one only the levels that may be listed.
// Documents below those are then counted with the code of their folders.
func readLevels(place *query.Place, limits Limits) (query.Levels, error) {
	if limits.Depth == 0 && limits.Lines == 0 {
		return place.TopLevels(0)
	}
	for depth := max(1, limits.Depth); ; depth++ {
		levels, err := place.TopLevels(depth)
		if err != nil || len(levels.Unread) == 0 {
			return levels, err
		}
		unread := unreadTally(levels.Unread)
		if len(levels.Entries)+unread.Files <= manyFiles {
			return place.TopLevels(0)
		}
		if limits.Depth > 0 || len(levels.Entries)+unread.Children > limits.Lines {
			return levels, nil
		}
	}
}

func unreadTally(unread []store.UnreadFolder) (sum store.Tally) {
	for _, folder := range unread {
		sum.Files += folder.Files
		sum.Skipped += folder.Skipped
		sum.Children += folder.Children
	}
	return sum
}

// collapse returns the unread folders that have files to list.
func collapse(unread []store.UnreadFolder, limits Limits) (collapsed []CollapsedFolder) {
	for _, folder := range unread {
		files := folder.Files
		if limits.HideSkipped {
			files -= folder.Skipped
		}
		if files > 0 {
			collapsed = append(collapsed, CollapsedFolder{folder.Path, files})
		}
	}
	return collapsed
}

// A listable is what there is to list below the folder at top.
type listable struct {
	top     string
	entries []record.Entry
	// unread holds the folders at the last level that was read.
	unread []CollapsedFolder
}

// levelOf returns 1 for a child of top, 2 for a grandchild, and so on.
func levelOf(top, path string) int { return strings.Count(path[len(top)+1:], "/") + 1 }

// depthThatFits returns the most levels that fit in some lines, and at least 1.
func (l listable) depthThatFits(lines int) int {
	for depth := 1; ; depth++ {
		files, collapsed := l.cutAt(depth)
		if len(files)+len(collapsed) > lines {
			return max(1, depth-1)
		}
		if len(collapsed) == 0 || len(l.unread) > 0 && levelOf(l.top, l.unread[0].Path) == depth {
			return depth
		}
	}
}

// cutAt divides the files into those within depth levels of the top, and the
// folders at the last level that hold the rest.
func (l listable) cutAt(depth int) (files []record.Entry, collapsed []CollapsedFolder) {
	counts := map[string]int{}
	for _, e := range l.entries {
		if dir := l.ancestorAt(depth, e.Path); dir == e.Path {
			files = append(files, e)
		} else {
			counts[dir]++
		}
	}
	for _, folder := range l.unread {
		counts[l.ancestorAt(depth, folder.Path)] += folder.Files
	}
	for path, count := range counts {
		collapsed = append(collapsed, CollapsedFolder{path, count})
	}
	slices.SortFunc(collapsed, func(a, b CollapsedFolder) int { return strings.Compare(a.Path+"/", b.Path+"/") })
	return files, collapsed
}

// ancestorAt returns the folder at a depth that holds path, or path itself if it is no deeper.
func (l listable) ancestorAt(depth int, path string) string {
	for range levelOf(l.top, path) - depth {
		path = record.FolderOf(path)
	}
	return path
}
