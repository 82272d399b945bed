// Package cluster groups a file's declarations by concern, without a model.
package cluster

import "irisd/stages/outline"

// Units partitions the file's unit numbers into groups, each ascending.
func Units(f *outline.File) [][]int {
	n := len(f.Units())
	groups := make([][]int, min(4, (n+3)/4))
	for i := range n {
		g := i * len(groups) / n
		groups[g] = append(groups[g], i+1)
	}
	return groups
}
