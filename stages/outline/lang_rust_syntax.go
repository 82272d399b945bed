package outline

import (
	"strings"
	"unicode/utf8"

	"irisd/internal/text/lex"
)

var rustSyntax = lex.Syntax{
	Keywords: `as async await break const continue crate dyn else enum extern false fn for if impl in let loop match mod
		move mut pub ref return static struct trait true type unsafe use where while`,
	Comments: []lex.Delimiters{{Open: "//"}, {Open: "/*", Close: "*/", Nests: true}},
	Strings: []lex.Delimiters{
		{Open: `"`, Close: `"`, Multiline: true}, {Open: `b"`, Close: `"`, Multiline: true}, {Open: `c"`, Close: `"`, Multiline: true},
		{Open: "'", Close: "'"}, {Open: "b'", Close: "'"},
	},
	Special:      rustToken,
	SpecialBytes: "'rbc#",
}

// rustToken matches a shebang, a lifetime, a raw string or a raw identifier.
func rustToken(src string, at int, _ []lex.Token) (int, lex.Kind) {
	switch src[at] {
	case '#':
		if at == 0 && strings.HasPrefix(src, "#!/") {
			return lex.LineEnd(src, 0), lex.Comment
		}
		return 0, 0
	case '\'':
		_, size := utf8.DecodeRuneInString(src[at+1:])
		if end := endOfWord(src, at+1); end > at+1 && !strings.HasPrefix(src[at+1+size:], "'") {
			return end, lex.Keyword
		}
		return 0, 0
	case 'b', 'c':
		at++
	}
	rest, isRaw := strings.CutPrefix(src[at:], "r")
	if !isRaw {
		return 0, 0
	}
	hashes := len(rest) - len(strings.TrimLeft(rest, "#"))
	if strings.HasPrefix(rest[hashes:], `"`) {
		return endOfText(src, at+hashes+2, `"`+rest[:hashes]), lex.String
	}
	if hashes == 1 {
		return endOfWord(src, at+2), lex.Identifier
	}
	return 0, 0
}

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
			e.put(int(e.tokens[i].Start), "_") // an attribute like any other
		case word == "raw" && before == "&" && (next == "const" || next == "mut"), word == "~" && next == "const":
			e.hide(i, i+1)
		case word == "use" && next == "<":
			last := i + 1
			for last+1 < len(e.tokens) && (e.word(last+1) == "," || e.tokens[last+1].Kind != lex.Operator) && e.word(last+1) != "use" {
				last++
			}
			if e.word(last+1) == ">" || e.word(last+1) == ">>" {
				e.blank(int(e.tokens[i].End), int(e.tokens[last+1].Start)+1)
				e.put(int(e.tokens[i].Start), "Use")
			}
		case word == "struct" && e.word(i+2) == ":" && e.word(i+4) == "{":
			e.hide(i+2, i+3)
			rustFlags(e, i+5)
		}
	}
}

// rustFlags makes fields of the "const A = 1;" that follow token i.
func rustFlags(e *editor, i int) {
	for ; e.word(i) != "}" && e.word(i) != "{" && i < len(e.tokens); i++ {
		if e.word(i) != "const" || e.word(i+2) != "=" {
			continue
		}
		value := i + 2
		for e.hide(i, i); i < len(e.tokens) && e.word(i) != ";" && e.word(i) != "{"; {
			i++
		}
		if e.word(i) != ";" || i == value+1 {
			return
		}
		e.hide(value, i)
		e.put(int(e.tokens[value].Start), ":")
		e.put(int(e.tokens[value+1].Start), "T")
		e.put(int(e.tokens[i].Start), ",")
	}
}
