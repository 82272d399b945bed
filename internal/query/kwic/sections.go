package kwic

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"

	"irisd/concordance"
	"irisd/internal/record"
)

// A Section is a group of a view, or all its lines if it has no groups.
type Section struct {
	// Label is empty only in a view without groups.
	Label string
	// Info spells out the group's measures, other than its size.
	Info string
	// Depth counts the clusters around this one, and Size includes those in it.
	Depth, Size int
	// Lines are those to show, and Hidden counts the rest of the group's own.
	Lines      []int
	Hidden     int
	Prototypes []int
}

// Sections lists a view's groups in reading order, with at most so many lines
// for each and in all. A limit of 0 is none.
func Sections(view *concordance.View, each, limit int) []Section {
	var sections []Section
	if view.Grouping == nil {
		sections = []Section{{Size: len(view.Ordering), Lines: view.Ordering}}
	} else {
		sections = groupSections(view)
	}
	each, limit = cmp.Or(each, math.MaxInt), cmp.Or(limit, math.MaxInt)
	for i := range sections {
		s := &sections[i]
		shown := min(len(s.Lines), each, limit)
		s.Lines, s.Hidden = s.Lines[:shown], len(s.Lines)-shown
		if limit -= shown; limit == 0 {
			return sections[:i+1]
		}
	}
	return sections
}

func groupSections(view *concordance.View) (sections []Section) {
	grouped := map[int]bool{}
	var add func(groups []concordance.Group, depth int) (size int)
	add = func(groups []concordance.Group, depth int) (size int) {
		for _, g := range groups {
			for _, id := range g.LineIDs {
				grouped[id] = true
			}
			at := len(sections)
			sections = append(sections, Section{
				Label: cmp.Or(g.Label, "(none)"), Info: info(view.Grouping.ColumnInfo, g.Info),
				Depth: depth, Lines: g.LineIDs, Prototypes: g.Prototypes,
			})
			inside := add(g.Children, depth+1)
			sections[at].Size = len(g.LineIDs) + inside
			size += sections[at].Size
		}
		return size
	}
	add(view.Grouping.Partitions, 0)
	add(view.Grouping.Clusters, 0)
	rest := Section{Label: "(in no group)"}
	for _, id := range view.Ordering {
		if !grouped[id] {
			rest.Lines = append(rest.Lines, id)
		}
	}
	if rest.Size = len(rest.Lines); rest.Size > 0 {
		sections = append(sections, rest)
	}
	return sections
}

func info(columns []concordance.GroupColumn, values map[string]any) string {
	var parts []string
	for _, column := range columns {
		if value, ok := values[column.Name]; ok && column.Name != "Size" {
			if score, ok := value.(float64); ok {
				value = number(score)
			}
			parts = append(parts, fmt.Sprint(strings.ToLower(column.Name), " ", value))
		}
	}
	return strings.Join(parts, ", ")
}

// number writes a score with at most two decimals.
func number(score float64) string {
	return strconv.FormatFloat(math.Round(score*100)/100, 'f', -1, 64)
}

// scoreNames returns the keys of a view's scores.
func scoreNames(view *concordance.View) (names []string) {
	if view.LineInfo != nil {
		for _, column := range view.LineInfo.ColumnInfo {
			names = append(names, column.Key)
		}
	}
	return names
}

func scoresOf(view *concordance.View, id int) (scores []float64) {
	for _, name := range scoreNames(view) {
		scores = append(scores, view.LineInfo.Data[id][name])
	}
	return scores
}

// attribute returns one of a line's attributes as text, or "".
func attribute(line *concordance.Line, name string) string {
	switch value := line.Meta[name].(type) {
	case nil:
		return ""
	case string:
		return value
	case float64:
		return strconv.FormatFloat(value, 'f', -1, 64)
	default:
		return fmt.Sprint(value)
	}
}

// Describe names a node's algorithms, with their arguments.
func Describe(node record.SavedNode) string {
	var calls []string
	add := func(call *concordance.Call) {
		if call == nil {
			return
		}
		var text strings.Builder
		if text.WriteString(call.Algorithm + " "); call.Args != nil {
			encoder := json.NewEncoder(&text)
			encoder.SetEscapeHTML(false)
			_ = encoder.Encode(call.Args) // they came from JSON
		}
		calls = append(calls, strings.TrimSpace(text.String()))
	}
	step := stepOf(node)
	add(step.Subset)
	if a := step.Arrangement; a != nil {
		for i := range a.Ordering {
			add(&a.Ordering[i])
		}
		add(a.Grouping)
		add(a.Labelling)
	}
	return cmp.Or(strings.Join(calls, "; "), "all, as they are")
}
