package outline

// Flow's types are mostly TypeScript's. A JavaScript file that does not parse is
// therefore read again as TSX, with what only Flow has hidden.

import (
	"strings"

	"irisd/internal/text/lex"
)

// extractFlow returns nil unless the file parses as Flow.
func extractFlow(f *File) *rawFile {
	e := &editor{text: f.Text, tokens: f.Tokens}
	prepareJS(e)
	prepareFlow(e)
	asTSX := &File{language: find(func(l *Language) bool { return l.dialect == "tsx" })}
	found, err := asTSX.parse(parseJob{Text: e.result()})
	if err != nil || found.Broken {
		return nil
	}
	return found
}

func prepareFlow(e *editor) {
	closers := e.closingBracketsByShape(func(i int) bool { return !e.isKind(i, lex.Operator) })
	before := -1 // the last token that is not a comment
	for i := 0; i < len(e.tokens); i++ {
		switch word := e.word(i); {
		case e.isKind(i, lex.Comment):
			continue
		case word == "type" && jsModifies(e, i) && e.is(i+2, "=", "<", ":", ";"):
			i = flowAlias(e, i+1, closers)
		case word == "(" && closers[i] > 0 && flowOpensParameters(e, i, closers[i]):
			e.hide(i+1, closers[i]-1) // Those of a function's type need no names.
			i = closers[i]
		case word == "opaque" && e.is(i+1, "type"), word == "declare" && e.is(i+1, "export"),
			word == "interface" && e.is(i+1, "{"),
			word == "?" && e.is(before, ":", "<", ",", "|", "=>"),
			word == "..." && e.is(e.nextCode(i), "}", "|"):
			e.hide(i, i)
		case (word == "+" || word == "-") && e.gap(i+1) == "" && (e.beginsLine(i) || e.is(before, "{", "|", ",", ";", "<", "static")):
			e.hide(i, i) // the variance of a property
		case word == "%" && e.is(i+1, "checks"):
			e.hide(i, i+1)
			if e.is(before, ":") {
				e.hide(before, before)
			}
		case strings.HasPrefix(e.text[e.start(i):], "<>") && e.gap(i) == "" && e.isKind(before, lex.Identifier):
			e.blank(e.start(i), e.start(i)+len("<>"))
		case word == "{" && closers[i] > 0 && e.is(before, ":") && e.is(before-1, ")"):
			e.hide(i+1, closers[i]-1) // The type of a result may spread others.
			i = closers[i]
		case e.isKind(i, lex.Identifier) && e.is(i+1, "=>") && e.gap(i+1) == " " && e.is(before, ":") && !e.is(before-1, ")"):
			e.hide(i, i) // a function's type with one parameter, as in "string => void"
			e.write(i, "()")
		}
		before = i
	}
}

// flowOpensParameters reports whether a pair of round brackets holds parameters.
func flowOpensParameters(e *editor, opener, closer int) bool {
	followsName := e.isKind(opener-1, lex.Identifier) || e.is(opener-1, "function", "async", ">", "=")
	return e.is(closer+1, "=>") || followsName && e.is(closer+1, ":", "{")
}

// flowAlias turns all that follows the name of a type's alias into "= _", and
// returns the last token of it.
func flowAlias(e *editor, name int, closers []int) int {
	last := name
	for next := e.nextCode(last); next < len(e.tokens) && !e.is(next, ";", "}"); next = e.nextCode(last) {
		continues := e.isKind(next, lex.Operator) || e.is(last, "=", "|", "&", "=>", "<", ",", ":")
		if e.beginsLine(next) && !continues {
			break
		}
		last = max(next, closers[next])
	}
	if e.end(last)-e.end(name) >= len("=_") {
		e.hide(name+1, last)
		e.put(e.end(name), "=")
		e.put(e.end(last)-1, "_")
	}
	return last
}
