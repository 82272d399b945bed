package main

import (
	"regexp"
	"slices"
	"strings"
)

// These functions tell from the lines around a tag where in a file it stands.

// inHeredoc reports whether a line lies between one that matches opening and
// the word that the match captures.
func inHeredoc(text string, line int, opening *regexp.Regexp) bool {
	lines := strings.Split(text, "\n")
	for i := 0; i < line-1; i++ {
		if !strings.Contains(lines[i], "<<") {
			continue
		}
		if match := opening.FindStringSubmatch(lines[i]); match != nil {
			i += 1 + slices.IndexFunc(lines[i+1:], func(l string) bool { return strings.TrimSpace(l) == match[1] })
			if i >= line-1 {
				return true
			}
		}
	}
	return false
}

// scriptNoise matches the lines of Bash and Ruby whose indentation says nothing.
var scriptNoise = regexp.MustCompile(`^(#|\{\s*$)`)

// indentedUnder reports whether a line is indented below one whose code isHeader
// accepts. It passes over the lines that match noise. This finds the definitions
// inside a function, to which ctags often gives no end.
func indentedUnder(text string, line int, noise *regexp.Regexp, isHeader func(code string) bool) bool {
	lines := strings.Split(text, "\n")
	lines = lines[:min(line, len(lines))]
	indent := func(line string) int { return len(line) - len(strings.TrimLeft(line, " \t")) }
	least := indent(lines[len(lines)-1])
	for _, line := range slices.Backward(lines) {
		code := line[indent(line):]
		if code == "" || indent(line) >= least || noise.MatchString(code) {
			continue
		}
		if isHeader(code) {
			return true
		}
		least = indent(line)
	}
	return false
}
