package rules

// This file reads what .gitattributes files say of generated and vendored code
// and of languages, in the attributes that GitHub's Linguist defined.

import (
	"slices"
	"strconv"
	"strings"

	"irisd/internal/text/glob"
	"irisd/internal/text/lazy"
)

// AttributesFileName is the name of the file in which git keeps a folder's attributes.
const AttributesFileName = ".gitattributes"

// The attributes that count. A value is "true", "false", a language, or "" for none.
const (
	generatedAttribute = "linguist-generated"
	vendoredAttribute  = "linguist-vendored"
	languageAttribute  = "linguist-language"
)

// An attributeLine is a line that sets one of them; see gitattributes(5).
type attributeLine struct {
	glob glob.Glob
	// An anchored pattern matches the path from its own folder, and any other the file's name.
	anchored bool
	depth    int // of that folder
	values   map[string]string
}

// firstField matches a line's pattern, which is in quotes if it has spaces.
var firstField = lazy.Regexp(`^\s*("(?:[^"\\]|\\.)*"|\S+)`)

// parseAttributes passes over malformed lines, as git does.
func parseAttributes(text string, depth int) []attributeLine {
	var lines []attributeLine
	for line := range strings.Lines(text) {
		if !strings.Contains(line, "linguist-") {
			continue
		}
		field := firstField().FindString(line)
		pattern := strings.TrimSpace(field)
		if unquoted, err := strconv.Unquote(pattern); err == nil && pattern[0] == '"' {
			pattern = unquoted
		}
		parsed, ok := glob.Parse(strings.TrimPrefix(pattern, "/"), false)
		if !ok || strings.HasPrefix(pattern, "#") || len(pattern) > maxPatternLength {
			continue
		}
		lines = append(lines, attributeLine{glob: parsed, anchored: strings.Contains(pattern, "/"), depth: depth, values: parseValues(line[len(field):])})
	}
	return lines
}

func parseValues(text string) map[string]string {
	values := map[string]string{}
	for attribute := range strings.FieldsSeq(text) {
		name, value, hasValue := strings.Cut(attribute, "=")
		switch {
		case hasValue:
			values[name] = value
		case name[0] == '-':
			values[name[1:]] = "false"
		case name[0] == '!':
			values[name[1:]] = ""
		default:
			values[name] = "true"
		}
	}
	return values
}

// attribute returns the value that the last line to give one gives to a file.
func (in *folder) attribute(name string, names []string) string {
	for _, line := range slices.Backward(in.attributes) {
		value, isSet := line.values[name]
		from := len(names) - 1
		if line.anchored {
			from = line.depth
		}
		if isSet && line.glob.Matches(names[from:]) {
			return value
		}
	}
	return ""
}

// isSet is as Linguist has it: any value but "false" counts.
func isSet(value string) bool { return value != "" && value != "false" }
