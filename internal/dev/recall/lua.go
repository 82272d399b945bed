package main

import (
	"regexp"
	"strings"
)

var (
	luaHeader = regexp.MustCompile(`\bfunction\b`)
	luaNoise  = regexp.MustCompile(`^(--|::)`)
	// Ctags takes any line with "function" and "=" in it for a definition.
	luaDefinition = regexp.MustCompile(`^\s*((local\s+)?function\s+\w|(local\s+)?[\w.\[\]"'-]+\s*=\s*function\b)`)
)

// luaTags strips the brackets and quotes that ctags leaves on a name such as ["a"].
func luaTags(paths []string) ([]tag, error) {
	tags, err := ctags("Lua", "function", "")(paths)
	for i := range tags {
		name := tags[i].Name
		tags[i].Name = strings.Trim(name[strings.LastIndexByte(name, '[')+1:], `]"'`)
	}
	return tags, err
}

func luaMistake(t tag, text string) string {
	switch lines := strings.Split(text, "\n"); {
	case t.Line > len(lines) || !luaDefinition.MatchString(lines[t.Line-1]):
		return "no definition"
	case indentedUnder(text, t.Line, luaNoise, luaHeader.MatchString):
		return "in a function's body"
	}
	return ""
}
