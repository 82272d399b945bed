package outline

// This file builds the trees of JavaScript's and TypeScript's functions and classes.

import "irisd/internal/text/lex"

func (p *jsParser) function(isDeclaration bool) {
	m := p.open()
	p.acceptPrefix("async")
	p.expect("function")
	isGenerator := p.accept("*")
	if isDeclaration || p.isWord(p.at) {
		p.require(p.isName(p.at) || p.next == "default") // prepareJS names a function so.
		p.wordAs("identifier")
		p.label("name")
	}
	p.signature()
	if p.hasTypes && isDeclaration && !isGenerator && p.next != "{" {
		p.endDeclaration(m, "function_signature")
		return
	}
	p.field("body", p.block)
	switch {
	case isGenerator && isDeclaration:
		p.close(m, "generator_function_declaration")
	case isGenerator:
		p.close(m, "generator_function")
	case isDeclaration:
		p.close(m, "function_declaration")
	default:
		p.close(m, "function_expression")
	}
}

// isArrow reports whether an arrow function comes next.
func (p *jsParser) isArrow() bool {
	i := p.at
	if p.next == "async" && p.peek(1) != "=>" {
		i++
	}
	switch {
	case p.isName(i):
		return p.word(i+1) == "=>"
	case p.word(i) == "(" && p.word(p.closer(i)+1) == "=>":
		return true
	case p.hasTypes && (p.word(i) == "<" || p.word(i) == "(" && p.word(p.closer(i)+1) == ":"):
		return p.lookAhead(func() {
			p.moveTo(i)
			p.signature()
			p.expect("=>")
		})
	}
	return false
}

func (p *jsParser) arrow() {
	m := p.open()
	if p.peek(1) != "=>" {
		p.acceptPrefix("async")
	}
	if p.isName(p.at) {
		p.identifier()
	} else {
		p.signature()
	}
	p.expect("=>")
	if p.next == "{" {
		p.field("body", p.block)
	} else {
		p.field("body", p.assignment)
	}
	p.close(m, "arrow_function")
}

// signature reads a function's type parameters, its parameters and its result.
func (p *jsParser) signature() {
	p.typeParameters()
	p.parameters()
	if p.hasTypes && p.accept(":") {
		p.discard(p.resultType)
	}
}

func (p *jsParser) parameters() { p.bracketed("formal_parameters", "(", ")", p.parameter) }

func (p *jsParser) parameter() {
	if p.hasTypes {
		p.decorators()
		p.modifier("public", "protected", "private")
		p.modifier("override")
		p.modifier("readonly")
	}
	if !p.hasTypes || !p.accept("this") {
		p.accept("...")
		p.pattern()
	}
	if p.hasTypes {
		p.accept("?")
	}
	p.annotation()
	p.initializer()
}

// pattern reads a name, or the names that a value is taken apart into.
func (p *jsParser) pattern() {
	switch p.next {
	case "[":
		p.array("array_pattern", p.patternElement)
	case "{":
		p.bracketed("object_pattern", "{", "}", p.patternMember)
	default:
		p.require(p.next != "undefined")
		p.identifier()
	}
}

func (p *jsParser) patternElement() {
	isRest := p.accept("...")
	p.nested(p.pattern)
	if !isRest {
		p.initializer()
	}
}

func (p *jsParser) patternMember() {
	switch {
	case p.next == "...":
		p.patternElement()
	case p.isName(p.at) && p.peek(1) != ":":
		p.wordAs("shorthand_property_identifier_pattern")
		p.initializer()
	default:
		p.propertyName()
		p.expect(":")
		p.patternElement()
	}
}

func (p *jsParser) propertyName() {
	m := p.open()
	switch {
	case p.accept("["):
		p.assignment()
		p.expect("]")
		p.close(m, "computed_property_name")
	case p.isString(p.at), p.isKind(p.at, lex.Number):
		p.literal()
	default:
		p.property()
	}
}

// modifier reads one of the words, unless it is the name of a member itself.
func (p *jsParser) modifier(words ...string) bool {
	if !p.is(p.at, words...) {
		return false
	}
	if name := p.at + 1; p.isKind(name, lex.Operator) && !p.is(name, "[", "*", "{") {
		return false
	}
	p.take()
	p.require(!p.startsLine())
	return true
}

