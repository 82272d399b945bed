package main

import (
	"regexp"
	"slices"
	"strings"
)

func init() {
	oracles["kotlin"] = oracle{ctags("Kotlin", "method", "class interface object typealias"), kotlinMistake}
}

var kotlinOpensCode = regexp.MustCompile(`^(@?\w+ )*(fun |init \{|get\(\))`)

func kotlinMistake(t tag, text string) string {
	lines := strings.Split(text, "\n")
	if t.Name == "<lambda>" {
		return "a lambda"
	}
	if t.Line > len(lines) || t.Name != "Companion" && !strings.Contains(lines[t.Line-1], t.Name) {
		return "not on that line"
	}
	// ctags gives no function an end, and loses some scopes; indentation tells.
	indent := len(lines[t.Line-1]) - len(strings.TrimLeft(lines[t.Line-1], " \t"))
	for _, line := range slices.Backward(lines[:t.Line-1]) {
		code := strings.TrimLeft(line, " \t")
		if code == "" || strings.ContainsAny(code[:1], ")/*") || len(line)-len(code) >= indent {
			continue
		}
		if kotlinOpensCode.MatchString(code) && !strings.Contains(code, "fun interface ") {
			return "in a function's body"
		}
		indent = len(line) - len(code)
	}
	return ""
}
