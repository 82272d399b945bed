package lex

import "strings"

// Shell describes the tokens of sh and Bash. The "$" before a variable is a
// token of its own.
var Shell = Syntax{
	Keywords: `case declare do done elif else esac export fi for function if in local readonly return select then
		typeset until while`,
	WordEnd: shellWordEnd,
	Strings: []Delimiters{
		{Open: `"`, Close: `"`, Multiline: true, Hole: "$(", Variables: true},
		{Open: "'", Close: "'", Multiline: true, Raw: true},
		{Open: "$'", Close: "'", Multiline: true},
	},
	Special:      shellSpecial,
	Literal:      shellHeredoc,
	SpecialBytes: `#\<`,
}

// shellWordEnd joins the parts of a command's name, such as "log::warn" or
// "run-tests". The name of a variable has only one.
func shellWordEnd(src string, start, end int) int {
	if c := byteAt(src, start-1); c == '$' || c == '{' {
		return end
	}
	for i := end; i < len(src); i++ {
		if IsWordByte(src[i]) {
			end = i + 1
		} else if strings.IndexByte("-:.", src[i]) < 0 || i > end+1 {
			break
		}
	}
	return end
}

func shellSpecial(src string, at int, before []Token) (int, Kind) {
	switch {
	case src[at] == '\\' && byteAt(src, at+1) >= ' ':
		return at + 2, String
	case strings.HasPrefix(src[at:], "<<<"):
		return at + 3, Operator
	case src[at] == '#' && shellBeginsWord(src, at, before): // unlike $#, ${#x} and a#b
		return LineEnd(src, at), Comment
	}
	return 0, 0
}

func shellBeginsWord(src string, at int, before []Token) bool {
	if len(before) == 0 {
		return true
	}
	last := before[len(before)-1]
	return int(last.End) < at || last.Text(src) == ";" || last.Text(src) == "("
}

func shellHeredoc(src string, at int, _ []Token) Delimiters {
	rest := src[at:]
	if !strings.HasPrefix(rest, "<<") {
		return Delimiters{}
	}
	word := strings.TrimLeft(strings.TrimPrefix(rest[len("<<"):], "-"), " \t")
	escaped := strings.HasPrefix(word, `\`)
	form := heredocAt(rest, len(rest)-len(strings.TrimPrefix(word, `\`)), func(c byte) bool {
		return c > ' ' && strings.IndexByte(";&|<>()`\"'", c) < 0
	})
	if form.Raw = escaped || !strings.HasSuffix(form.Open, form.Close); !form.Raw {
		form.Hole, form.Variables = "$(", true
	}
	return form
}
