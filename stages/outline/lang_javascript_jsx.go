package outline

// This file builds the trees of JSX. The lexer has taken its text for code, so
// only text is accepted in which that has done no harm.

import "strings"

func (p *jsParser) jsxElement() {
	m := p.open()
	p.expect("<")
	if p.next != ">" {
		p.jsxName(".")
		for p.next == "{" || p.isWord(p.at) {
			p.jsxAttribute()
		}
	}
	if p.accept("/") {
		p.require(p.acceptAttached(">"))
	} else {
		p.expect(">")
		p.jsxChildren()
		p.expect("<")
		p.require(p.acceptAttached("/"))
		if p.next != ">" {
			p.jsxName(".")
		}
		p.expect(">")
	}
	p.close(m, "jsx_element")
}

// jsxName reads words that are joined by hyphens, or else by the separator.
func (p *jsParser) jsxName(separator string) {
	p.discard(p.property)
	if p.next == "-" {
		separator = "-"
	}
	for p.acceptAttached(separator) {
		p.require(p.gap(p.at) == "")
		p.discard(p.property)
	}
}

func (p *jsParser) jsxAttribute() {
	if p.next == "{" {
		p.jsxExpression()
		return
	}
	p.jsxName(":")
	switch {
	case !p.accept("="):
	case p.next == "{":
		p.jsxExpression()
	default:
		p.require(p.isString(p.at) && !strings.Contains(p.next, `\`)) // A backslash escapes nothing here.
		p.leaf("string")
	}
}

func (p *jsParser) jsxExpression() {
	m := p.open()
	p.expect("{")
	if p.next != "}" {
		p.element()
	}
	p.expect("}")
	p.close(m, "jsx_expression")
}

func (p *jsParser) jsxChildren() {
	for p.next != "" {
		p.require(strings.TrimSpace(p.gap(p.at)) == "") // What looks like a comment is text here.
		switch {
		case p.next == "<" && p.peek(1) == "/":
			return
		case p.next == "<":
			p.nested(p.jsxElement)
		case p.next == "{":
			p.jsxExpression()
		default:
			p.require(!strings.ContainsAny(p.take(), "<>{}&"))
		}
	}
}
