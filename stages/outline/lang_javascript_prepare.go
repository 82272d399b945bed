package outline

import (
	"strings"

	"irisd/internal/text/lex"
)

// jsPrepare hides the JavaScript and TypeScript that the grammars lack.
func jsPrepare(e *editor) {
	before := "" // the last token that is no comment
	for i, t := range e.tokens {
		start, end := int(t.Start), int(t.End)
		switch word := e.word(i); word {
		case "using", "accessor":
			if jsModifies(e, i) {
				e.blank(start, end)
			}
		case "in", "out": // the variance of a type parameter
			if jsModifies(e, i) && (before == "<" || before == "," || before == "in") {
				e.blank(start, end)
			}
		case "type":
			if e.word(i-1) == "export" && e.word(i+1) == "*" {
				e.blank(start, end)
			}
		case "assert", "with": // the attributes of an import
			if keyword := e.word(i - 2); (keyword == "from" || keyword == "import") && e.word(i+1) == "{" && e.word(i+5) == "}" {
				e.blank(start, int(e.tokens[i+5].End))
			}
		case "import": // as a type, it stands wherever a name can
			if e.word(i+1) == "(" && e.word(i+3) == ")" && e.word(i-1) != "." && e.tokens[i+2].Kind == lex.String {
				if call := e.text[start:e.tokens[i+3].End]; !strings.Contains(call, "\n") {
					e.put(start, strings.Repeat("_", len(call)))
				}
			}
		case "&": // in JSX it need not begin an entity, and elsewhere "|" parses alike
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
	return i+1 < len(e.tokens) && e.tokens[i+1].Kind == lex.Identifier && e.word(i+1) != "as" && e.word(i+1) != "from" &&
		e.text[e.tokens[i].End:e.tokens[i+1].Start] == " "
}
