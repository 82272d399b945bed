package outline

// This file builds the trees of JavaScript's and TypeScript's statements.

import "strings"

func (p *jsParser) statement() {
	p.nested(func() {
		if p.declaration() {
			return
		}
		m := p.open()
		kind := p.statementKind()
		p.close(m, kind)
		if kind != "statement_block" && p.word(p.at-1) != ";" {
			p.takeInComments()
		}
	})
}

// statementKind reads a statement that is no declaration, and returns its kind.
func (p *jsParser) statementKind() string {
	switch keyword := p.next; keyword {
	case "{":
		p.blockContents()
		return "statement_block"
	case ";":
		p.take()
		return "empty_statement"
	case "export":
		p.export()
		return "export_statement"
	case "if", "while", "do", "for", "switch", "try":
		return p.compound()
	case "return", "throw", "break", "continue":
		p.take()
		switch {
		case p.is(p.at, ";", "}", "") || p.startsLine():
			p.require(keyword != "throw")
		case keyword == "return" || keyword == "throw":
			p.expression()
		default:
			p.identifier()
		}
		p.semicolon()
		return keyword + "_statement"
	case "import":
		if p.peek(1) != "(" && p.peek(1) != "." {
			p.importDeclaration()
			return "import_statement"
		}
	case "@":
		p.decorators()
		p.export()
		return "export_statement"
	}
	if p.isName(p.at) && p.peek(1) == ":" {
		p.moveTo(p.at + 2)
		p.statement()
		return "labeled_statement"
	}
	if p.hasTypes && p.next == "namespace" && p.isName(p.at+1) {
		p.namespace("internal_module")
	} else {
		p.expression()
	}
	p.semicolon()
	return "expression_statement"
}

// semicolon ends a statement, whether one is written or not.
func (p *jsParser) semicolon() {
	if p.accept(";") || p.next == "}" || p.next == "" {
		return
	}
	// The grammars take a line that begins with one of these for the rest of the line above.
	continues := strings.ContainsAny(p.next[:1], "([+-/*<>.,:?|&=%^`") && p.next != "++" && p.next != "--"
	// They may also miss a line break that lies inside a comment.
	followsComment := strings.HasSuffix(strings.TrimRight(p.gap(p.at), " \t"), "*/")
	p.require(p.startsLine() && !continues && !followsComment)
}

// acceptPrefix is accept for a word that the grammars may take for a name if it ends its line.
func (p *jsParser) acceptPrefix(word string) bool {
	if !p.accept(word) {
		return false
	}
	p.require(!p.startsLine())
	return true
}

// takeInComments stretches the last node over the comment that ends its line, as the
// grammars do where they insert a semicolon.
func (p *jsParser) takeInComments() {
	if p.failed {
		return
	}
	s := &p.last().knownSpan
	end := len(p.text)
	if p.next != "" {
		end = p.start(p.at)
	}
	rest, _, _ := strings.Cut(p.text[s.End:end], "\n")
	s.End += len(strings.TrimRight(rest, " \t"+cutMark))
}

func (p *jsParser) block() {
	m := p.open()
	p.blockContents()
	p.close(m, "statement_block")
}

func (p *jsParser) blockContents() {
	p.expect("{")
	for p.next != "}" && p.next != "" {
		p.statement()
	}
	p.expect("}")
}

// compound reads a statement that holds others, and returns its kind.
func (p *jsParser) compound() string {
	keyword := p.take()
	switch keyword {
	case "if", "while":
		p.parenthesized()
		p.statement()
		if keyword == "if" && p.accept("else") {
			p.statement()
		}
	case "do":
		p.statement()
		p.expect("while")
		p.parenthesized()
		p.semicolon()
	case "for":
		keyword = p.loopHead()
		p.statement()
	case "switch":
		p.parenthesized()
		p.cases()
	case "try":
		p.block()
		if p.accept("catch") {
			if p.accept("(") {
				p.pattern()
				p.annotation()
				p.expect(")")
			}
			p.block()
		}
		if p.accept("finally") {
			p.block()
		}
	}
	return keyword + "_statement"
}

// loopHead reads what follows "for", and returns "for" or "for_in".
func (p *jsParser) loopHead() string {
	p.accept("await")
	p.expect("(")
	declares := p.is(p.at, "const", "let", "var")
	target := p.at
	if declares {
		target++
	}
	if after := max(target, p.closer(target)) + 1; p.is(after, "of", "in") {
		p.moveTo(target)
		p.pattern()
		p.take()
		p.expression()
		p.expect(")")
		return "for_in"
	}
	if declares {
		p.variables()
		p.require(p.word(p.at-1) == ";")
	} else {
		p.optionalExpression(";")
	}
	p.optionalExpression(";")
	p.optionalExpression(")")
	return "for"
}

func (p *jsParser) optionalExpression(closer string) {
	if p.next != closer {
		p.expression()
	}
	p.expect(closer)
}

func (p *jsParser) cases() {
	p.expect("{")
	for p.next != "}" && p.next != "" {
		if !p.accept("default") {
			p.expect("case")
			p.expression()
		}
		p.expect(":")
		for !p.is(p.at, "case", "default", "}", "") {
			p.statement()
		}
	}
	p.expect("}")
}

// declaration reads a declaration, if one comes next.
func (p *jsParser) declaration() bool {
	switch {
	case p.next == "function", p.next == "async" && p.peek(1) == "function":
		p.function(true)
	case p.next == "class", p.next == "@" && p.afterDecorators() != "export":
		p.class("class_declaration")
	case p.next == "const" && p.peek(1) != "enum", p.next == "let", p.next == "var":
		p.variables()
	default:
		return p.hasTypes && p.typeDeclaration()
	}
	return true
}

func (p *jsParser) variables() {
	m := p.open()
	kind := "lexical_declaration"
	if p.accept("var") {
		kind = "variable_declaration"
	} else {
		p.require(p.acceptPrefix("let") || p.accept("const"))
	}
	p.separated(func() {
		declarator := p.open()
		p.field("name", p.pattern)
		if p.hasTypes && p.peek(1) == ":" {
			p.accept("!")
		}
		p.annotation()
		p.initializer()
		p.close(declarator, "variable_declarator")
	})
	p.endDeclaration(m, kind)
}

// endDeclaration reads a semicolon, and makes a node of all since m.
func (p *jsParser) endDeclaration(m mark, kind string) {
	isWritten := p.next == ";"
	p.semicolon()
	p.close(m, kind)
	if !isWritten {
		p.takeInComments()
	}
}

func (p *jsParser) initializer() {
	if p.accept("=") {
		p.field("value", p.assignment)
	}
}
