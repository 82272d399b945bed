package main

import (
	"regexp"
	"strings"
)

var (
	bashFunction = regexp.MustCompile(`^\s*(function\s+[\w:.-]+|[\w:.-]+\s*\(\s*\))`)
	bashHeredoc  = regexp.MustCompile(`^[^#<]*<<-?\s*['"\\]?(\w+)`)
)

func bashMistake(t tag, text string) string {
	switch {
	case strings.HasSuffix(t.Name, "="):
		return "an empty array"
	case inHeredoc(text, t.Line, bashHeredoc):
		return "text in a heredoc"
	case indentedUnder(text, t.Line, scriptNoise, bashFunction.MatchString):
		return "in a function's body"
	}
	return ""
}
