// Package suggest finds the name that a user most likely meant.
package suggest

import "strings"

// Nearest returns the known name that takes the fewest edits to reach, and how
// many. Case is ignored, and a name that contains the other counts as 3 edits at most.
func Nearest(name string, known []string) (nearest string, edits int) {
	name = strings.ToLower(name[:min(len(name), 100)])
	for i, candidate := range known {
		lower := strings.ToLower(candidate)
		d := distance(name, lower)
		if len(name) > 2 && (strings.Contains(lower, name) || strings.Contains(name, lower)) {
			d = min(d, 3)
		}
		if i == 0 || d < edits {
			nearest = candidate
			edits = d
		}
	}
	return nearest, edits
}

// distance is Levenshtein's, in bytes.
func distance(a, b string) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i := range len(a) {
		diagonal := row[0]
		row[0] = i + 1
		for j := range len(b) {
			replace := diagonal
			if a[i] != b[j] {
				replace++
			}
			diagonal = row[j+1]
			row[j+1] = min(replace, row[j]+1, diagonal+1)
		}
	}
	return row[len(b)]
}
