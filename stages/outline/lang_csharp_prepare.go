package outline

import (
	"strings"

	"irisd/internal/text/lex"
)

func prepareCSharp(e *editor) {
	e.tokens = csharpResolveDirectives(e)
	csharpHideNewSyntax(e)
}

// A csharpPlace is how far the code has come at some token.
type csharpPlace struct {
	brackets     int
	midStatement bool // attributes aside
}

// A csharpConditional is an #if whose #endif is yet to come.
type csharpConditional struct {
	before, afterFirst csharpPlace
	alternatives       int  // where the code after the first branch begins, or -1
	splits             bool // some branch holds only part of a declaration
}

// csharpResolveDirectives blanks the directives, and returns the tokens of code
// that are left. All branches of an #if stay if they hold whole declarations or
// statements; otherwise only the first can.
func csharpResolveDirectives(e *editor) []lex.Token {
	var code []lex.Token
	var open []csharpConditional
	var place csharpPlace
	for _, t := range e.tokens {
		word := t.Text(e.text)
		if word[0] != '#' || t.Kind == lex.Operator {
			if t.Kind != lex.Comment {
				code = append(code, t)
				place = csharpPlace{place.brackets + bracketStep(word), !csharpEndsDeclaration(word) && word != "]"}
			}
			continue
		}
		e.blank(int(t.Start), int(t.End))
		directive := strings.TrimSpace(word[1:])
		if strings.HasPrefix(directive, "if") {
			open = append(open, csharpConditional{before: place, alternatives: -1})
		}
		isEnd := strings.HasPrefix(directive, "endif")
		if len(open) == 0 || !isEnd && !strings.HasPrefix(directive, "el") {
			continue
		}
		c := &open[len(open)-1]
		c.splits = c.splits || place != c.before || place.midStatement
		if c.alternatives < 0 {
			c.afterFirst = place
			c.alternatives = len(code)
		}
		place = c.before
		if !isEnd {
			continue
		}
		if c.splits {
			for _, dropped := range code[c.alternatives:] {
				e.blank(int(dropped.Start), int(dropped.End))
			}
			code = code[:c.alternatives]
		}
		place = c.afterFirst
		open = open[:len(open)-1]
	}
	return code
}

// csharpHideNewSyntax rewrites what the grammar lacks, mostly C# 12 and later.
func csharpHideNewSyntax(e *editor) {
	closers := e.closingBrackets()
	for i := 0; i < len(e.tokens); i++ {
		switch word := e.word(i); {
		case word == "[" && closers[i] > 0 && csharpOpensCollection(e, i, closers[i]):
			// The stand-in must reach both ends, or its declaration would lose lines.
			e.hide(i, closers[i])
			if closers[i] == i+1 && e.gap(i+1) == "" {
				e.write(i, "00")
			} else {
				e.write(i, "(0")
				e.write(closers[i], ")")
			}
			i = closers[i]
		case word == "?." && !e.isKind(i+1, lex.Number), word == "?" && csharpAssignsElement(e, i+1, closers):
			e.write(i, " ") // The grammar cannot assign to "a?.b" or "a?[0]".
		case e.is(i-1, "operator", "checked") && e.isKind(i, lex.Operator):
			csharpHideCompoundAssignment(e, i)
		case word == "params":
			e.hide(i, i)
		case word == "async" && e.is(i+1, ")", ",", "?"):
			e.write(i, "_") // a variable of that name
		case word == "allows" && e.word(i+1) == "ref" && e.word(i+2) == "struct":
			e.hide(i, i+1)
			i += 2
		case e.is(i, "class", "struct", "interface", "enum") && !e.is(i-1, ":", ","):
			csharpGiveBody(e, i)
		case word == "extension" && csharpEndsDeclaration(e.word(i-1)) && e.is(i+1, "(", "<"):
			// The members of an extension block become those of its class.
			if body := csharpHeaderEnd(e, i); e.word(body) == "{" && closers[body] > 0 {
				e.hide(i, body)
				e.write(closers[body], " ")
			}
		}
	}
}

// csharpAssignsElement reports whether token i opens an index that is assigned to.
func csharpAssignsElement(e *editor, i int, closers []int) bool {
	return e.is(i, "[") && closers[i] > 0 && strings.HasSuffix(e.word(closers[i]+1), "=")
}

// csharpHideCompoundAssignment turns "operator +=(" into "operator + (".
func csharpHideCompoundAssignment(e *editor, i int) {
	isComparison := e.is(i, "==", "!=", "<=", ">=")
	if !e.is(i+1, "(") {
		i++ // The lexer may split a long operator.
	}
	if e.is(i+1, "(") && strings.HasSuffix(e.word(i), "=") && !isComparison {
		e.put(e.end(i)-1, " ")
	}
}

// csharpGiveBody gives braces to a type that ends in a semicolon, which the
// grammar allows only for a record. At the very end of the file there is no
// room for them, so the type is made a record instead.
func csharpGiveBody(e *editor, keyword int) {
	end := csharpHeaderEnd(e, keyword)
	switch {
	case e.word(end) != ";" || e.word(keyword-1) == "record":
	case e.end(end) < len(e.text):
		e.write(end, "{}")
	case keyword > 0 && e.tokens[keyword-1].Kind != lex.Operator:
		e.hide(keyword-1, keyword)
		e.write(keyword-1, "record")
	}
}

// csharpHeaderEnd finds the brace or semicolon after a declaration's start. The
// search is bounded, to keep a file with neither linear.
func csharpHeaderEnd(e *editor, start int) int {
	const longestHeader = 1000
	i := start
	for i < min(len(e.tokens), start+longestHeader) && !csharpEndsDeclaration(e.word(i)) {
		i++
	}
	return i
}

// csharpOpensCollection tells a collection expression from an index and from an
// attribute. It stands where only a value can.
func csharpOpensCollection(e *editor, open, closing int) bool {
	if e.is(open-1, "?") && e.gap(open) == "" {
		return false // as in "a?[0]" and "int?[]"
	}
	return e.is(open-1, "=", "=>", "??", "??=", "return", "in", ":", "(", ",", "?") && e.is(closing+1, ";", ",", ")", "}", ":")
}
