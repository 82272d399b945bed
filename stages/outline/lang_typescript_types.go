package outline

// This file reads TypeScript's types and their declarations. Of all types, only an
// object's makes a node, since the outline looks into no other.

import (
	"strings"

	"irisd/internal/text/lex"
)

// typeDeclaration reads a declaration that only TypeScript has, if one comes next.
func (p *jsParser) typeDeclaration() bool {
	if p.next == "@" || p.isKind(p.at+1, lex.Operator) || p.beginsLine(p.at+1) {
		p.require(p.next != "abstract" || p.peek(1) != "class") // The grammars join these across lines.
		return false
	}
	m := p.open()
	switch p.next {
	case "abstract":
		p.class("class_declaration")
	case "module":
		p.namespace("module")
	case "declare":
		p.take()
		p.nested(p.ambient)
		p.close(m, "ambient_declaration")
	case "type":
		p.take()
		p.field("name", p.identifier)
		p.typeParameters()
		p.expect("=")
		p.field("value", p.aliasedType)
		p.endDeclaration(m, "type_alias_declaration")
	case "interface":
		p.take()
		p.field("name", p.identifier)
		p.typeParameters()
		if p.accept("extends") {
			p.separated(p.typeReference)
		}
		p.field("body", p.objectType)
		p.close(m, "interface_declaration")
	case "const", "enum":
		p.accept("const")
		p.expect("enum")
		p.field("name", p.identifier)
		p.field("body", p.enumBody)
		p.close(m, "enum_declaration")
	default:
		return false
	}
	return true
}

// ambient reads what follows "declare".
func (p *jsParser) ambient() {
	switch {
	case p.accept("global"):
		p.block()
	case p.next == "namespace":
		p.namespace("internal_module")
	default:
		p.require(p.declaration())
	}
}

func (p *jsParser) namespace(kind string) {
	m := p.open()
	p.take()
	name := p.open()
	if p.isString(p.at) {
		p.take()
	} else {
		p.discard(p.qualifiedName)
	}
	p.close(name, "identifier")
	p.label("name")
	if p.next != ";" {
		p.require(!p.startsLine())
		p.field("body", p.block)
	}
	p.close(m, kind)
}

func (p *jsParser) enumBody() {
	m := p.open()
	p.expect("{")
	p.list("}", func() {
		member := p.open()
		p.field("name", p.propertyName)
		p.initializer()
		p.close(member, "enum_assignment")
	})
	p.close(m, "enum_body")
}

// aliasedType reads a type as one node.
func (p *jsParser) aliasedType() {
	m := p.open()
	isObject := p.next == "{"
	end := p.closer(p.at) + 1
	p.typ()
	if !isObject || p.at != end {
		p.pending = p.pending[:m.pending]
		p.close(m, "type")
	}
}

// annotation reads a colon and a type, if they come next.
func (p *jsParser) annotation() {
	if p.hasTypes && p.accept(":") {
		p.discard(p.typ)
	}
}

func (p *jsParser) typeParameters() {
	if !p.hasTypes || !p.accept("<") {
		return
	}
	p.require(p.next != ">")
	p.discard(func() {
		p.list(">", func() {
			p.accept("const")
			p.identifier()
			if p.accept("extends") {
				p.typ()
			}
			if p.accept("=") {
				p.typ()
			}
		})
	})
}

func (p *jsParser) typeArguments() {
	p.expect("<")
	p.require(p.next != ">")
	p.discard(func() { p.list(">", p.typ) })
}

func (p *jsParser) typ() {
	p.nested(func() {
		p.unconditionalType()
		if p.next == "extends" && !p.startsLine() {
			p.take()
			p.unconditionalType()
			p.expect("?")
			p.typ()
			p.expect(":")
			p.typ()
		}
	})
}

func (p *jsParser) unconditionalType() {
	if p.next == "<" || p.next == "new" || p.next == "abstract" && p.peek(1) == "new" || p.next == "(" && p.word(p.closer(p.at)+1) == "=>" {
		p.accept("abstract")
		p.accept("new")
		p.typeParameters()
		p.parameters()
		p.expect("=>")
		p.resultType()
		return
	}
	p.accept("|") // prepareJS has made one of each "&" too.
	p.operandType()
	for p.accept("|") {
		p.operandType()
	}
}