// methodModifiers reports whether there were any words that only a method can have.
func (p *jsParser) methodModifiers() bool {
	isAsync := p.modifier("async")
	return p.accept("*") || p.modifier("get", "set") || isAsync
}

func (p *jsParser) decorators() {
	for p.next == "@" {
		m := p.open()
		p.take()
		p.discard(p.identifier)
		for p.accept(".") {
			p.discard(p.property)
		}
		if p.next == "(" {
			p.arguments()
		}
		p.close(m, "decorator")
		p.label("decorator")
	}
}

// afterDecorators returns the token after the decorators that come next.
func (p *jsParser) afterDecorators() string {
	i := p.at
	for p.is(i, "@", ".") {
		i += 2
		if p.word(i) == "(" {
			i = max(i, p.closer(i)) + 1
		}
	}
	return p.word(i)
}

func (p *jsParser) class(kind string) {
	m := p.open()
	p.decorators()
	if p.hasTypes && p.accept("abstract") {
		kind = "abstract_class_declaration"
	}
	p.expect("class")
	if kind != "class" || p.isName(p.at) {
		p.field("name", p.identifier)
	}
	p.typeParameters()
	if p.accept("extends") {
		base := p.open()
		p.nested(p.primary)
		for p.selector(base) || p.next == "(" {
			if p.next == "(" {
				p.call(base, p.arguments)
			}
		}
		if p.hasTypes && p.next == "<" {
			p.typeArguments()
		}
	}
	if p.hasTypes && p.accept("implements") {
		p.separated(p.typeReference)
	}
	body := p.open()
	p.expect("{")
	for p.next != "}" && p.next != "" {
		if !p.accept(";") {
			p.classMember()
		}
	}
	p.expect("}")
	p.close(body, "class_body")
	p.label("body")
	p.close(m, kind)
}

func (p *jsParser) classMember() {
	m := p.open()
	if p.next == "static" && p.peek(1) == "{" {
		p.take()
		p.block()
		p.close(m, "class_static_block")
		return
	}
	p.decorators()
	undecorated := p.open()
	isAbstract := p.memberModifiers()
	if p.isIndexSignature() {
		p.indexSignature()
		p.endMember()
		return
	}
	isMethod := p.methodModifiers()
	p.propertyName()
	if p.hasTypes && !p.accept("?") {
		p.accept("!")
	}
	if !isMethod && p.next != "(" && p.next != "<" {
		p.classField(m)
		return
	}
	p.label("name")
	p.require(!p.startsLine())
	p.signature()
	if p.hasTypes {
		p.require(m == undecorated || p.next == "{")
		m = undecorated // TypeScript's grammar puts a method's decorators beside it.
	}
	switch {
	case !p.hasTypes || p.next == "{":
		p.require(!isAbstract)
		p.field("body", p.block)
		p.close(m, "method_definition")
	case isAbstract:
		p.close(m, "abstract_method_signature")
		p.endMember()
	default:
		p.close(m, "method_signature")
		p.endMember()
	}
}

func (p *jsParser) memberModifiers() (isAbstract bool) {
	if !p.hasTypes {
		p.modifier("static")
		return false
	}
	p.modifier("declare")
	p.modifier("public", "protected", "private")
	p.modifier("static")
	isAbstract = p.modifier("abstract")
	if !isAbstract {
		p.modifier("override")
	}
	p.modifier("readonly")
	return isAbstract
}

// classField reads what follows the name of a field that begins at m.
func (p *jsParser) classField(m mark) {
	kind, nameField := "field_definition", "property"
	if p.hasTypes {
		kind, nameField = "public_field_definition", "name"
	}
	p.label(nameField)
	p.annotation()
	p.initializer()
	p.close(m, kind)
	p.endMember()
}

// endMember ends a member of a class or a type that has no body. Unlike a statement,
// it may be followed by a line that begins with a bracket, if it ends in a type.
func (p *jsParser) endMember() {
	if !p.hasTypes || !p.startsLine() || p.next != "[" && p.next != "(" {
		p.semicolon()
	}
}
