// Package wording words a file's intent and its blocks' labels and
// descriptions from its names and comments, with no model.
package wording

import (
	"strings"

	"irisd/internal/record"
	"irisd/stages/outline"
)

// Describe words the file and each group of unit numbers, in their order.
func Describe(f *outline.File, groups [][]int) record.Answer {
	answer := record.Answer{Intent: "Declares nothing."}
	var labels []string
	for _, units := range groups {
		label := Label(f, units)
		labels = append(labels, label)
		answer.Groups = append(answer.Groups, record.Group{Label: label, Description: "Holds the " + label + ".", Units: units})
	}
	if len(labels) > 0 {
		answer.Intent = "Holds the " + strings.Join(labels, ", ") + "."
	}
	return answer
}

// Label names one group of unit numbers.
func Label(f *outline.File, units []int) string {
	for _, d := range f.Decls {
		if len(units) > 0 && d.Unit == units[0] && d.Name != "" {
			return d.Name + " Definition"
		}
	}
	return "Script Body"
}
