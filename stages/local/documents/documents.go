// Package documents groups and words the files that are not code: documents,
// settings and schemas, and text that irisd does not outline.
package documents

import (
	"fmt"

	"irisd/internal/record"
	"irisd/internal/text/phrase"
	"irisd/stages/outline"
)

// Describe returns a file's intent and its groups of units.
func Describe(f *outline.File) record.Answer {
	units := make([]int, len(f.Units()))
	if len(units) == 0 {
		return record.Answer{Intent: "An empty file."}
	}
	for i := range units {
		units[i] = i + 1
	}
	size := fmt.Sprintf("%s of %s", phrase.Count(f.Lines, "line"), f.Traits().Title)
	return record.Answer{
		Intent: size + ", not outlined.",
		Groups: []record.Group{{Label: "Contents", Description: size + ".", Units: units}},
	}
}
