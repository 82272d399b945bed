package outline

import (
	"strings"

	"irisd/internal/text/lex"
)

// prepareRust hides syntax newer than the grammar, and the two ways in which
// macros commonly bend an item: "static ref" and "struct Flags: u8 { … }".
func prepareRust(e *editor) {
	for i := range e.tokens {
		before, next := e.word(i-1), e.word(i+1)
		switch word := e.word(i); {
		case word == "unsafe" && (next == "extern" && e.word(i+3) == "{" || next == "static"),
			word == "safe" && (next == "fn" || next == "static"),
			word == "auto" && next == "trait",
			word == "const" && (before == "impl" || before == ">"),
			word == "ref" && before == "static",
			word == "async" && (next == "|" || next == "||" || next == "move" && strings.HasPrefix(e.word(i+2), "|")):
			e.hide(i, i)
		case word == "unsafe" && before == "[" && next == "(":
			e.write(i, "_") // an attribute like any other
		case word == "raw" && before == "&" && (next == "const" || next == "mut"), word == "~" && next == "const":
			e.hide(i, i+1)
		case word == "use" && next == "<":
			last := i + 1
			for last+1 < len(e.tokens) && (e.word(last+1) == "," || e.tokens[last+1].Kind != lex.Operator) && e.word(last+1) != "use" {
				last++
			}
			if e.is(last+1, ">", ">>") {
				e.blank(e.end(i), e.start(last+1)+1)
				e.write(i, "Use")
			}
		case word == "struct" && e.word(i+2) == ":" && e.word(i+4) == "{":
			e.hide(i+2, i+3)
			rustFlags(e, i+5)
		}
	}
}

// rustFlags turns each "const A = 1;" from token i on into a field "A: T,".
func rustFlags(e *editor, i int) {
	for ; !e.is(i, "}", "{") && i < len(e.tokens); i++ {
		if e.word(i) != "const" || e.word(i+2) != "=" {
			continue
		}
		value := i + 2
		e.hide(i, i)
		for i < len(e.tokens) && !e.is(i, ";", "{") {
			i++
		}
		if e.word(i) != ";" || i == value+1 {
			return
		}
		e.hide(value, i)
		e.write(value, ":")
		e.write(value+1, "T")
		e.write(i, ",")
	}
}
