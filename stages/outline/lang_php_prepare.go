package outline

import (
	"strings"

	"irisd/internal/text/lex"
)

// preparePHP hides what PHP has gained since 8.1 and the grammar lacks.
func preparePHP(e *editor) {
	pairs := e.closingBrackets()
	parametersEnd := 0 // of the last constructor
	inParameters := func(i int) bool { return i < parametersEnd }
	for i := range e.tokens {
		switch word := e.word(i); {
		case word == "(" && strings.EqualFold(e.word(i-1), "__construct"):
			parametersEnd = pairs[i]
		case word == "const" && e.word(i-1) != "use": // "const int A = 1"
			e.hide(i+1, phpConstantName(e, i)-1)
		case word == "readonly" && e.is(i-1, "new"), word == "final" && inParameters(i):
			e.hide(i, i)
		case word == "readonly" && inParameters(i) && !e.is(i-1, phpVisibilities...) && !e.is(i-1, ")"):
			e.hide(i, i)
		case word == "new" && e.is(i-1, "::"), word == "clone" && e.is(i+1, "("):
			e.write(i, "_")
		case word == "[" && e.is(i-1, "#") && pairs[i] > 0 && e.is(pairs[i]+1, "const"):
			e.hide(i-1, pairs[i])
		case word == "{" && e.is(i-1, `\`) && e.is(pairs[i]-1, ","): // "use A\{B, C,}"
			e.hide(pairs[i]-1, pairs[i]-1)
		case word == "void" && e.is(i-1, "(") && e.is(i+1, ")"):
			e.hide(i-1, i+1)
		case word == "set" && e.word(i-1) == "(" && e.word(i+1) == ")" && e.is(i-2, phpVisibilities...): // "private(set)"
			e.hide(i-1, i+1)
			if e.is(i-3, phpVisibilities...) {
				e.hide(i-2, i-2)
			}
		case word == "{" && pairs[i] > 0 && phpOpensHooks(e, i, pairs):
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
	phpPrepareEnums(e, pairs)
}

// phpConstantName finds the name after "const" and a type. It returns 0 if there is none.
func phpConstantName(e *editor, keyword int) int {
	const longestType = 32
	for name := keyword + 1; name < keyword+longestType && !e.is(name, ";"); name++ {
		if e.is(name+1, "=") {
			return name
		}
	}
	return 0
}

func phpPrepareEnums(e *editor, pairs []int) {
	for i := 0; i < len(e.tokens); i++ {
		if !e.is(i, "enum") || !e.isKind(i+1, lex.Identifier) || !e.is(i+2, ":", "{", "implements") {
			continue
		}
		for i < len(e.tokens)-1 && !e.is(i, "{") {
			i++
		}
		phpPrepareEnum(e, i, pairs)
		i = max(i, pairs[i])
	}
}

// These are the keywords of a case that stands for a constant, and of a list of traits
// that stands for several. PHP ignores the case of keywords, but nobody writes one so.
const (
	phpEnumConstant  = "cASE"
	phpEnumConstants = "uSE "
)

// phpPrepareEnum hides the values of an enum's cases, of which the grammar knows
// only literals. It allows no constants there, so each becomes a case.
func phpPrepareEnum(e *editor, brace int, pairs []int) {
	member := brace + 1 // the first token of the current member
	constant := 0       // its first modifier or its keyword, if it is a constant
	value := 0          // the "=" of its current value
	for i := brace + 1; i < pairs[brace]; i = max(i, pairs[i]) + 1 {
		switch word := e.word(i); {
		case word == "const" && value == 0:
			constant = i
			for e.is(constant-1, "final", "public", "protected", "private") {
				constant--
			}
			e.hide(constant, phpConstantName(e, i)-1)
			e.write(constant, phpEnumConstant)
		case word == "=" && value == 0:
			value = i
		case word == "," && value > 0 && constant > 0:
			e.hide(member, constant-1) // A list of traits takes no attributes.
			e.write(constant, phpEnumConstants)
			e.hide(value, i-1)
			member = constant
			value = 0
		case word == ";", word == "{" && value == 0:
			if value > 0 {
				e.hide(value, i-1)
			}
			member = max(i, pairs[i]) + 1
			constant = 0
			value = 0
		}
	}
}

var phpVisibilities = []string{"public", "protected", "private"}

// phpOpensHooks reports whether a brace opens a property's accessors.
func phpOpensHooks(e *editor, brace int, pairs []int) bool {
	i := e.nextCode(brace)
	for e.is(i, "#") && e.is(i+1, "[") && pairs[i+1] > 0 {
		i = e.nextCode(pairs[i+1])
	}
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
