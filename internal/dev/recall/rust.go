package main

import (
	"regexp"
)

var (
	rustFunction = regexp.MustCompile(`^(pub(\(.*?\))? |const |async |unsafe |default |extern ("[\w-]+" )?)*fn `)
	// rustNoise matches comments, and what continues a header at the header's own indent.
	rustNoise = regexp.MustCompile(`^([{)>]|//|where\b)`)
)

func rustMistake(t tag, text string) string {
	if indentedUnder(text, t.Line, rustNoise, rustFunction.MatchString) {
		return "local to a function"
	}
	return ""
}
