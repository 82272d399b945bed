package concordance

import (
	"strings"
	"unicode"
)

// A cqpParser reads one token test of the Corpus Query Protocol:
//
//	term = "[" [ any ] "]"
//	any  = all { "|" all }
//	all  = unit { "&" unit }
//	unit = "!" unit | "(" any ")" | attribute ( "=" | "!=" ) string [ "%c" ]
type cqpParser struct {
	*run
	term, rest string
	depth      int
}

const deepestTerm = 100

// cqp compiles a term. The test must not be used if the run has failed.
func (r *run) cqp(term string) tokenTest {
	p := &cqpParser{run: r, term: term, rest: term}
	p.expect("[")
	test := func(int, int) bool { return true }
	if !p.accept("]") {
		test = p.any()
		p.expect("]")
	}
	if strings.TrimSpace(p.rest) != "" {
		p.want("the end")
	}
	return test
}

func (p *cqpParser) want(what string) {
	p.failf(`bad cqp term %q: expected %s at character %d; a term is one test such as [kind="keyword" & !(word="if|for"%%c | word!="e.*")]`,
		p.term, what, len(p.term)-len(p.rest)+1)
}

func (p *cqpParser) accept(symbol string) (found bool) {
	p.rest, found = strings.CutPrefix(strings.TrimSpace(p.rest), symbol)
	return found && p.err == nil
}

func (p *cqpParser) expect(symbol string) {
	if !p.accept(symbol) {
		p.want(symbol)
	}
}

func (p *cqpParser) any() tokenTest {
	tests := []tokenTest{p.all()}
	for p.accept("|") {
		tests = append(tests, p.all())
	}
	return func(line, i int) bool { return passesAny(tests, line, i) }
}

func (p *cqpParser) all() tokenTest {
	tests := []tokenTest{p.unit()}
	for p.accept("&") {
		tests = append(tests, p.unit())
	}
	return func(line, i int) bool { return passesAll(tests, line, i) }
}

func (p *cqpParser) unit() tokenTest {
	p.depth++
	defer func() { p.depth-- }()
	switch {
	case p.depth > deepestTerm:
		p.want("less nesting")
		return nil
	case p.accept("!"):
		test := p.unit()
		return func(line, i int) bool { return !test(line, i) }
	case p.accept("("):
		test := p.any()
		p.expect(")")
		return test
	}
	a := p.name()
	negated := p.accept("!=")
	if !negated {
		p.expect("=")
	}
	source := p.quoted()
	matches := p.pattern(source, true, p.accept("%c"))
	return func(line, i int) bool { return matches(a.of(line, i)) != negated }
}

func (p *cqpParser) name() attribute {
	after := strings.TrimLeftFunc(p.rest, func(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) })
	name := p.rest[:len(p.rest)-len(after)]
	p.rest = after
	if name == "" {
		p.want("an attribute")
	}
	p.checkName(tokenName, name, p.schema.tokenNames)
	return p.tokenAttribute(name)
}

// quoted reads a string in single or double quotes. In it a backslash stands
// for the next character, and a doubled quote for one.
func (p *cqpParser) quoted() string {
	quote := "'"
	if !p.accept(quote) {
		quote = `"`
		p.expect(quote)
	}
	var s []byte
	for ; p.rest != ""; p.rest = p.rest[1:] {
		if strings.HasPrefix(p.rest, quote+quote) || p.rest[0] == '\\' && len(p.rest) > 1 {
			p.rest = p.rest[1:]
		} else if p.rest[:1] == quote {
			break
		}
		s = append(s, p.rest[0])
	}
	p.expect(quote)
	return string(s)
}
