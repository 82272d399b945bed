package outline

// This file stands in for the C preprocessor, without expanding any macro.

import (
	"slices"
	"strings"

	"irisd/internal/text/lex"
)

// A cConditional is an #if that is still open.
type cConditional struct {
	start   int  // where in the code its branch begins
	depth   int  // how many brackets are open there
	ends    int  // how many declarations have ended before there
	hidden  bool // whether this branch is left out
	settled bool // whether all later branches are left out
}

// cPreprocess rewrites the directives and blanks the comments. It returns the
// remaining code. Every branch of an #if is kept as long as each is made of
// whole declarations; after one that is not, the rest are left out.
func cPreprocess(e *editor) []lex.Token {
	code := make([]lex.Token, 0, len(e.tokens))
	open := []cConditional{{}}
	var previous []lex.Token // the last directive
	var depth, ends int
	for i := 0; i < len(e.tokens); i++ {
		t := e.tokens[i]
		top := &open[len(open)-1]
		if e.word(i) != "#" {
			if t.Kind == lex.Comment || top.hidden || e.word(i) == `\` {
				e.blank(int(t.Start), int(t.End))
				continue
			}
			code = append(code, t)
			switch e.word(i) {
			case "(", "{":
				depth++
			case ")":
				depth--
			case "}":
				depth--
				ends++
			case ";":
				ends++
			}
			continue
		}
		var line []lex.Token
		line, i = cDirective(e, i)
		e.blank(int(t.Start), e.end(i))
		words := editor{text: e.text, tokens: line}
		never := len(line) == 3 && words.word(2) == "0"
		switch name := words.word(1); {
		case strings.HasPrefix(name, "if"):
			open = append(open, cConditional{start: len(code), depth: depth, ends: ends, hidden: top.hidden || never, settled: top.hidden})
		case strings.HasPrefix(name, "el") && len(open) > 1:
			top.settled = top.settled || depth != top.depth || len(code) > top.start && ends == top.ends
			top.start = len(code)
			top.ends = ends
			top.hidden = top.settled || never
		case name == "endif" && len(open) > 1:
			open = open[:len(open)-1]
		case top.hidden || len(line) < 3:
		case name == "include" || name == "include_next" || name == "import":
			cInclude(e, line)
		case name == "define" && line[2].Kind == lex.Identifier && !slices.Contains(cReserved, words.word(2)) && !cIsGuard(e, previous, line, i+1):
			cDefine(e, line)
		}
		previous = line
	}
	return code
}

// cDirective returns the code of the directive that begins at token i, and the
// index of its last token.
func cDirective(e *editor, i int) (line []lex.Token, last int) {
	for ; ; i++ {
		if e.tokens[i].Kind != lex.Comment && e.word(i) != `\` {
			line = append(line, e.tokens[i])
		}
		if i+1 == len(e.tokens) {
			return line, i
		}
		breaks := strings.Count(e.gap(i+1), "\n")
		if breaks > 1 || breaks == 1 && !strings.HasSuffix(e.word(i), `\`) {
			return line, i
		}
	}
}

// cIsGuard reports whether a #define is an include guard. A guard follows a test
// of its own name, has no value or the value 1, and is not alone in its #if.
func cIsGuard(e *editor, previous, define []lex.Token, next int) bool {
	name := define[2].Text(e.text)
	isTested := len(previous) > 2 && strings.HasPrefix(previous[1].Text(e.text), "if") &&
		slices.ContainsFunc(previous, func(t lex.Token) bool { return t.Text(e.text) == name })
	isAlone := e.word(next) == "#" && e.is(next+1, "endif", "else")
	isFlag := len(define) == 3 || len(define) == 4 && define[3].Text(e.text) == "1"
	return isTested && isFlag && (!isAlone || strings.Contains(name+"_", "_H_"))
}

// cInclude writes an #include so that it ends its own line, even the file's last.
func cInclude(e *editor, line []lex.Token) {
	start, end := int(line[0].Start), int(line[len(line)-1].End)
	header := e.text[line[2].Start:end]
	if header[0] != '<' && header[0] != '"' {
		return
	}
	plain := "#include" + header
	if len(plain) < end-start || len(plain) == end-start && end < len(e.text) {
		e.put(start, plain+"\n")
	}
}

// cDefine writes a #define as the skeleton of a constant or of a function.
func cDefine(e *editor, line []lex.Token) {
	start, end := int(line[0].Start), int(line[len(line)-1].End)
	head := cMacro + " " + line[2].Text(e.text)
	e.put(end-1, ";")
	if len(line) > 3 && line[3].Start == line[2].End && line[3].Text(e.text) == "(" {
		head += "()"
		closing := slices.IndexFunc(line, func(t lex.Token) bool { return t.Text(e.text) == ")" })
		if closing > 0 && int(line[closing].End)+2 <= end {
			e.put(int(line[closing].End), "{")
			e.put(end-1, "}")
		}
	}
	e.put(start, head)
}
