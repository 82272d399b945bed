package outline

import (
	"strings"

	"irisd/internal/text/lex"
)

func prepareCSharp(e *editor) {
	code := csharpResolveDirectives(e)
	// The rest reads only what the parser will, and writes to the same text.
	all := e.tokens
	e.tokens = code
	csharpHideNewSyntax(e)
	e.tokens = all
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
			c.afterFirst, c.alternatives = place, len(code)
		}
		if place = c.before; !isEnd {
			continue
		}
		if c.splits {
			for _, dropped := range code[c.alternatives:] {
				e.blank(int(dropped.Start), int(dropped.End))
			}
			code = code[:c.alternatives]
		}
		place, open = c.afterFirst, open[:len(open)-1]
	}
	return code
}

// csharpHideNewSyntax rewrites what the grammar lacks, mostly C# 12 and later.
func csharpHideNewSyntax(e *editor) {
	closers := e.closingBrackets()
	for i := 0; i < len(e.tokens); i++ {
		t := e.tokens[i]
		switch word := e.word(i); {
		case word == "[" && closers[i] > 0 && csharpOpensCollection(e, i, closers[i]):
			// Both ends stay occupied, so the ranges around it hold.
			e.blank(int(t.Start), int(e.tokens[closers[i]].End))
			if closers[i] == i+1 && e.tokens[i+1].Start == t.End {
				e.put(int(t.Start), "00")
			} else {
				e.put(int(t.Start), "(0")
				e.put(int(e.tokens[closers[i]].Start), ")")
			}
			i = closers[i]
		case word == "params":
			e.blank(int(t.Start), int(t.End))
		case word == "async" && (e.word(i+1) == ")" || e.word(i+1) == "," || e.word(i+1) == "?"):
			e.put(int(t.Start), "_") // a variable of that name
		case word == "allows" && e.word(i+1) == "ref" && e.word(i+2) == "struct":
			e.blank(int(t.Start), int(e.tokens[i+1].End))
			i += 2
		case (word == "class" || word == "struct" || word == "interface") && e.word(i-1) != ":" && e.word(i-1) != ",":
			csharpGiveBody(e, i)
		case word == "extension" && csharpEndsDeclaration(e.word(i-1)) && (e.word(i+1) == "(" || e.word(i+1) == "<"):
			// The members of an extension block become those of its class.
			if body := csharpHeaderEnd(e, i); e.word(body) == "{" && closers[body] > 0 {
				e.blank(int(t.Start), int(e.tokens[body].End))
				e.put(int(e.tokens[closers[body]].Start), " ")
			}
		}
	}
}

// csharpGiveBody mends a type that ends in a semicolon, which the grammar allows
// only a record. At the very end of the file there is no room for braces.
func csharpGiveBody(e *editor, keyword int) {
	end, t := csharpHeaderEnd(e, keyword), e.tokens[keyword]
	switch {
	case e.word(end) != ";" || e.word(keyword-1) == "record":
	case int(e.tokens[end].End) < len(e.text):
		e.put(int(e.tokens[end].Start), "{}")
	case keyword > 0 && e.tokens[keyword-1].Kind != lex.Operator:
		modifier := int(e.tokens[keyword-1].Start)
		e.blank(modifier, int(t.End))
		e.put(modifier, "record")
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
// attribute, by standing where only a value can.
func csharpOpensCollection(e *editor, open, closing int) bool {
	switch e.word(open - 1) {
	case "=", "=>", "??", "??=", "return", "in", ":", "(", ",", "?":
		switch e.word(closing + 1) {
		case ";", ",", ")", "}", ":":
			// "a?[0]" and "int?[]" are written without a space.
			return e.word(open-1) != "?" || e.tokens[open-1].End < e.tokens[open].Start
		}
	}
	return false
}
