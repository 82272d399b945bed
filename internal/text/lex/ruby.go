package lex

import "strings"

// Ruby describes Ruby's tokens. The sigil of a variable is a token of its own,
// so that "@name" is a mention of the attribute "name".
var Ruby = Syntax{
	Keywords: `BEGIN END alias and begin break case class def defined? do else elsif end ensure false for if in module
		next nil not or redo rescue retry return self super then true undef unless until when while yield`,
	WordEnd: rubyWordEnd,
	Strings: []Delimiters{
		{Open: `"`, Close: `"`, Multiline: true, Hole: "#{"},
		{Open: "'", Close: "'", Multiline: true},
	},
	Special:      rubySpecial,
	Literal:      rubyLiteral,
	SpecialBytes: "#=_$?/%<`",
}

// rubyWordEnd takes in the "?" or "!" that ends a method's name.
func rubyWordEnd(src string, start, end int) int {
	next, after := byteAt(src, end), byteAt(src, end+1)
	isVariable := byteAt(src, start-1) == '@' || byteAt(src, start-1) == '$'
	if (next == '?' || next == '!') && !isVariable && (after != '=' || byteAt(src, end+2) == '>') {
		return end + 1
	}
	return end
}

func rubySpecial(src string, at int, before []Token) (int, Kind) {
	rest, next := src[at:], byteAt(src, at+1)
	atMargin := at == 0 || src[at-1] == '\n'
	switch {
	case rest[0] == '#':
		return LineEnd(src, at), Comment
	case atMargin && strings.HasPrefix(rest, "=begin"):
		if end := strings.Index(rest, "\n=end"); end >= 0 {
			return LineEnd(src, at+end+1), Comment
		}
		return len(src), Comment
	case atMargin && strings.HasPrefix(rest, "__END__") && byteAt(rest, len("__END__")) <= '\n':
		return len(src), String
	case rest[0] == '$' && next > ' ' && !IsWordByte(next): // as in $' and $/
		return at + 2, Identifier
	case rest[0] == '?' && next > ' ' && !IsWordByte(next) && rubyExpectsValue(src, at, before): // the character ?"
		if next == '\\' {
			return min(at+3, len(src)), String
		}
		return at + 2, String
	}
	return 0, 0
}

func rubyLiteral(src string, at int, before []Token) Delimiters {
	switch c := src[at]; {
	case c == '<' && (rubyExpectsValue(src, at, before) || byteAt(src, at+2) == '~'):
		return rubyHeredoc(src[at:])
	case c == '%' && rubyExpectsValue(src, at, before):
		return rubyPercent(src[at:])
	case c == '/' && rubyExpectsValue(src, at, before), c == '`' && !rubyExpectsName(src, at, before):
		return Delimiters{Open: src[at : at+1], Close: src[at : at+1], Multiline: true, Hole: "#{"}
	}
	return Delimiters{}
}

func rubyHeredoc(rest string) Delimiters {
	if !strings.HasPrefix(rest, "<<") {
		return Delimiters{}
	}
	start := len("<<")
	if c := byteAt(rest, start); c == '~' || c == '-' {
		start++
	}
	form := heredocAt(rest, start, IsWordByte)
	if form.Raw = byteAt(rest, start) == '\''; !form.Raw {
		form.Hole = "#{"
	}
	return form
}

// rubyPercent describes a literal such as %w[a b] or %r{a/b}.
func rubyPercent(rest string) Delimiters {
	at, form := 1, Delimiters{Multiline: true, Hole: "#{"}
	if letter := byteAt(rest, at); strings.IndexByte("qwisQWIrx", letter) >= 0 {
		if at++; strings.IndexByte("qwis", letter) >= 0 {
			form.Hole = ""
		}
	}
	quote := byteAt(rest, at)
	if quote <= ' ' || IsWordByte(quote) {
		return Delimiters{}
	}
	form.Open, form.Close = rest[:at+1], rest[at:at+1]
	if i := strings.IndexByte("([{<", quote); i >= 0 {
		form.Close, form.Nests = ")]}>"[i:i+1], true
	}
	return form
}

// rubyExpectsName reports whether an operator at src[at] would name a method,
// as in "def /(other)" and "reduce(:/)".
func rubyExpectsName(src string, at int, before []Token) bool {
	if len(before) == 0 {
		return false
	}
	last := before[len(before)-1]
	text := last.Text(src)
	return text == "def" || text == "." || text == "alias" || text == "undef" || text == ":" && int(last.End) == at
}

// rubyExpectsValue reports whether src[at] begins a value, and so is no operator.
func rubyExpectsValue(src string, at int, before []Token) bool {
	if len(before) == 0 {
		return true
	}
	last := before[len(before)-1]
	if strings.Contains(src[last.End:at], "\n") {
		return last.Text(src) != `\` || byteAt(src, at+1) > ' '
	}
	switch text := last.Text(src); {
	case rubyExpectsName(src, at, before):
		return false
	case last.Kind == Identifier || text == "super": // an argument, as in "split /,/"
		return int(last.End) < at && byteAt(src, at+1) > ' ' && byteAt(src, at+1) != '='
	case last.Kind == Keyword:
		return text != "end" && text != "self" && text != "class" && byteAt(src, int(last.Start)-1) != '@'
	case last.Kind == Operator:
		return text != ")" && text != "]" && text != "}"
	default:
		return strings.HasSuffix(text, "#{")
	}
}