// resultType reads a type, or what a function tells about an argument.
func (p *jsParser) resultType() {
	if p.next == "asserts" && p.isWord(p.at+1) && !p.beginsLine(p.at+1) {
		p.take()
	}
	if p.isWord(p.at) && p.peek(1) == "is" && !p.beginsLine(p.at+1) {
		p.moveTo(p.at + 2)
	}
	p.typ()
}

func (p *jsParser) operandType() {
	for p.next == "keyof" || p.next == "readonly" {
		p.take()
	}
	switch {
	case p.accept("typeof"):
		if p.accept("this") {
			p.expect(".")
		}
		p.typeReference()
	case p.accept("infer"):
		p.discard(p.identifier)
		if p.accept("extends") {
			p.nested(p.unconditionalType)
		}
	case p.accept("unique"):
		p.expect("symbol")
	case p.accept("("):
		p.typ()
		p.expect(")")
	case p.accept("["):
		p.list("]", p.tupleElement)
	case p.next == "{":
		p.objectType()
	case strings.HasPrefix(p.next, "`"):
		p.templateOf(p.typ)
	case p.is(p.at, "void", "null", "true", "false", "const"), p.isString(p.at):
		p.take()
	case p.accept("-"), p.isKind(p.at, lex.Number):
		p.require(jsIsNumber(p.take()))
	case !p.accept("this"):
		p.typeReference()
	}
	for p.next == "[" && !p.startsLine() {
		p.take()
		if p.next != "]" {
			p.typ()
		}
		p.expect("]")
	}
}

func (p *jsParser) typeReference() {
	p.discard(p.qualifiedName)
	if p.next == "<" && !p.startsLine() {
		p.typeArguments()
	}
}

func (p *jsParser) qualifiedName() {
	p.identifier()
	for p.accept(".") {
		p.property()
	}
}

func (p *jsParser) tupleElement() {
	p.accept("...")
	if p.peek(1) == ":" || p.peek(1) == "?" && p.peek(2) == ":" {
		p.identifier()
		p.accept("?")
		p.take()
	}
	p.typ()
	p.accept("?")
}

func (p *jsParser) objectType() {
	m := p.open()
	p.expect("{")
	for p.next != "}" && p.next != "" {
		p.typeMember()
		if !p.accept(",") {
			p.endMember()
		}
	}
	p.expect("}")
	p.close(m, "object_type")
}

func (p *jsParser) typeMember() {
	m := p.open()
	if p.is(p.at+1, "(", "<") {
		p.acceptPrefix("new")
	}
	if p.next == "(" || p.next == "<" {
		p.signature()
		p.close(m, "call_signature")
		return
	}
	if p.is(p.at, "+", "-") && p.peek(1) == "readonly" {
		p.take()
	}
	p.modifier("readonly")
	if p.isIndexSignature() {
		p.indexSignature()
		return
	}
	isMethod := p.modifier("get", "set")
	p.field("name", p.propertyName)
	p.accept("?")
	if isMethod || p.next == "(" || p.next == "<" {
		p.require(!p.startsLine())
		p.signature()
		p.close(m, "method_signature")
		return
	}
	p.annotation()
	p.close(m, "property_signature")
}

func (p *jsParser) isIndexSignature() bool {
	return p.hasTypes && p.next == "[" && p.is(p.at+2, ":", "in")
}

// indexSignature reads "[key: K]: V", or the member of a mapped type.
func (p *jsParser) indexSignature() {
	m := p.open()
	p.discard(func() {
		p.expect("[")
		p.identifier()
		p.take()
		p.typ()
		if p.accept("as") {
			p.typ()
		}
		p.expect("]")
	})
	if p.accept("+") || p.accept("-") {
		p.require(p.next == "?")
	}
	p.accept("?")
	p.require(p.next == ":")
	p.annotation()
	p.close(m, "index_signature")
}
