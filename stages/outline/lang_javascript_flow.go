package outline

// Flow's types are mostly TypeScript's. A JavaScript file that does not parse is
// therefore read again as TSX, with what only Flow has hidden.

import (
	"strings"

	"irisd/internal/record"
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
	for i := range found.Decls {
		if d := &found.Decls[i]; d.Syntax == "enum_declaration" && strings.HasPrefix(f.Text[d.Head.Start:], "hook") {
			d.Kind = record.Function
			d.Syntax = "function_declaration"
		}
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
		case (word == "component" || word == "hook") && jsModifies(e, i) && e.is(i+2, "(", "<") &&
			(e.beginsLine(i) || e.is(before, "export", "default", "declare", ";", "}")):
			i = flowFunction(e, i, closers)
		case word == "enum" && jsModifies(e, i) && e.is(i+2, "of") && e.is(i+4, "{"):
			e.hide(i+2, i+3)
		case word == "renders" && e.is(before, ":", "=>") && e.is(i+1, "?", "*") && e.gap(i+1) == "":
			e.hide(i, i+1)
		case word == "(" && closers[i] > 0 && flowOpensParameters(e, i, closers[i]):
			e.hide(i+1, closers[i]-1) // Those of a function's type need no names.
			i = closers[i]
		case word == "opaque" && e.is(i+1, "type"), word == "declare" && e.is(i+1, "export"),
			word == "renders" && e.is(before, ":", "=>") && jsModifies(e, i),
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

// flowFunction turns the head of a component or a hook into that of a function
// with no parameters, and returns the last token that it has dealt with.
func flowFunction(e *editor, keyword int, closers []int) int {
	first := keyword
	for e.is(first-1, "export", "default", "declare") {
		first--
	}
	name := keyword + 1
	last := name
	for next := e.nextCode(last); next < len(e.tokens) && !e.is(next, ";", "}"); next = e.nextCode(last) {
		inType := e.is(last, ":", "|", "&", "=>", "<", ",", "?", "renders")
		if !inType && (e.is(next, "{") || e.beginsLine(next) && !e.isKind(next, lex.Operator) && !e.is(next, "renders")) {
			break
		}
		last = max(next, closers[next])
	}
	if last <= name+1 {
		return last
	}
	e.hide(first, keyword)
	e.hide(name+1, last)
	if e.end(keyword)-e.start(first) >= len("function") {
		e.write(first, "function")
		e.write(name+1, "(")
		e.put(e.end(last)-1, ")")
		return last
	}
	// A bare "hook" leaves no room for "function". An empty enum stands in for it,
	// which extractFlow turns back.
	e.write(first, "enum")
	if body := e.nextCode(last); e.is(body, "{") && closers[body] > 0 {
		e.hide(body+1, closers[body]-1)
		return closers[body]
	}
	return last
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
