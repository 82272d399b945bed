// Package cluster groups a file's declarations by concern, without a model.
//
// The file is cut into pieces, such as a function or a whole class. Pieces are
// tied by references, by shared vocabulary and by standing side by side, and
// groups are sought that hold more of those ties than chance would give them.
//
// The result depends on the file's content alone, and nothing here knows one
// language from another. Time and memory are linear in the size of the file.
package cluster

import "irisd/stages/outline"

// How many groups a file gets, by its lines of code.
const (
	tinyFile  = 25 // below this, one
	smallFile = 75 // below this, one or two

	ordinaryLeast     = 3
	ordinaryMost      = 6
	linesPerGroup     = 35 // at least, on average, up to ordinaryMost
	hugeMost          = 12
	linesPerHugeGroup = 200
)

// Units partitions the file's unit numbers into groups, each ascending. The
// groups are in reading order: entry points, core, then support. A file
// without units has no groups.
func Units(f *outline.File) [][]int {
	l := cut(f)
	if len(l.pieces) == 0 {
		return nil
	}
	groupOf := make([]int, len(l.pieces))
	if least, most := groupRange(totalLines(l.pieces), len(l.pieces)); most > 1 && len(l.pieces) > 1 {
		groupOf = partition(l.ties(), l.pieces, least, most)
	}
	place, count := l.readingOrder(groupOf)
	groups := make([][]int, count)
	for unit, p := range l.pieceOfUnit[1:] {
		g := place[groupOf[p]]
		groups[g] = append(groups[g], unit+1)
	}
	return groups
}

// groupRange returns how many groups suit a file of this size.
func groupRange(lines, pieces int) (least, most int) {
	switch {
	case lines < tinyFile:
		return 1, 1
	case lines < smallFile:
		return 1, 2
	case lines < ordinaryMost*linesPerHugeGroup:
		least = ordinaryLeast
		most = min(max(lines/linesPerGroup, ordinaryLeast), ordinaryMost)
	default:
		most = min(lines/linesPerHugeGroup, hugeMost)
		least = most / 2
	}
	// Groups of one piece each would only repeat the outline.
	return min(least, pieces/2+1), most
}
