package outline

// This file checks Python's expressions for lang_python_quick.go. It builds no tree,
// so precedence does not matter. It must accept nothing that the grammar rejects.

import (
	"strings"

	"irisd/internal/text/lazy"
	"irisd/internal/text/lex"
)

// A pythonParser reads the tokens of one logical line.
type pythonParser struct{ tokenParser }

// A pythonValue is what an outline needs to know of an expression.
type pythonValue struct {
	isText, isLambda, isTuple bool
	isTarget                  bool   // It is a name, an attribute or an element.
	maker                     string // the last name of the function, if it is a call
}

// targets reads what a value is assigned to, and returns the plain names in it.
func (p *pythonParser) targets() []span {
	names := p.target(nil)
	for p.accept(",") && p.next != "=" && p.next != "in" {
		names = p.target(names)
	}
	return names
}

// tryTargets is targets for tokens that may be something else. It never fails.
func (p *pythonParser) tryTargets() (names []span, ok bool) {
	if p.failed {
		return nil, false
	}
	names = p.targets()
	ok = !p.failed
	p.failed = false
	return names, ok
}

func (p *pythonParser) target(names []span) []span {
	item := func() { names = p.target(names) }
	switch {
	case p.accept("("):
		p.list(")", item)
	case p.accept("["):
		p.list("]", item)
	default:
		p.accept("*")
		first := p.at
		p.require(p.isKind(first, lex.Identifier) && p.primary().isTarget)
		if p.at == first+1 {
			names = append(names, p.since(first))
		}
	}
	return names
}

func (p *pythonParser) acceptAugmentation() bool {
	if p.next == "/" && p.word(p.at+1) == "/=" && p.gap(p.at+1) == "" {
		p.take() // The lexer splits "//=".
	}
	switch p.next {
	case "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "**=":
		p.take()
		return true
	}
	return false
}

func (p *pythonParser) yieldOrExpressions() pythonValue {
	switch {
	case !p.accept("yield"):
		return p.expressions()
	case p.accept("from"):
		p.expression()
	case !p.endsExpressions():
		p.expressions()
	}
	return pythonValue{}
}

// expressions reads an expression, or a tuple without brackets.
func (p *pythonParser) expressions() pythonValue {
	value := p.expression()
	for p.accept(",") {
		value = pythonValue{isTuple: true}
		if p.endsExpressions() {
			break
		}
		p.expression()
	}
	return value
}

func (p *pythonParser) endsExpressions() bool { return p.is(p.at, "", ";", ":", ")") }

func (p *pythonParser) expression() pythonValue {
	p.nesting++
	p.require(p.nesting < maxDepth)
	var value pythonValue
	if p.accept("lambda") {
		p.list(":", func() { p.parameter(false) })
		p.expression()
		value.isLambda = true
	} else {
		value = p.conditional()
	}
	p.nesting--
	return value
}

func (p *pythonParser) conditional() pythonValue {
	first := p.at
	value := p.operation()
	switch {
	case value.isTarget && p.at == first+1 && p.accept(":="):
	case p.accept("if"):
		p.operation()
		p.expect("else")
	default:
		return value
	}
	p.expression()
	return pythonValue{}
}

// operation reads operands and the operators between them.
func (p *pythonParser) operation() pythonValue {
	value := p.operand(true)
	for {
		switch p.next {
		case "and", "or":
			p.take()
			p.operand(true)
			value = pythonValue{}
			continue
		case "not":
			p.take()
			p.expect("in")
		case "is":
			p.take()
			p.accept("not")
		case "/":
			p.take()
			p.acceptAttached("/")
		case "+", "-", "*", "**", "%", "@", "&", "|", "^", "<<", ">>", "<", ">", "<=", ">=", "==", "!=", "in":
			p.take()
		default:
			return value
		}
		p.operand(false)
		value = pythonValue{}
	}
}

func (p *pythonParser) operand(mayNegate bool) pythonValue {
	first := p.at
	for mayNegate && p.next == "not" {
		p.take()
	}
	for p.next == "-" || p.next == "+" || p.next == "~" {
		p.take()
	}
	p.accept("await")
	if p.at == first {
		return p.primary()
	}
	p.primary()
	return pythonValue{}
}

// primary reads an atom with its attributes, calls and subscripts.
func (p *pythonParser) primary() pythonValue {
	value := p.atom()
	for {
		switch p.next {
		case ".":
			p.take()
			p.name()
			value = pythonValue{isTarget: true}
		case "(":
			value = pythonValue{maker: p.word(p.at - 1)}
			p.call()
		case "[":
			p.take()
			p.slice()
			p.restOfList("]", p.slice)
			value = pythonValue{isTarget: true}
		default:
			return value
		}
	}
}

func (p *pythonParser) atom() pythonValue {
	switch {
	case p.isKind(p.at, lex.Identifier):
		p.name()
		return pythonValue{isTarget: true}
	case p.isKind(p.at, lex.String):
		// A piece that begins with a brace closes the hole in which this atom stands.
		p.stringLiteral()
		for p.isKind(p.at, lex.String) && p.next[0] != '}' {
			p.stringLiteral()
		}
		return pythonValue{isText: true}
	case p.isKind(p.at, lex.Number) || p.next == ".":
		p.number()
	case p.accept("("):
		p.parenthesized()
	case p.accept("["):
		p.collection("]", p.element)
	case p.accept("{"):
		p.dictionaryOrSet()
	default:
		p.require(p.is(p.at, "None", "True", "False", "..."))
		p.take()
	}
	return pythonValue{}
}

