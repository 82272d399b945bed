package outline

import (
	"slices"
	"strings"

	"irisd/internal/text/lex"
)

// In a skeleton, one letter stands for all that precedes a name.
const (
	cPlain    = "V" // a function, variable or field
	cShared   = "S" // a static member
	cConstant = "K"
	cAlias    = "T"
	cMacro    = "M"
	cMethod   = "F" // of Objective-C
)

// cStartMark shows where a declaration begins, if its skeleton begins later.
// The parser takes it for white space, and decoded source never contains it.
const cStartMark = "\r"

// prepareC reduces each declaration to a skeleton, such as "V name( ) {  }".
// No grammar can follow C before its macros are expanded, since any word may be
// one. Brackets that do not match are left for the parser to report.
func prepareC(e *editor) {
	e.tokens = cPreprocess(e)
	reader := cReader{e, e.closingBracketsByShape(nil)}
	reader.scope(0, len(e.tokens), cScope{})
}

// A cScope is where declarations stand.
type cScope struct {
	inRecord bool
	class    string
}

// scope writes the skeletons of the declarations from token i up to to.
func (c *cReader) scope(i, to int, in cScope) {
	for i < to {
		last := c.objc(i, to, in)
		if last < i && !in.inRecord {
			last = c.moduleLine(i, to)
		}
		if last < i {
			last = c.filler(i, to, in)
		}
		if last < i {
			last = c.declaration(i, to, in)
		}
		i = last + 1
	}
}

// filler deals with what stands between declarations: labels, and macros with
// no semicolon. It returns their last token, or i-1 if there is none at i.
func (c *cReader) filler(i, to int, in cScope) int {
	last := i
	switch {
	case c.word(i) == ";":
	case in.inRecord && c.isLabel(i):
		last++
	case c.is(i, "public", "protected", "private") && c.word(i+2) == ":":
		last += 2
	case c.isName(i) && c.word(i) != in.class:
		last = c.macroEnd(i)
		if last == i && !c.isMacro(i) || !c.standsAlone(i, to, in) {
			return i - 1
		}
		if last > i {
			return c.statement(i, last, in)
		}
	default:
		return i - 1
	}
	c.hide(i, last)
	return last
}

// isLabel tells "public:" and "signals:" from a bit field.
func (c *cReader) isLabel(i int) bool {
	return c.isWord(i) && c.word(i+1) == ":" && !c.isLiteral(i+2) && (!c.isName(i) || c.word(i+3) != ";")
}

// macroEnd returns the last token of the macro at i and its arguments, if it has any.
func (c *cReader) macroEnd(i int) int {
	if c.word(i+1) == "(" {
		return c.closer(i + 1)
	}
	return i
}

// cWholeMacros lists how the macros of Qt, Unreal and Cocoa begin that are never
// part of the declaration after them.
var cWholeMacros = strings.Fields(`Q_OBJECT Q_GADGET Q_NAMESPACE Q_PROPERTY Q_PRIVATE_ Q_ENUM Q_FLAG Q_CLASSINFO Q_INTERFACES
	Q_PLUGIN_ Q_DECLARE_ Q_DISABLE_ Q_MOC_ Q_GLOBAL_STATIC Q_LOGGING_ QML_ QT_BEGIN_ QT_END_ QT_FORWARD_
	GENERATED_BODY GENERATED_U NS_ASSUME_ NS_HEADER_`)

