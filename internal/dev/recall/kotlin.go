package main

import (
	"regexp"
	"strings"
)

var (
	kotlinHeader = regexp.MustCompile(`^(@?\w+ )*(fun |init \{|get\(\))`)
	kotlinNoise  = regexp.MustCompile(`^[)/*]`)
)

func kotlinMistake(t tag, text string) string {
	opensCode := func(code string) bool {
		return kotlinHeader.MatchString(code) && !strings.Contains(code, "fun interface ")
	}
	switch lines := strings.Split(text, "\n"); {
	case t.Name == "<lambda>":
		return "a lambda"
	case t.Line > len(lines) || t.Name != "Companion" && !strings.Contains(lines[t.Line-1], t.Name):
		return "not on that line"
	case indentedUnder(text, t.Line, kotlinNoise, opensCode):
		return "in a function's body"
	}
	return ""
}
