package outline

import (
	"irisd/internal/text/lex"
)

// prepareRust hides syntax newer than the grammar, and the two ways in which
// macros commonly bend an item: "static ref" and "struct Flags: u8 { … }".
func prepareRust(e *editor) {
	for i := range e.tokens {
		before, next := e.word(i-1), e.word(i+1)
		switch word := e.word(i); {
		case word == "unsafe" && (next == "extern" && (e.is(i+2, "{") || e.is(i+3, "{")) || next == "static"),
			word == "safe" && (next == "fn" || next == "static"),
			word == "auto" && next == "trait",
			word == "const" && (before == "impl" || before == ">"),
			word == "ref" && before == "static":
			e.hide(i, i)
		case word == "unsafe" && before == "[" && next == "(":
			e.write(i, "_") // an attribute like any other
		case word == "~" && next == "const":
			e.hide(i, i+1)
		case word == "const" && (before == "<" || before == ",") && e.is(i+2, ":") && e.is(i+4, "="):
			e.hide(i+4, rustConstantEnd(e, i+5)) // the default in "<const N: usize = 1>"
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

// rustConstantEnd returns the last token of the literal, name or short block at token i.
func rustConstantEnd(e *editor, i int) int {
	const longestBlock = 100
	if e.is(i, "-") {
		return i + 1
	}
	last := i
	for e.is(i, "{") && !e.is(last, "}") && last < i+longestBlock {
		last++
	}
	return last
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