// standsAlone reports whether the macro at token i is complete without what follows it.
func (c *cReader) standsAlone(i, to int, in cScope) bool {
	next := c.macroEnd(i) + 1
	isKnown := slices.ContainsFunc(cWholeMacros, func(prefix string) bool { return strings.HasPrefix(c.word(i), prefix) })
	switch {
	case next >= to || c.word(next) == "@" || in.inRecord && c.is(next, "-", "+"):
		return true
	case c.is(next, "public", "protected", "private", "template", "namespace", "using", "export") && c.isKind(next, lex.Keyword):
		return true
	case isKnown && (c.isWord(next) || c.is(next, "~", "[", "::")):
		return true
	case in.inRecord && c.isMacro(i) && c.beginsLine(next) && (c.isLabel(next) || c.word(next) == "~" || c.fillsLine(next)):
		return true
	case in.inRecord && c.isMacro(i) && next > i+1 && c.isWord(next) && strings.Contains(c.gap(next), "\n#"):
		return true
	}
	gap := c.gap(next)
	beforeBlankLine := strings.Count(gap, "\n") > 1 && !strings.Contains(gap, "#")
	endsLine := next > i+1 && c.beginsLine(next)
	isApart := beforeBlankLine || endsLine && (c.isMacroLine(next) ||
		!c.isMacro(i) && !c.isName(next) && !c.is(next, "const", "noexcept") && c.word(c.next(next+1)) != ";")
	return isApart && c.isWord(next) && c.oldStyleBody(i+1) == 0
}

// fillsLine reports whether a macro, with or without arguments, ends its line
// before a word.
func (c *cReader) fillsLine(i int) bool {
	after := c.macroEnd(i) + 1
	return c.isMacro(i) && c.beginsLine(after) && c.isWord(after)
}

// isMacroLine reports whether a macro and its arguments fill a line, and no
// body follows.
func (c *cReader) isMacroLine(i int) bool {
	after := c.next(i + 1)
	return c.isMacro(i) && c.word(i+1) == "(" && c.beginsLine(after) && c.word(after) != "{"
}

// leftovers blanks the macros that end a scope. Other code without an end stays
// for the parser to report.
func (c *cReader) leftovers(i, to int) int {
	for ; i < to && (c.isMacro(i) || c.word(i) == "(" || c.word(i+1) == "(" && c.isName(i)); i = c.next(i) {
		c.hide(i, c.closer(i))
	}
	return to
}

// statement writes the skeleton of a macro's use that declares nothing known.
func (c *cReader) statement(i, last int, in cScope) int {
	c.hide(i, last)
	if !in.inRecord {
		c.write(i, "0")
		c.finish(last, ";")
	}
	return last
}

// declaration writes the skeleton of the declaration at token i, and returns its last token.
func (c *cReader) declaration(i, to int, in cScope) int {
	stop, keyword := c.headEnd(i, to)
	switch {
	case stop == to:
		return c.leftovers(i, to)
	case !c.is(stop, ";", "=", ":", ",") && (c.closer(stop) == stop || c.closer(stop) >= to):
		return stop // a bracket without a match
	case c.word(stop) == "{" && stop > i && (c.word(stop-2) == "extern" && c.isLiteral(stop-1) || stop == i+1 && c.word(i) == "export"):
		c.hide(i, stop)
		c.hide(c.closer(stop), c.closer(stop))
		c.scope(stop+1, c.closer(stop), in)
		return c.closer(stop)
	case c.word(keyword) == "namespace" && c.word(stop) == "{":
		return c.namespace(i, keyword, stop)
	case c.objcEnum(i, stop):
		last := c.find(stop, to, ";")
		c.hide(c.closer(stop)+1, last-1)
		return last
	}
	if body := c.recordBody(keyword, stop, to); body > 0 {
		return c.record(i, keyword, body, to)
	}
	name, found := c.declared(i, stop, in.class, c.word(stop) == "{")
	alias := c.find(i, stop, "typedef", "using", "concept")
	if alias < stop && c.tokens[alias].Kind != lex.Keyword && c.word(stop) != "=" {
		alias = stop
	}
	if found && name.parameters > 0 && alias == stop {
		return c.function(i, name, stop, to, in)
	}
	if c.word(stop) == "{" && (!found || !c.is(c.next(stop), ";", ",")) {
		return c.statement(i, c.closer(stop), in) // a macro with a body
	}
	last := c.find(stop, to, ";")
	switch {
	case last == to:
		return to
	case alias < stop && c.word(alias) != "typedef" && c.word(stop) == "=" && c.isName(alias+1):
		c.data(i, cAlias, cName{first: alias + 1}, last, last)
	case alias < stop && c.word(alias) == "typedef" && found:
		c.data(i, cAlias, name, stop, last)
	case !found || alias < stop || c.declaresNothing(i, name.first):
		c.hide(i, last)
	default:
		c.data(i, c.letter(i, name.first, in), name, stop, last)
	}
	return last
}

