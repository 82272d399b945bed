package lex

import (
	"slices"
	"strings"
)

// Lines finds the lines of a text. They count from 1.
type Lines struct {
	text   string
	starts []int32
}

// SplitLines indexes text, whose lines end in LF. The last need not.
func SplitLines(text string) Lines {
	starts := make([]int32, 0, strings.Count(text, "\n")+1)
	for at := 0; at < len(text); at = LineEnd(text, at) + 1 {
		starts = append(starts, int32(at))
	}
	return Lines{text, starts}
}

// Count returns the number of lines.
func (l Lines) Count() int { return len(l.starts) }

// At returns the line that holds the byte at offset.
func (l Lines) At(offset int) int {
	i, exact := slices.BinarySearch(l.starts, int32(offset))
	if exact {
		i++
	}
	return i
}

// Start returns the offset at which a line begins, or the length of the text
// for a line past its end.
func (l Lines) Start(line int) int {
	if line > len(l.starts) {
		return len(l.text)
	}
	return int(l.starts[line-1])
}

// Text returns the lines from first to last, without the final line end.
func (l Lines) Text(first, last int) string {
	return strings.TrimSuffix(l.text[l.Start(first):l.Start(last+1)], "\n")
}
