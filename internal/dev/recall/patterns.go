package main

// Ctags knows neither Groovy nor Scala, so their oracles are patterns for a line.

import (
	"os"
	"regexp"
	"strings"
)

var (
	groovyDefinition = regexp.MustCompile(`^\s*(?:(?:public|private|protected|static|final|abstract) )*` +
		`(?:(?:class|interface|trait|enum) (\w+)|(?:def|void|int|boolean|[A-Z][\w<>\[\]]*) (?:(\w+)|"([^"]+)"|'([^']+)')\(.*\{$)`)
	scalaDefinition = regexp.MustCompile(`^\s*(?:[a-z]+(?:\[\w+\])? )*(?:def|class|trait|object|enum) (\w*[a-zA-Z0-9])[ (\[:\n]`)

	groovyHeader = regexp.MustCompile(`\)\s*(throws .*)?\{$|= *\{|->$`)
	scalaHeader  = regexp.MustCompile(`\b(def|val|var|new) |=>|^[^ ]*\(|^"`)
	codeNoise    = regexp.MustCompile(`^([)\]/*]|\w+:$|extends |with )`)
)

// matchingLines returns an oracle's tags function that takes each line which matches
// a pattern for a definition. Its name is what the pattern captures.
func matchingLines(pattern *regexp.Regexp) func([]string) ([]tag, error) {
	return func(paths []string) ([]tag, error) {
		var tags []tag
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				return nil, err
			}
			for i, line := range strings.Split(string(text), "\n") {
				if match := pattern.FindStringSubmatch(line); match != nil {
					tags = append(tags, tag{Path: path, Name: strings.Join(match[1:], ""), Kind: "definition", Line: i + 1})
				}
			}
		}
		return tags, nil
	}
}

func groovyMistake(t tag, text string) string { return nestedOrQuoted(t, text, groovyHeader) }

func scalaMistake(t tag, text string) string { return nestedOrQuoted(t, text, scalaHeader) }

// nestedOrQuoted tells a tag that is in a string of several lines, or is indented
// below a line that matches header.
func nestedOrQuoted(t tag, text string, header *regexp.Regexp) string {
	lines := strings.SplitAfter(text, "\n")
	above := strings.Join(lines[:min(t.Line-1, len(lines))], "")
	switch {
	case strings.Count(above, `"""`)%2 == 1 || strings.Count(above, "'''")%2 == 1:
		return "in a string"
	case indentedUnder(text, t.Line, codeNoise, header.MatchString):
		return "in a function's body"
	}
	return ""
}
