package outline

// This file builds the trees of JavaScript's and TypeScript's expressions.

import (
	"errors"
	"strconv"
	"strings"

	"irisd/internal/text/lex"
)

func (p *jsParser) expression() {
	m := p.open()
	p.assignment()
	if p.accept(",") {
		p.separated(p.assignment)
		p.close(m, "sequence_expression")
	}
}

func (p *jsParser) parenthesized() {
	m := p.open()
	p.expect("(")
	p.expression()
	p.expect(")")
	p.close(m, "parenthesized_expression")
}

// assignment reads an expression that has no comma outside its brackets.
func (p *jsParser) assignment() {
	p.nested(func() {
		m := p.open()
		switch {
		case p.isArrow():
			p.arrow()
		case p.accept("yield"):
			if p.accept("*") || !p.startsLine() && !p.is(p.at, ")", "]", "}", ",", ";", ":", "") {
				p.assignment()
			}
			p.close(m, "yield_expression")
		default:
			p.binary(0)
			p.restOfAssignment(m)
		}
	})
}

func (p *jsParser) restOfAssignment(m mark) {
	switch p.next {
	case "?":
		p.take()
		p.assignment()
		p.expect(":")
		p.assignment()
		p.close(m, "ternary_expression")
	case "=":
		if target := p.last(); target.is("object", "array") {
			target.knownKind += "_pattern"
		}
		p.assign(m, "assignment_expression")
	case "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", "**=", "&&=", "||=", "??=":
		p.assign(m, "augmented_assignment_expression")
	case ">": // binary has left only ">>=" and ">>>=".
		for p.next == ">" {
			p.take()
		}
		p.assign(m, "augmented_assignment_expression")
	}
}

// assign reads an assignment from its operator on.
func (p *jsParser) assign(m mark, kind string) {
	p.require(p.last().is("identifier", "member_expression", "subscript_expression", "non_null_expression",
		"parenthesized_expression", "object_pattern", "array_pattern"))
	p.label("left")
	p.take()
	p.field("right", p.assignment)
	p.close(m, kind)
}

// jsPrecedence returns how tightly a binary operator binds, or 0 for any other token.
// The outline looks only into sums, so all that bind less tightly may share a level.
func jsPrecedence(operator string) int {
	switch operator {
	case "??", "||", "&&", "|", "^", "&", "==", "!=", "===", "!==", "<", ">", "<=", ">=", "in", "instanceof", "<<", ">>", ">>>":
		return 1
	case "+", "-":
		return 2
	case "*", "/", "%", "**":
		return 3
	}
	return 0
}

// binary reads operands with operators between them that bind more tightly than above.
func (p *jsParser) binary(above int) {
	m := p.open()
	p.unary(above > 0)
	for {
		if p.hasTypes && above == 0 && (p.next == "as" || p.next == "satisfies") && !p.startsLine() {
			kind := p.take() + "_expression"
			p.discard(p.typ)
			p.close(m, kind)
			continue
		}
		operator, tokens := p.operator()
		if jsPrecedence(operator) <= above {
			return
		}
		p.label("left")
		at := p.open()
		p.moveTo(p.at + tokens)
		p.close(at, operator)
		p.label("operator")
		p.binary(jsPrecedence(operator))
		p.label("right")
		p.close(m, "binary_expression")
	}
}

// operator returns the next operator, and the number of tokens that splitAngles has made of it.
func (p *jsParser) operator() (operator string, tokens int) {
	end := p.at + 1
	if p.next != ">" {
		return p.next, 1
	}
	for p.word(end-1) == ">" && p.is(end, ">", "=") && p.gap(end) == "" {
		end++
	}
	return p.text[p.start(p.at):p.end(end-1)], end - p.at
}

// unary reads an operand. It is told whether an operator stands before it.
func (p *jsParser) unary(afterOperator bool) {
	m := p.open()
	var kind string
	switch p.next {
	case "!", "~", "-", "+", "typeof", "void", "delete":
		kind = "unary_expression"
	case "++", "--":
		kind = "update_expression"
	case "await":
		p.require(p.peek(1) != "using") // The grammars read a declaration here, even across lines.
		kind = "await_expression"
	default:
		p.primary()
		p.suffixes(m, afterOperator)
		if (p.next == "++" || p.next == "--") && !p.startsLine() {
			p.take()
			p.close(m, "update_expression")
		}
		return
	}
	p.take()
	if kind == "await_expression" && p.peek(1) == "=" && len(p.gap(p.at)) > len("using") {
		p.assignment() // This is what prepareJS leaves of "await using a = b".
	} else {
		p.nested(func() { p.unary(true) })
	}
	p.label("argument")
	p.close(m, kind)
}

// suffixes reads the members and the calls that follow the expression which begins at m.
func (p *jsParser) suffixes(m mark, afterOperator bool) {
	for {
		switch {
		case p.selector(m):
		case p.next == "(", p.next == "?." && p.peek(1) == "(":
			p.accept("?.")
			p.call(m, p.arguments)
		case strings.HasPrefix(p.next, "`"):
			p.require(!p.startsLine())
			p.call(m, p.template)
		case p.hasTypes && p.next == "!" && !p.startsLine():
			p.take()
			p.close(m, "non_null_expression")
		case p.hasTypes && p.next == "<" && p.lookAhead(p.typeArguments):
			// The grammar takes the operator into the callee, as if it were (await f)<T>().
			p.require(!afterOperator)
			p.typeArguments()
			if p.next != "(" {
				p.require(hasPrefix(p.next, "`", ";", ",", ")"))
				p.close(m, "instantiation_expression")
			}
		default:
			return
		}
	}
}

