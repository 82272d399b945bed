package outline

import (
	"strings"

	"irisd/internal/text/lex"
)

// preparePHP hides what PHP has gained since 8.2.
func preparePHP(e *editor) {
	pairs := e.closingBrackets()
	for i := range e.tokens {
		switch word := e.word(i); {
		case word == "const" && e.word(i-1) != "use": // "const int A = 1"
			name := i + 1
			for name < i+16 && !e.is(name+1, "=", ";") {
				name++
			}
			if e.word(name+1) == "=" {
				e.hide(i+1, name-1)
			}
		case word == "set" && e.word(i-1) == "(" && e.word(i+1) == ")" && e.is(i-2, phpVisibilities...): // "private(set)"
			e.hide(i-1, i+1)
			if e.is(i-3, phpVisibilities...) {
				e.hide(i-2, i-2)
			}
		case word == "{" && pairs[i] > 0 && phpOpensHooks(e, i):
			e.hide(i, pairs[i])
			if !e.is(pairs[i]+1, ",", ")") {
				e.write(pairs[i], ";")
			}
		case word == "new": // "new Cart()->total()"
			open := i + 1
			for e.isKind(open, lex.Identifier) || e.is(open, `\`, "static") {
				open++
			}
			if e.word(open) == "(" && pairs[open] > 0 && e.is(pairs[open]+1, "->", "::") {
				e.hide(i, i)
			}
		case word == "|" && e.word(i+1) == ">":
			e.hide(i+1, i+1)
		case word == "::" && e.word(i+1) == "{" && pairs[i+1] > 0: // "Cart::{$name}"
			e.hide(i+1, pairs[i+1])
			e.write(i+1, "A")
		}
	}
}

var phpVisibilities = []string{"public", "protected", "private"}

// phpOpensHooks reports whether a brace opens a property's accessors.
func phpOpensHooks(e *editor, brace int) bool {
	i := e.nextCode(brace)
	for e.is(i, "final", "&") {
		i++
	}
	switch e.word(i) + " " + e.word(i+1) {
	case "get ;", "get {", "get =>", "set ;", "set {", "set =>":
		return true
	case "set (": // This could also be a call at the start of a block.
		return strings.HasPrefix(e.word(brace-1), "$") || e.word(brace-2) == "="
	}
	return false
}
