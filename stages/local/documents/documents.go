// Package documents groups and words the files that are not code: documents,
// settings and schemas, and text that irisd does not outline.
//
// It quotes headings, names, comments and prose, but never the value of a
// setting, which may be a secret.
package documents

import (
	"fmt"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/phrase"
	"irisd/stages/outline"
)

// Describe returns a file's intent and its groups of units.
func Describe(f *outline.File) record.Answer {
	if len(f.Units()) == 0 {
		return record.Answer{Intent: "An empty file."}
	}
	if f.Traits().Class == outline.Plain || f.Decls[0].Syntax == "text" {
		return describePlain(f)
	}
	switch f.Traits().Form {
	case outline.Prose:
		return describeProse(f)
	case outline.Settings:
		return describeSettings(f)
	case outline.Image:
		return describeImage(f)
	default:
		return describeSchema(f)
	}
}

func describePlain(f *outline.File) record.Answer {
	units := make([]int, len(f.Units()))
	for i := range units {
		units[i] = i + 1
	}
	// The intent has no count of lines, or every edit would change it.
	return record.Answer{
		Intent: strings.TrimSpace(commentSentence(f.OpeningComment()) + " Holds " + f.Traits().Title + ", not outlined."),
		Groups: []record.Group{{Label: "Contents", Description: size(f) + ".", Units: units}},
	}
}

func size(f *outline.File) string {
	return fmt.Sprintf("%s of %s", phrase.Count(f.Lines, "line"), f.Traits().Title)
}
