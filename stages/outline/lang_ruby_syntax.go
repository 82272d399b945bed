package outline

import (
	"strings"

	"irisd/internal/text/lex"
)

// rubySyntax describes Ruby's tokens. The sigil of a variable is a token of its own,
// so that "@name" is a mention of the attribute "name".
var rubySyntax = lex.Syntax{
	Keywords: `BEGIN END alias and begin break case class def defined? do else elsif end ensure false for if in module
		next nil not or redo rescue retry return self super then true undef unless until when while yield`,
	WordEnd: rubyWordEnd,
	Strings: []lex.Delimiters{
		{Open: `"`, Close: `"`, Multiline: true, Hole: "#{"},
		{Open: "'", Close: "'", Multiline: true},
	},
	Special:      rubyToken,
	Literal:      rubyLiteral,
	SpecialBytes: "#=_$?/%<`",
}

// rubyWordEnd takes in the "?" or "!" that ends a method's name.
func rubyWordEnd(src string, start, end int) int {
	next, after := lex.ByteAt(src, end), lex.ByteAt(src, end+1)
	isVariable := lex.ByteAt(src, start-1) == '@' || lex.ByteAt(src, start-1) == '$'
	if (next == '?' || next == '!') && !isVariable && (after != '=' || lex.ByteAt(src, end+2) == '>') {
		return end + 1
	}
	return end
}

func rubyToken(src string, at int, before []lex.Token) (int, lex.Kind) {
	rest := src[at:]
	next := lex.ByteAt(src, at+1)
	atMargin := at == 0 || src[at-1] == '\n'
	switch {
	case rest[0] == '#':
		return lex.LineEnd(src, at), lex.Comment
	case atMargin && strings.HasPrefix(rest, "=begin"):
		if end := strings.Index(rest, "\n=end"); end >= 0 {
			return lex.LineEnd(src, at+end+1), lex.Comment
		}
		return len(src), lex.Comment
	case atMargin && strings.HasPrefix(rest, "__END__") && lex.ByteAt(rest, len("__END__")) <= '\n':
		return len(src), lex.String
	case rest[0] == '$' && next > ' ' && !lex.IsWordByte(next): // as in $' and $/
		return at + 2, lex.Identifier
	case rest[0] == '?' && next > ' ' && !lex.IsWordByte(next) && rubyExpectsValue(src, at, before): // the character ?"
		if next == '\\' {
			return min(at+3, len(src)), lex.String
		}
		return at + 2, lex.String
	}
	return 0, 0
}

func rubyLiteral(src string, at int, before []lex.Token) lex.Delimiters {
	switch c := src[at]; {
	case c == '<' && (rubyExpectsValue(src, at, before) || lex.ByteAt(src, at+2) == '~'):
		return rubyHeredocAt(src[at:])
	case c == '%' && rubyExpectsValue(src, at, before):
		return rubyPercent(src[at:])
	case c == '/' && rubyExpectsValue(src, at, before), c == '`' && !rubyExpectsName(src, at, before):
		return lex.Delimiters{Open: src[at : at+1], Close: src[at : at+1], Multiline: true, Hole: "#{"}
	}
	return lex.Delimiters{}
}

func rubyHeredocAt(rest string) lex.Delimiters {
	if !strings.HasPrefix(rest, "<<") {
		return lex.Delimiters{}
	}
	start := len("<<")
	if c := lex.ByteAt(rest, start); c == '~' || c == '-' {
		start++
	}
	form := lex.HeredocAt(rest, start, lex.IsWordByte)
	form.Raw = lex.ByteAt(rest, start) == '\''
	if !form.Raw {
		form.Hole = "#{"
	}
	return form
}

// rubyPercent describes a literal such as %w[a b] or %r{a/b}.
func rubyPercent(rest string) lex.Delimiters {
	at := 1
	form := lex.Delimiters{Multiline: true, Hole: "#{"}
	if letter := lex.ByteAt(rest, at); strings.IndexByte("qwisQWIrx", letter) >= 0 {
		at++
		if strings.IndexByte("qwis", letter) >= 0 {
			form.Hole = ""
		}
	}
	quote := lex.ByteAt(rest, at)
	if quote <= ' ' || lex.IsWordByte(quote) {
		return lex.Delimiters{}
	}
	form.Open = rest[:at+1]
	form.Close = rest[at : at+1]
	if i := strings.IndexByte("([{<", quote); i >= 0 {
		form.Close = ")]}>"[i : i+1]
		form.Nests = true
	}
	return form
}

// rubyExpectsName reports whether an operator at src[at] would name a method,
// as in "def /(other)" and "reduce(:/)".
func rubyExpectsName(src string, at int, before []lex.Token) bool {
	if len(before) == 0 {
		return false
	}
	last := before[len(before)-1]
	text := last.Text(src)
	return text == "def" || text == "." || text == "alias" || text == "undef" || text == ":" && int(last.End) == at
}

// rubyExpectsValue reports whether src[at] begins a value, and so is no operator.
func rubyExpectsValue(src string, at int, before []lex.Token) bool {
	if len(before) == 0 {
		return true
	}
	last := before[len(before)-1]
	if strings.Contains(src[last.End:at], "\n") {
		return last.Text(src) != `\` || lex.ByteAt(src, at+1) > ' '
	}
	switch text := last.Text(src); {
	case rubyExpectsName(src, at, before):
		return false
	case last.Kind == lex.Identifier || text == "super": // an argument, as in "split /,/"
		return int(last.End) < at && lex.ByteAt(src, at+1) > ' ' && lex.ByteAt(src, at+1) != '='
	case last.Kind == lex.Keyword:
		return text != "end" && text != "self" && text != "class" && lex.ByteAt(src, int(last.Start)-1) != '@'
	case last.Kind == lex.Operator:
		return text != ")" && text != "]" && text != "}"
	default:
		return strings.HasSuffix(text, "#{")
	}
}
