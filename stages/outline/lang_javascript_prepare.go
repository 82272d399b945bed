package outline

import (
	"strings"

	"irisd/internal/text/lex"
)

// prepareJS hides the JavaScript and TypeScript that the grammars lack.
func prepareJS(e *editor) {
	before := "" // the last token that is not a comment
	for i, t := range e.tokens {
		start := int(t.Start)
		switch word := e.word(i); word {
		case "using", "accessor":
			if jsModifies(e, i) {
				e.hide(i, i)
			}
		case "in", "out": // the variance of a type parameter
			if jsModifies(e, i) && (before == "<" || before == "," || before == "in") {
				e.hide(i, i)
			}
		case "type":
			if e.word(i-1) == "export" && e.word(i+1) == "*" {
				e.hide(i, i)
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
			before = e.word(i)
		}
	}
}

// jsModifies reports whether a name follows token i on its line, which tells a
// modifier from a variable that is spelt the same.
func jsModifies(e *editor, i int) bool {
	return e.isKind(i+1, lex.Identifier) && !e.is(i+1, "as", "from") && e.gap(i+1) == " "
}
