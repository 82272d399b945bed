package kwictext

// This file puts a concordance's steps, measures and scores into words.

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"irisd/concordance"
	"irisd/internal/query/kwic"
	"irisd/internal/record"
	"irisd/internal/text/phrase"
)

// Step names the algorithms that made a node, with their arguments.
func Step(node record.SavedNode) string {
	var calls []string
	add := func(call *concordance.Call) {
		if call == nil {
			return
		}
		var arguments strings.Builder
		if call.Args != nil {
			encoder := json.NewEncoder(&arguments)
			encoder.SetEscapeHTML(false)
			_ = encoder.Encode(call.Args) // they came from JSON
		}
		calls = append(calls, strings.TrimSpace(call.Algorithm+" "+arguments.String()))
	}
	step := kwic.StepOf(node)
	add(step.Subset)
	if a := step.Arrangement; a != nil {
		for _, call := range a.Ordering {
			add(&call)
		}
		add(a.Grouping)
		add(a.Labelling)
	}
	return cmp.Or(strings.Join(calls, "; "), "all, as they are")
}

// Measures spells out the size of a group, and then its other measures.
func Measures(view *concordance.View, group kwic.Section) string {
	parts := []string{phrase.Count(group.Size, "line")}
	for _, column := range view.Grouping.ColumnInfo {
		if value, ok := group.Measures[column.Name]; ok && column.Name != "Size" {
			if score, ok := value.(float64); ok {
				value = formatScore(score)
			}
			parts = append(parts, fmt.Sprint(strings.ToLower(column.Name), " ", value))
		}
	}
	return strings.Join(parts, ", ")
}

// formatScore keeps at most two decimals.
func formatScore(score float64) string {
	return strconv.FormatFloat(math.Round(score*100)/100, 'f', -1, 64)
}

func scoreNames(view *concordance.View) (names []string) {
	if view.LineInfo != nil {
		for _, column := range view.LineInfo.ColumnInfo {
			names = append(names, column.Key)
		}
	}
	return names
}
