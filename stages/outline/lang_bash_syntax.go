package outline

import (
	"strings"

	"irisd/internal/text/lex"
)

// bashSyntax describes the tokens of sh and Bash. The "$" before a variable is a
// token of its own.
var bashSyntax = lex.Syntax{
	Keywords: `case declare do done elif else esac export fi for function if in local readonly return select then
		typeset until while`,
	WordEnd: bashWordEnd,
	Strings: []lex.Delimiters{
		{Open: `"`, Close: `"`, Multiline: true, Hole: "$(", Variables: true},
		{Open: "'", Close: "'", Multiline: true, Raw: true},
		{Open: "$'", Close: "'", Multiline: true},
	},
	Special:      bashToken,
	Literal:      bashHeredoc,
	SpecialBytes: `#\<`,
}

// bashWordEnd joins the parts of a command's name, such as "log::warn" or
// "run-tests". The name of a variable has only one.
func bashWordEnd(src string, start, end int) int {
	if c := lex.ByteAt(src, start-1); c == '$' || c == '{' {
		return end
	}
	for i := end; i < len(src); i++ {
		if lex.IsWordByte(src[i]) {
			end = i + 1
		} else if strings.IndexByte("-:.", src[i]) < 0 || i > end+1 {
			break
		}
	}
	return end
}

func bashToken(src string, at int, before []lex.Token) (int, lex.Kind) {
	switch {
	case src[at] == '\\' && lex.ByteAt(src, at+1) >= ' ':
		return at + 2, lex.String
	case strings.HasPrefix(src[at:], "<<<"):
		return at + 3, lex.Operator
	case src[at] == '#' && bashBeginsWord(src, at, before): // unlike $#, ${#x} and a#b
		return lex.LineEnd(src, at), lex.Comment
	}
	return 0, 0
}

func bashBeginsWord(src string, at int, before []lex.Token) bool {
	if len(before) == 0 {
		return true
	}
	last := before[len(before)-1]
	return int(last.End) < at || last.Text(src) == ";" || last.Text(src) == "("
}

func bashHeredoc(src string, at int, _ []lex.Token) lex.Delimiters {
	rest := src[at:]
	if !strings.HasPrefix(rest, "<<") {
		return lex.Delimiters{}
	}
	word := strings.TrimLeft(strings.TrimPrefix(rest[len("<<"):], "-"), " \t")
	escaped := strings.HasPrefix(word, `\`)
	form := lex.HeredocAt(rest, len(rest)-len(strings.TrimPrefix(word, `\`)), func(c byte) bool {
		return c > ' ' && strings.IndexByte(";&|<>()`\"'", c) < 0
	})
	form.Raw = escaped || !strings.HasSuffix(form.Open, form.Close)
	if !form.Raw {
		form.Hole = "$("
		form.Variables = true
	}
	return form
}