// declaresNothing reports whether a name only refers to something else, as in
// a friend, a namespace's alias or a template's instantiation.
func (c *cReader) declaresNothing(i, name int) bool {
	template := c.find(i, name, "template")
	return c.find(i, name, "namespace", "friend") < name || template < name && c.word(template+1) != "<"
}

// headEnd returns the token at which the names of a declaration end, and the
// keyword before it that may open a scope, or -1.
func (c *cReader) headEnd(i, to int) (stop, keyword int) {
	keyword = -1
	for ; i < to; i = c.next(i) {
		switch c.word(i) {
		case "operator":
			i = max(i, c.operatorEnd(i, to))
		case "struct", "union", "enum", "class", "namespace":
			if keyword < 0 {
				keyword = i
			}
		case "requires":
			if body := c.next(i + 1); c.word(i+1) == "{" {
				i++
			} else if c.word(i-1) == "requires" && c.word(body) == "{" {
				i = body
			}
		case "(", "[":
			if c.closer(i) == i || c.closer(i) >= to {
				return i, keyword
			}
		case ";", "{", "}", ")", "=", ":", ",":
			return i, keyword
		}
	}
	return to, keyword
}

// letter returns the letter for a variable or a constant. A pointer is constant
// only with "const" after its last star. An array of constants counts as one.
func (c *cReader) letter(i, name int, in cScope) string {
	isStatic := c.find(i, name, "static") < name
	isConstant := c.find(i, name, "constexpr") < name ||
		c.find(i, name, "const") < name && (!c.is(name-1, "*", "**") || c.word(name+1) == "[")
	switch {
	case in.inRecord && !isStatic:
		return cPlain
	case isConstant:
		return cConstant
	case in.inRecord:
		return cShared
	}
	return cPlain
}

// begin blanks a declaration, and marks its start and that of its signature.
func (c *cReader) begin(i, name, last int, letter string) {
	c.hide(i, last)
	c.write(i, cStartMark)
	for c.word(i) == "[" || c.isAttribute(i) && c.word(i+1) == "(" {
		if c.word(i) != "[" {
			i++
		}
		i = c.next(i)
	}
	if i < name && c.tokens[i].Start+1 < c.tokens[name].Start {
		c.write(i, letter)
	}
}

// owner returns the token of the class that qualifies a name, or else the name.
func (c *cReader) owner(name int) int {
	if c.word(name-1) != "::" {
		return name
	}
	for i := name - 2; i >= max(0, name-cLookahead) && !c.is(i, ";", "{", "}"); i-- {
		if c.isName(i) && (i == name-2 || c.word(i+1) == "<" && c.next(i+1) == name-1) {
			return i
		}
	}
	return name
}

// data writes the skeleton of a variable, a constant or a type alias.
func (c *cReader) data(i int, letter string, name cName, stop, last int) {
	if name.first == i {
		c.hide(i, last)
		return
	}
	c.begin(i, name.first, last, letter)
	if owner := c.owner(name.first); owner > i && owner < name.first {
		c.show(owner, name.first-1)
	}
	c.showData(name.first)
	c.show(last)
	for comma := c.find(stop, last, ","); comma < last; comma = c.find(comma+1, last, ",") {
		if other := c.listed(comma+1, last); other > 0 {
			c.show(comma)
			c.showData(other)
		}
	}
}

// listed returns the name in a later declarator, such as b in "int a, *b", or 0.
func (c *cReader) listed(i, last int) int {
	name := 0
	for ; i < last && !c.is(i, ",", "=", "[", ":", ")", "{"); i++ {
		switch {
		case c.isAttribute(i) || c.isMacro(i) && c.word(i+1) == "(":
			i = c.closer(i + 1)
		case c.word(i) == "(" && name > 0:
			return name
		case c.isName(i) && (name == 0 || c.isMacro(name) || c.is(i-1, "*", "**")):
			name = i
		}
	}
	return name
}
