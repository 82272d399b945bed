package main

import (
	"math"
	"slices"

	"irisd/internal/record"
)

// baselineParts is the number of equal parts that the baseline cuts a case into.
const baselineParts = 4

// score compares blocks with the files that the pieces came from.
func (m *merged) score(blocks []record.Block) float64 {
	groups := make([]int, len(m.nameLines))
	for i, line := range m.nameLines {
		holdsLine := func(r record.Range) bool { return r[0] <= line && line <= r[1] }
		groups[i] = slices.IndexFunc(blocks, func(b record.Block) bool { return slices.ContainsFunc(b.Ranges, holdsLine) })
		if groups[i] < 0 {
			groups[i] = -line // a group of its own
		}
	}
	return adjustedRandIndex(m.origins, groups)
}

// baseline scores a grouping that knows only the order of the pieces.
func (m *merged) baseline() float64 {
	groups := make([]int, len(m.origins))
	for i := range groups {
		groups[i] = baselineParts * i / len(groups)
	}
	return adjustedRandIndex(m.origins, groups)
}

// adjustedRandIndex measures how far two groupings of the same items agree on
// which pairs belong together: 1 if they are the same, and 0 on average if they
// are unrelated. One of them must put some pair together and some pair apart.
func adjustedRandIndex(a, b []int) float64 {
	var pairs, inA, inB, inBoth float64
	for i := range a {
		for j := range i {
			pairs++
			if a[i] == a[j] {
				inA++
			}
			if b[i] == b[j] {
				inB++
			}
			if a[i] == a[j] && b[i] == b[j] {
				inBoth++
			}
		}
	}
	chance := inA * inB / pairs
	return (inBoth - chance) / ((inA+inB)/2 - chance)
}

// meanAndError returns a sample's mean and the standard error of that mean,
// which is NaN for a single value.
func meanAndError(sample []float64) (mean, standardError float64) {
	n := float64(len(sample))
	var sum, squares float64
	for _, x := range sample {
		sum += x
	}
	mean = sum / n
	for _, x := range sample {
		squares += (x - mean) * (x - mean)
	}
	return mean, math.Sqrt(squares / (n - 1) / n)
}