var pythonNumber = lazy.Regexp(`^(0[xX](_?[0-9a-fA-F])+|0[oO][0-7]+|0[bB](_?[01])+|(\d(_?\d)*(\.\d*)?|\.\d+)([eE][-+]?\d+)?[jJ]?)$`)

// number also reads "1." and ".5", which are two tokens to the lexer.
func (p *pythonParser) number() {
	first := p.at
	if p.take() == "." {
		p.take()
	} else {
		p.acceptAttached(".")
	}
	text := p.textSince(first)
	p.require(strings.Trim(text, "0123456789") == "" || pythonNumber().MatchString(text))
}

// stringLiteral reads one string, with the code in its holes.
func (p *pythonParser) stringLiteral() {
	// A string that is never closed runs to the end of the file.
	p.require(p.isKind(p.at, lex.String) && p.end(p.at) < len(p.text))
	piece := p.take()
	quote := strings.IndexAny(piece, `"'`)
	p.require(quote >= 0 && !strings.ContainsAny(piece[:quote], "tT}"))
	if p.failed || !strings.ContainsAny(piece[:quote], "fF") {
		return
	}
	closer := piece[quote : quote+1]
	for {
		p.require(!strings.Contains(strings.ReplaceAll(piece, "}}", ""), "}"))
		if !strings.HasSuffix(piece, "{") {
			break
		}
		p.hole()
		p.require(p.isKind(p.at, lex.String) && p.next[0] == '}' && p.end(p.at) < len(p.text))
		piece = strings.TrimPrefix(p.take(), "}")
	}
	p.require(strings.HasSuffix(piece, closer) && !strings.HasSuffix(piece, `\`+closer))
}

func (p *pythonParser) hole() {
	p.expression()
	p.accept("=")
	if p.accept("!") {
		p.require(p.acceptAttached("r") || p.acceptAttached("s") || p.acceptAttached("a"))
	}
	if p.accept(":") {
		for p.next != "" && !p.isKind(p.at, lex.String) {
			p.require(!strings.ContainsAny(p.take(), "{}#"))
		}
	}
}

func (p *pythonParser) parenthesized() {
	if p.next == "yield" {
		p.yieldOrExpressions()
		p.expect(")")
		return
	}
	p.collection(")", p.element)
}

// collection reads items or a comprehension, and the bracket that closes them.
func (p *pythonParser) collection(closer string, item func()) {
	if p.accept(closer) {
		return
	}
	// A comprehension cannot begin with an unpacking or a keyword argument.
	isPlain := p.next != "*" && p.next != "**" && p.word(p.at+1) != "="
	item()
	p.restOfCollection(closer, item, isPlain)
}

func (p *pythonParser) restOfCollection(closer string, item func(), mayLoop bool) {
	if !mayLoop || p.next != "for" && p.next != "async" {
		p.restOfList(closer, item)
		return
	}
	for p.next == "for" || p.next == "async" {
		p.accept("async")
		p.expect("for")
		p.targets()
		p.expect("in")
		p.operation()
		for p.accept("if") {
			p.operation()
		}
	}
	p.expect(closer)
}

func (p *pythonParser) element() {
	p.accept("*")
	p.expression()
}

func (p *pythonParser) dictionaryOrSet() {
	switch p.next {
	case "}", "**":
		p.list("}", p.entry)
	case "*":
		p.list("}", p.element)
	default:
		p.expression()
		if p.accept(":") {
			p.expression()
			p.restOfCollection("}", p.entry, true)
		} else {
			p.restOfCollection("}", p.element, true)
		}
	}
}

func (p *pythonParser) entry() {
	if !p.accept("**") {
		p.expression()
		p.expect(":")
	}
	p.expression()
}

func (p *pythonParser) call() {
	p.expect("(")
	p.collection(")", p.argument)
}

func (p *pythonParser) argument() {
	if p.word(p.at+1) == "=" {
		p.name()
		p.take()
	} else if !p.accept("*") {
		p.accept("**")
	}
	p.expression()
}

func (p *pythonParser) slice() {
	bound := func() {
		if !p.is(p.at, ":", ",", "]") {
			p.expression()
		}
	}
	if p.next != ":" && p.next != "::" {
		p.expression()
	}
	if p.accept("::") {
		bound()
	} else if p.accept(":") {
		bound()
		if p.accept(":") {
			bound()
		}
	}
}

// aliased reads an item of a with statement or an except clause.
func (p *pythonParser) aliased() {
	p.expression()
	if p.accept("as") {
		p.target(nil)
	}
}

// parameter reads a parameter of a function or, if it may have no type, of a lambda.
func (p *pythonParser) parameter(mayHaveType bool) {
	if p.accept("/") || p.word(p.at+1) == "," && p.accept("*") {
		return
	}
	isRest := p.accept("*") || p.accept("**")
	p.name()
	if mayHaveType && p.accept(":") {
		p.annotation()
	}
	if !isRest && p.accept("=") {
		p.expression()
	}
}

// annotation reads a type. The grammar has rules of its own for those, which take fewer expressions.
func (p *pythonParser) annotation() {
	for {
		if p.isKind(p.at, lex.Identifier) && p.word(p.at+1) == "[" {
			p.name()
			p.take()
			p.annotation()
			p.restOfList("]", p.annotation)
		} else {
			p.operand(false)
		}
		if !p.accept("|") {
			return
		}
	}
}
