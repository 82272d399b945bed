package main

import (
	"regexp"
	"slices"
	"strings"
)

func init() {
	oracles["rust"] = oracle{
		tags:    ctags("Rust", "function method macro", "struct enum interface typedef"),
		mistake: rustMistake,
	}
}

var (
	rustFunction = regexp.MustCompile(`^(pub(\(.*?\))? |const |async |unsafe |default |extern ("[\w-]+" )?)*fn `)
	// rustContinuation matches what carries on a head at the head's own indent.
	rustContinuation = regexp.MustCompile(`^([{)>]|where\b)`)
)

// rustMistake goes by indentation to find the items in a function's body. Ctags
// gives no function an end, and forgets it in a local impl block.
func rustMistake(t tag, text string) string {
	lines := strings.Split(text, "\n")
	limit := len(text)
	for _, line := range slices.Backward(lines[:min(t.Line, len(lines))]) {
		code := strings.TrimLeft(line, " \t")
		indent := len(line) - len(code)
		if code == "" || indent >= limit || strings.HasPrefix(code, "//") || rustContinuation.MatchString(code) {
			continue
		}
		if limit < len(text) && rustFunction.MatchString(code) {
			return "local to a function"
		}
		limit = indent
	}
	return ""
}
