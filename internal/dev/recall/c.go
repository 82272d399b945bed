package main

import (
	"regexp"
	"strings"

	"irisd/internal/text/lex"
)

var (
	cMacroName = regexp.MustCompile(`^(_*[A-Z][A-Z0-9_]+|\w+_[A-Z]{4,}|[A-Z]{2,}_[A-Z]{2,}_\w+)$`)
	// cAssertion matches the start of an assertion.
	cAssertion = regexp.MustCompile(`^\s*(\w*ASSERT\w*|static_assert)\s*\(`)
	// cDeclarator matches a line up to the end of a name or its parameters.
	cDeclarator = regexp.MustCompile(`(\)( const| override| noexcept)*|\S (const )?[a-z]\w*|\]) $`)
	// cParameters matches the start of a list of declarations.
	cParameters = regexp.MustCompile(`^\s*\((\)|void|\w+ +[\w*&])`)
	// cMacroType matches a macro's arguments and then a function's name.
	cMacroType = regexp.MustCompile(`^\([^()]*\) *\w*[a-z]\w*\(`)
	// cPointer matches what follows the return type of a pointer to a function.
	cPointer = regexp.MustCompile(`^\s*\((\w+::)?\*`)
)

// cMistake knows the ways in which ctags takes other things for functions.
func cMistake(t tag, text string) string {
	if t.Kind != "function" && t.Kind != "prototype" {
		return ""
	}
	lines := lex.SplitLines(text)
	before, after, _ := strings.Cut(lines.Text(t.Line, t.Line), t.Name)
	above := strings.TrimSpace(lines.Text(max(1, t.Line-1), max(1, t.Line-1)))
	noTypeAbove := above == "" || strings.ContainsAny(above[len(above)-1:], ";{}):/") || strings.ContainsAny(above[:1], "/#")
	hasNoType := noTypeAbove && strings.TrimSpace(before) == ""
	statement, _, _ := strings.Cut(text[lines.Start(t.Line):], ";")
	switch {
	case t.Kind == "prototype" && strings.Contains(statement, "-> "+t.Name+"<"):
		return "a deduction guide"
	case cPointer.MatchString(after):
		return "a pointer's return type"
	case cAssertion.MatchString(before):
		return "a call in an assertion"
	case !cMacroName.MatchString(t.Name) || strings.Contains(text, "class "+t.Name):
		return ""
	case hasNoType && t.Kind == "function":
		return "a definition named after the macro that makes it"
	case hasNoType:
		return "a macro's use"
	case cDeclarator.MatchString(before) && !cParameters.MatchString(after), cMacroType.MatchString(after):
		return "an attribute macro"
	}
	return ""
}
