package glob

import (
	"errors"
	"fmt"
)

// MaxAlternatives limits what the braces of one pattern may stand for, since
// each further pair multiplies it.
const MaxAlternatives = 256

// Expand returns the patterns that a pattern with braces stands for: "*.{c,h}"
// is "*.c" and "*.h". Git's dialect has no braces, so Parse takes them literally.
func Expand(pattern string) ([]string, error) {
	var expanded []string
	todo := []string{pattern}
	for len(todo) > 0 {
		next := todo[0]
		todo = todo[1:]
		marks, closed := firstBraces(next)
		switch {
		case len(marks) == 0:
			expanded = append(expanded, next)
			continue
		case !closed:
			return nil, errors.New("has a brace that is not closed; close it, or escape it with a backslash")
		}
		before := next[:marks[0]]
		after := next[marks[len(marks)-1]+1:]
		for i := range len(marks) - 1 {
			todo = append(todo, before+next[marks[i]+1:marks[i+1]]+after)
		}
		if len(expanded)+len(todo) > MaxAlternatives {
			return nil, fmt.Errorf("has braces that stand for more than %d patterns; use fewer, or use * instead", MaxAlternatives)
		}
	}
	return expanded, nil
}

// firstBraces returns the offsets of the first opening brace, of its own commas
// and of the brace that closes it.
func firstBraces(pattern string) (marks []int, closed bool) {
	depth := 0
	for i := 0; i < len(pattern); i++ {
		switch c := pattern[i]; {
		case c == '\\':
			i++
		case c == '[':
			if _, rest, ok := cutSet(pattern[i+1:], false); ok {
				i = len(pattern) - len(rest) - 1
			}
		case c == '{':
			if depth == 0 {
				marks = append(marks, i)
			}
			depth++
		case c == ',' && depth == 1:
			marks = append(marks, i)
		case c == '}' && depth == 1:
			return append(marks, i), true
		case c == '}' && depth > 1:
			depth--
		}
	}
	return marks, false
}
