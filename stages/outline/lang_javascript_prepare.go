package outline

import (
	"strings"
	"sync"

	"irisd/internal/text/lex"
)

// prepareJS hides the JavaScript and TypeScript that the grammars lack.
func prepareJS(e *editor) {
	closers := sync.OnceValue(func() []int {
		return e.closingBracketsByShape(func(i int) bool { return !e.isKind(i, lex.Operator) })
	})
	before := -1 // the last token that is not a comment
	for i, t := range e.tokens {
		start := int(t.Start)
		if jsNeedsSemicolon(e, before, i, closers) {
			e.put(start-1, ";")
		}
		switch word := e.word(i); word {
		case "using", "accessor":
			if jsModifies(e, i) {
				e.hide(i, i)
			}
		case "in", "out": // the variance of a type parameter
			if jsModifies(e, i) && e.is(before, "<", ",", "in") {
				e.hide(i, i)
			}
		case "type":
			if e.word(i-1) == "export" && e.word(i+1) == "*" {
				e.hide(i, i)
			}
		case "default": // A signature with no body must have a name, so this word becomes it.
			if strings.HasPrefix(e.text[start:], "default function") && e.is(i+2, "(", "<") {
				e.put(start, "function default")
			}
		case "assert", "with": // the attributes of an import
			if e.is(i-2, "from", "import") && e.word(i+1) == "{" && e.word(i+5) == "}" {
				e.hide(i, i+5)
			}
		case "import": // import("x") can be a type, so it becomes a name.
			if e.word(i+1) == "(" && e.word(i+3) == ")" && e.word(i-1) != "." && e.isKind(i+2, lex.String) {
				if call := e.text[start:e.tokens[i+3].End]; !strings.Contains(call, "\n") {
					e.put(start, strings.Repeat("_", len(call)))
				}
			}
		case "&": // The grammar rejects a bare "&" in JSX text. Elsewhere "|" parses just as well.
			e.put(start, "|")
		default:
			isAttribute := t.Kind == lex.String && start > 0 && e.text[start-1] == '='
			if isAttribute && strings.Contains(word, "&") {
				e.put(start, strings.ReplaceAll(word, "&", "|"))
			}
		}
		if t.Kind != lex.Comment {
			before = i
		}
	}
}

// jsNeedsSemicolon reports whether token i begins a member that the grammars would
// take for the rest of the line above: "<T>(a: T): T", or a name such as "in" or "in_stock".
func jsNeedsSemicolon(e *editor, before, i int, closers func() []int) bool {
	word := e.word(i)
	rest, isIn := strings.CutPrefix(word, "instanceof")
	if !isIn {
		rest, isIn = strings.CutPrefix(word, "in")
	}
	isOperator := isIn && rest == ""
	switch {
	case word == "<" && e.gap(i+1) != " " && (e.isKind(i+1, lex.Identifier) || e.is(i+1, "const")):
	case isOperator && e.is(i+1, ":", "?", "=", ";", "<"), isOperator && e.is(i+1, "!") && e.is(i+2, ":"):
	case isOperator && e.is(i+1, "(") && e.beginsLine(i) && jsOpensParameters(e, i+1, closers()[i+1]):
	case isIn && rest != "" && strings.IndexByte("_$0123456789", rest[0]) >= 0:
	default:
		return false
	}
	// The semicolon takes the place of white space, which must not be what ends a comment.
	if !e.beginsLine(i) || before < 0 || before < i-1 && e.gap(i) == "\n" {
		return false
	}
	switch e.tokens[before].Kind {
	case lex.Operator:
		return e.is(before, "]", "}") || isOperator && e.is(before, ")") || e.is(before, ">", ">>", ">>>") && e.gap(before) != " "
	case lex.Keyword:
		return e.is(before, "void", "null", "true", "false", "this")
	default:
		return !strings.HasSuffix(e.word(before), "${")
	}
}

// jsOpensParameters tells the parameters of a method from an operand in brackets.
func jsOpensParameters(e *editor, opener, closer int) bool {
	return e.is(opener+1, ")", "...") || e.is(opener+2, ":") || closer > 0 && e.is(closer+1, ":", "{")
}

// jsModifies reports whether a name follows token i on its line, which tells a
// modifier from a variable that is spelt the same.
func jsModifies(e *editor, i int) bool {
	return e.isKind(i+1, lex.Identifier) && !e.is(i+1, "as", "from") && e.gap(i+1) == " "
}
