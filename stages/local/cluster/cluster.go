// Package cluster groups a file's declarations by concern, without a model.
//
// The file is cut into pieces, such as a function, a whole class or a run of siblings.
// Pieces are tied by references, by shared vocabulary and by standing side by side,
// and groups are sought that hold more of those ties than chance would give them.
// Small constants and aliases then go to the groups that use them.
//
// The result depends on the file's content alone. Time and memory are linear in
// the size of the file.
package cluster

import (
	"slices"

	"irisd/stages/outline"
)

// How many groups a file gets, by its lines of code.
const (
	tinyFile   = 25  // below this, one
	smallFile  = 50  // below this, one or two
	modestFile = 100 // below this, two or three

	ordinaryLeast     = 3
	ordinaryMost      = 6
	linesPerGroup     = 35 // at least, on average, up to ordinaryMost
	hugeMost          = 12
	linesPerHugeGroup = 200
	linesPerPart      = 80 // at most, on average, in a file that is one class
)

// Units partitions the file's unit numbers into groups, each ascending. The
// groups are in reading order: entry points, core, support, then inline tests.
// A file without units has no groups.
func Units(f *outline.File) [][]int {
	l := cut(f)
	groupOf := make([]int, len(l.pieces))
	if least, most := groupRange(l.pieces); most > 1 {
		users := l.users()
		groupOf = partition(l.ties(users), l.pieces, least, most)
		l.placeFollowers(groupOf, users)
	}
	place, count := l.readingOrder(groupOf)
	groups := make([][]int, count+1)
	for unit, p := range l.pieceOfUnit[1:] {
		g := count
		if p >= 0 {
			g = place[groupOf[p]]
		}
		groups[g] = append(groups[g], unit+1)
	}
	return slices.DeleteFunc(groups, func(units []int) bool { return units == nil })
}

// groupRange returns how many groups suit a file of these pieces.
func groupRange(pieces []piece) (least, most int) {
	var lines, classLines, largest int
	var mass float64
	for _, p := range pieces {
		mass += p.mass
		lines += p.lines
		largest = max(largest, p.lines)
		if p.fragment {
			classLines += p.lines
		}
	}
	switch {
	case lines < tinyFile, lines-largest < strayLines: // Any second group would be a stray.
		return 1, 1
	case lines < smallFile:
		return 1, 2
	case lines < modestFile:
		return 2, ordinaryLeast
	case lines < ordinaryMost*linesPerHugeGroup:
		least = ordinaryLeast
		most = min(max(lines/linesPerGroup, ordinaryLeast), ordinaryMost)
	default:
		most = min(lines/linesPerHugeGroup, hugeMost)
		least = most / 2
	}
	// The members of one class are all tied to each other, and would merge too far.
	if float64(classLines) >= smallContainerShare*float64(lines) {
		least = max(least, min(classLines/linesPerPart, most))
	}
	// Groups of one unit each would only repeat the outline.
	return min(least, int(mass)/2+1), most
}
