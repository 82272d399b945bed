package main

import (
	"regexp"
	"strings"
)

var csharpConstraint = regexp.MustCompile(`\bwhere \w+ ?:.*`)

func csharpMistake(t tag, text string) string {
	lines := strings.Split(text, "\n")
	line := lines[min(t.Line, len(lines))-1]
	code := strings.TrimSpace(line)
	constraint := csharpConstraint.FindString(line)
	_, initialiser, _ := strings.Cut(line, ": this(")
	switch name := regexp.QuoteMeta(t.Name); {
	case strings.Contains(constraint, t.Name) && !regexp.MustCompile(`\b`+name+`<.*\bwhere `).MatchString(line):
		return "part of a constraint"
	case t.Name == "base", t.Kind == "property" && strings.Contains(initialiser, t.Name):
		return "part of a constructor's initialiser"
	case t.Name == "lock", t.Name == "extension":
		return "a keyword"
	case strings.HasPrefix(code, "."), strings.HasPrefix(code, t.Name+"(") && strings.Contains(t.Name, "."):
		return "a call"
	}
	return ""
}
