package outline

// This file builds the trees of JavaScript's and TypeScript's imports and exports.

import "irisd/internal/text/lex"

func (p *jsParser) importDeclaration() {
	p.expect("import")
	if p.hasTypes && p.peek(1) != "from" && p.peek(1) != "," && p.peek(1) != "=" {
		p.accept("type")
	}
	m := p.open()
	switch {
	case p.isKind(p.at, lex.String):
		p.source()
	case p.hasTypes && p.peek(1) == "=":
		p.identifier()
		p.expect("=")
		p.expect("require")
		p.expect("(")
		p.source()
		p.expect(")")
		p.close(m, "import_require_clause")
	default:
		p.importClause()
		p.close(m, "import_clause")
		p.expect("from")
		p.source()
	}
	p.semicolon()
}

func (p *jsParser) importClause() {
	if p.next != "{" && p.next != "*" {
		p.identifier()
		if !p.accept(",") {
			return
		}
	}
	if p.accept("*") {
		p.expect("as")
		p.identifier()
	} else {
		p.specifiers()
	}
}

func (p *jsParser) source() {
	p.require(p.isString(p.at))
	p.leaf("string")
	p.label("source")
}

// specifiers reads a list such as { a, type B, c as d }.
func (p *jsParser) specifiers() {
	name := func() {
		p.require(p.isWord(p.at) && !p.is(p.at, "type", "typeof", "as"))
		p.leaf("identifier")
	}
	p.expect("{")
	p.list("}", func() {
		if p.hasTypes {
			p.accept("type")
		}
		name()
		if p.accept("as") {
			name()
		}
	})
}

func (p *jsParser) export() {
	p.require(p.acceptPrefix("export"))
	if p.hasTypes && p.peek(1) == "{" {
		p.accept("type")
	}
	switch {
	case p.accept("*"):
		if p.accept("as") {
			p.discard(p.property)
		}
		p.expect("from")
		p.source()
	case p.next == "{":
		m := p.open()
		p.specifiers()
		p.close(m, "export_clause")
		if p.accept("from") {
			p.source()
		}
	case p.hasTypes && p.accept("="):
		p.assignment()
	default:
		isDefault := p.accept("default")
		isValue := isDefault && p.isAnonymous()
		if !isValue && p.declaration() {
			p.label("declaration")
			return
		}
		if p.hasTypes && p.next == "namespace" && p.isName(p.at+1) {
			p.namespace("internal_module")
			p.label("declaration")
			return
		}
		p.require(isDefault)
		p.field("value", p.assignment)
	}
	p.semicolon()
}

// isAnonymous reports whether a function or a class without a name comes next.
func (p *jsParser) isAnonymous() bool {
	i := p.at
	for p.is(i, "async", "function", "*", "class") {
		i++
	}
	return i > p.at && p.is(i, "(", "<", "{", "extends", "implements")
}