// selector reads a member or a subscript, if one comes next.
func (p *jsParser) selector(m mark) bool {
	switch {
	case p.next == "[", p.next == "?." && p.peek(1) == "[":
		p.label("object")
		p.accept("?.")
		p.take()
		p.expression()
		p.expect("]")
		p.close(m, "subscript_expression")
	case p.next == ".", p.next == "?." && p.peek(1) != "(":
		p.label("object")
		p.take()
		p.field("property", p.property)
		p.close(m, "member_expression")
	default:
		return false
	}
	return true
}

func (p *jsParser) call(m mark, arguments func()) {
	p.label("function")
	p.field("arguments", arguments)
	p.close(m, "call_expression")
}

func (p *jsParser) arguments() { p.bracketed("arguments", "(", ")", p.element) }

// element reads an argument, or an item of an array.
func (p *jsParser) element() {
	m := p.open()
	isSpread := p.accept("...")
	p.assignment()
	if isSpread {
		p.close(m, "spread_element")
	}
}

func (p *jsParser) primary() {
	switch p.next {
	case "(":
		p.parenthesized()
	case "[":
		p.array("array", p.element)
	case "{":
		p.object()
	case "function":
		p.function(false)
	case "class":
		p.class("class")
	case "new":
		p.nested(p.construction)
	case "this", "super", "null", "true", "false", "undefined":
		p.leaf(p.next)
	case "import":
		p.require(p.is(p.at+1, "(", "."))
		p.leaf(p.next)
	case "<":
		p.require(p.hasJSX)
		p.jsxElement()
	case "async":
		if p.peek(1) == "function" {
			p.function(false)
		} else {
			p.identifier()
		}
	default:
		if p.isWord(p.at) {
			p.identifier()
		} else {
			p.literal()
		}
	}
}

func (p *jsParser) literal() {
	switch {
	case p.isString(p.at):
		p.leaf("string")
	case strings.HasPrefix(p.next, "`"):
		p.template()
	case p.isKind(p.at, lex.String) && p.next[0] == '/':
		p.leaf("regex")
	default:
		m := p.open()
		p.accept(".")
		p.require(jsIsNumber(p.next))
		p.take()
		p.close(m, "number")
	}
}

// jsIsNumber tells a number from the other words that begin with a digit.
func jsIsNumber(word string) bool {
	if word == "" || word[0] < '0' || word[0] > '9' {
		return false
	}
	_, asInteger := strconv.ParseUint(strings.TrimSuffix(word, "n"), 0, 64)
	if !errors.Is(asInteger, strconv.ErrSyntax) {
		return true
	}
	_, asFloat := strconv.ParseFloat(word, 64)
	return asFloat == nil
}

func (p *jsParser) template() { p.templateOf(p.expression) }

// templateOf reads a template, whose pieces of text the lexer ends at each hole.
func (p *jsParser) templateOf(hole func()) {
	m := p.open()
	piece := p.take()
	p.require(len(piece) > 1)
	for strings.HasSuffix(piece, "${") {
		substitution := p.open()
		hole()
		p.close(substitution, "template_substitution")
		p.require(p.isKind(p.at, lex.String) && p.next[0] == '}')
		piece = p.take()
	}
	// One that is never closed takes in the end of the text.
	p.require(strings.HasSuffix(piece, "`") && !strings.HasSuffix(piece, "\\`"))
	p.close(m, "template_string")
}

// array reads a list in square brackets, from which items may be left out.
func (p *jsParser) array(kind string, item func()) {
	p.bracketed(kind, "[", "]", func() {
		if p.next != "," {
			item()
		}
	})
}

func (p *jsParser) object() { p.bracketed("object", "{", "}", p.objectMember) }

func (p *jsParser) objectMember() {
	m := p.open()
	switch {
	case p.next == "...":
		p.element()
	case p.isName(p.at) && p.is(p.at+1, ",", "}"):
		p.wordAs("shorthand_property_identifier")
	default:
		isMethod := p.methodModifiers()
		p.propertyName()
		if !isMethod && p.next == ":" {
			p.label("key")
			p.take()
			p.field("value", p.assignment)
			p.close(m, "pair")
			return
		}
		p.label("name")
		p.signature()
		p.field("body", p.block)
		p.close(m, "method_definition")
	}
}

func (p *jsParser) construction() {
	m := p.open()
	p.require(p.acceptPrefix("new"))
	if p.accept(".") {
		p.expect("target")
		p.close(m, "meta_property")
		return
	}
	callee := p.open()
	p.primary()
	for p.next != "?." && p.selector(callee) {
		continue
	}
	p.label("constructor")
	if p.hasTypes && p.next == "<" {
		p.typeArguments()
	}
	p.require(p.next != "!" && p.next != "?." && !strings.HasPrefix(p.next, "`"))
	if p.next == "(" {
		p.field("arguments", p.arguments)
	}
	p.close(m, "new_expression")
}
