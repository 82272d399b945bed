package main

import (
	"regexp"
	"strings"
)

func init() {
	oracles["bash"] = oracle{tags: ctags("Sh", "function", ""), mistake: bashMistake}
}

var (
	bashFunction = regexp.MustCompile(`^\s*(function\s+[\w:.-]+|[\w:.-]+\s*\(\s*\))`)
	bashHeredoc  = regexp.MustCompile(`^[^#<]*<<-?\s*['"\\]?(\w+)`)
)

func bashMistake(t tag, text string) string {
	switch lines := strings.Split(text, "\n")[:t.Line]; {
	case strings.HasSuffix(t.Name, "="):
		return "an empty array"
	case inHeredoc(text, t.Line, bashHeredoc):
		return "text in a heredoc"
	case indentedUnder(lines, bashFunction):
		return "in a function's body"
	}
	return ""
}
