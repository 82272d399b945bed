package search

import (
	"cmp"
	"slices"
)

// maxSmall bounds the segments that are less than half full.
const maxSmall = 8

// withoutMergeable leaves out the segments that are due to be merged: those that
// are more than a third dead, and the smallest when there are too many. To merge
// them is simply to index their live files again.
func withoutMergeable(segments []*segment) []*segment {
	segments = slices.DeleteFunc(segments, func(s *segment) bool { return 3*len(s.Dead) > s.Files })
	small := slices.DeleteFunc(slices.Clone(segments), func(s *segment) bool {
		return s.Files >= maxFiles/2 || s.Shards >= maxPostings/postingsPerShard/2
	})
	if len(small) <= maxSmall {
		return segments
	}
	// Enough segments are merged to get below maxSmall. A further one joins only if
	// the merge at least doubles it, so a file is merged a logarithmic number of times.
	slices.SortStableFunc(small, func(a, b *segment) int { return cmp.Compare(a.Files, b.Files) })
	var n, files int
	for n < len(small) && (n < 2 || len(small)-n >= maxSmall || small[n].Files <= files) {
		files += small[n].Files
		n++
	}
	return slices.DeleteFunc(segments, func(s *segment) bool { return slices.Contains(small[:n], s) })
}
