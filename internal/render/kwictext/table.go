package kwictext

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"irisd/concordance"
	"irisd/internal/query/kwic"
)

// Table yields a row of headings, and then the cells of each line of some
// sections: its id, its attributes, its group, its text and its scores.
func Table(result *kwic.Result, sections []kwic.Section) iter.Seq[[]any] {
	return func(yield func([]any) bool) {
		attributes := attributeNames(result.Lines)
		scores := scoreNames(result.View)
		var headings []any
		for _, name := range slices.Concat([]string{"id"}, attributes, []string{"group", "left", "match", "right"}, scores) {
			headings = append(headings, name)
		}
		if !yield(headings) {
			return
		}
		for _, section := range sections {
			for _, id := range section.Lines {
				line := &result.Lines[id]
				cells := []any{id}
				for _, name := range attributes {
					cells = append(cells, line.Meta[name])
				}
				end := line.MatchEnd + 1
				cells = append(cells, section.Label, join(line, 0, line.MatchStart), join(line, line.MatchStart, end), join(line, end, len(line.Tokens)))
				for _, name := range scores {
					cells = append(cells, result.View.LineInfo.Data[id][name])
				}
				if !yield(cells) {
					return
				}
			}
		}
	}
}

// attributeNames lists the attributes that lines have, those of a scan first,
// and without those that only guide the display.
func attributeNames(lines []concordance.Line) (names []string) {
	all := map[string]any{}
	for i := range lines {
		maps.Copy(all, lines[i].Meta)
	}
	delete(all, "spacing")
	delete(all, "match_at")
	for _, name := range kwic.ScanAttributes() {
		if _, ok := all[name]; ok {
			names = append(names, name)
			delete(all, name)
		}
	}
	return append(names, slices.Sorted(maps.Keys(all))...)
}

// join returns a line's tokens from one up to another, uncut.
func join(line *concordance.Line, from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		if i > from && kwic.GapBefore(line, i) != kwic.NoGap {
			text.WriteByte(' ')
		}
		text.WriteString(line.Tokens[i].Word)
	}
	return text.String()
}
