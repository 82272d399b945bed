package search

import (
	"cmp"
	"slices"
)

// maxSmall bounds the segments that are less than half full.
const maxSmall = 8

// worthKeeping leaves out the segments that are due to be merged: those that
// are more than a third dead, and the smallest when there are too many. To merge
// them is simply to index their live files again.
func worthKeeping(segments []*segment) []*segment {
	segments = slices.DeleteFunc(segments, func(s *segment) bool { return 3*len(s.Dead) > s.Files })
	small := slices.DeleteFunc(slices.Clone(segments), func(s *segment) bool {
		return s.Files >= maxFiles/2 || s.Shards >= maxPostings/postingsPerShard/2
	})
	if len(small) <= maxSmall {
		return segments
	}
	// Beyond the first few, a segment joins only if that doubles its size, so
	// that a file is merged a logarithmic number of times.
	slices.SortStableFunc(small, func(a, b *segment) int { return cmp.Compare(a.Files, b.Files) })
	n, files := 0, 0
	for n < len(small) && (n < 2 || len(small)-n >= maxSmall || small[n].Files <= files) {
		n, files = n+1, files+small[n].Files
	}
	return slices.DeleteFunc(segments, func(s *segment) bool { return slices.Contains(small[:n], s) })
}
