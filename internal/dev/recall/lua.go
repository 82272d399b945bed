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

func luaMistake(t tag, text string) string {
	switch lines := strings.Split(text, "\n"); {
	case t.Line > len(lines) || !luaDefinition.MatchString(lines[t.Line-1]):
		return "no definition"
	case indentedUnder(text, t.Line, luaNoise, luaHeader.MatchString):
		return "in a function's body"
	}
	return ""
}
