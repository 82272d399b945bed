package outline

// The outline of JavaScript looks into bodies, for routes and for the functions of
// a factory or a suite of tests. This file finds the bodies that can hold neither.
// Its counts may be too high, which costs only time, but never too low.

import (
	"slices"
	"strings"

	"irisd/internal/text/lex"
)

// A jsBracket is an open bracket, with what has been seen inside it.
type jsBracket struct {
	opener int
	isBody bool
	// members counts the functions and types that visitJS may find directly inside.
	members int
	// hasDefinition says that there may be a function or a type at any depth.
	hasDefinition bool
	// hasRoute says that there may be a route outside the functions within.
	hasRoute bool
	// mayBeSetup says that an object or a function may be returned; see jsIsSetup.
	mayBeSetup bool
	// These say where the tokens have come to: after a function's parameters and a
	// colon, or in a value that is assigned or returned.
	inReturnType, inValue bool
}

func (b *jsBracket) addMembers(n int) {
	b.members += n
	b.hasDefinition = b.hasDefinition || n > 0
}

type jsCutter struct {
	*editor
	lines  lex.Lines
	open   []jsBracket // The first stands for the file.
	bodies []span
}

// jsCuts empties the bodies in which the outline would find nothing.
func jsCuts(text string, tokens []lex.Token) (cuts []cut, sure bool) {
	code, sure := pairedCode(text, tokens)
	if !sure {
		return nil, false
	}
	c := jsCutter{editor: code, lines: lex.SplitLines(text), open: []jsBracket{{opener: -1}}}
	for i := range c.tokens {
		c.step(i)
	}
	for _, body := range c.bodies {
		if strings.TrimSpace(text[body.Start:body.End]) != "" {
			cuts = append(cuts, cut{body, cutMark})
		}
	}
	return cuts, true
}

func (c *jsCutter) innermost() *jsBracket { return &c.open[len(c.open)-1] }

func (c *jsCutter) step(i int) {
	b := c.innermost()
	if b.inValue && c.beginsLine(i) && !c.is(i, ".") && !c.is(i-1, "=") {
		b.inValue = false // A statement may have ended without a semicolon.
	}
	switch c.word(i) {
	case "(", "[":
		c.open = append(c.open, jsBracket{opener: i})
	case "{":
		isBody := c.opensBody(i)
		if isBody {
			b.inReturnType = false
			b.inValue = false
		}
		c.open = append(c.open, jsBracket{opener: i, isBody: isBody})
	case ")", "]", "}":
		c.close(i)
	case ";", "=":
		b.inReturnType = false
		b.inValue = c.is(i, "=")
	case "=>", "function", "class", "interface", "enum", "namespace":
		b.inReturnType = false
		b.addMembers(1)
	case "type":
		if c.isKind(i+1, lex.Identifier) {
			b.addMembers(1)
		}
	case "define", "declare", "module", "export", "exports":
		b.addMembers(fewestMembers)
	case "return":
		b.inValue = true
		b.mayBeSetup = b.mayBeSetup || c.is(i+1, "{", "(", "function", "async", "await", "<") || c.is(i+2, "=>")
	case ",", "<", ":", "route":
		b.hasRoute = b.hasRoute || c.showsRoute(i)
	}
}

// showsRoute reports whether token i is such as the comma in app.get("/a", f),
// or the colon in { path: "/a" }.
func (c *jsCutter) showsRoute(i int) bool {
	isMethod := func(name int) bool { return c.is(name-1, ".", "?.") && slices.Contains(jsRouteMethods, c.word(name)) }
	switch c.word(i) {
	case ",":
		return isMethod(c.innermost().opener - 1)
	case "<":
		return isMethod(i - 1)
	case ":":
		key := strings.Trim(c.word(i-1), `"'`)
		return (key == "path" || key == "url") && (c.isKind(i+1, lex.String) || c.is(i+1, "("))
	default:
		return c.is(i-1, ".", "?.")
	}
}

// opensBody guesses whether the brace at token i opens the body of a function.
func (c *jsCutter) opensBody(i int) bool {
	endsType := c.isKind(i-1, lex.Identifier) || c.is(i-1, ")", ">", ">>", "]", "}", "void", "null", "this")
	return c.is(i-1, "=>") || endsType && c.innermost().inReturnType
}

// close ends the innermost bracket at token i, and tells the one around it what it held.
func (c *jsCutter) close(i int) {
	b := *c.innermost()
	c.open = c.open[:len(c.open)-1]
	around := c.innermost()
	around.hasDefinition = around.hasDefinition || b.hasDefinition
	around.hasRoute = around.hasRoute || b.hasRoute && !b.isBody
	switch {
	case c.is(i, ")"):
		around.addMembers(c.membersOfParentheses(b, i))
		c.noteParameters(b, i)
	case c.is(i, "}") && c.is(i+1, "(", ".", "?.", "as", "!"):
		around.addMembers(fewestMembers) // A function that is run on the spot is looked through.
	case c.is(b.opener-1, "return", "await") || c.isGroup(around.opener):
		around.addMembers(b.members) // The methods of an object that is returned are members.
	}
	if b.isBody {
		c.cutIfPlain(b, span{c.end(b.opener), c.start(i)})
	}
}

// isGroup reports whether token i opens parentheses that are not those of a call.
func (c *jsCutter) isGroup(i int) bool {
	return c.is(i, "(") && !c.isKind(i-1, lex.Identifier) && !c.is(i-1, ")", "]", ">")
}

// membersOfParentheses counts what the functions directly inside b may add to the body around it.
func (c *jsCutter) membersOfParentheses(b jsBracket, closer int) int {
	switch {
	case b.members == 0:
		return 0
	case c.isGroup(b.opener):
		return fewestMembers // The function may be run on the spot.
	case jsIsWrapper(c.word(b.opener-1)) || c.is(b.opener-1, ">"):
		return 1
	case c.innermost().inValue || c.is(closer+1, "."):
		return 0 // Only the callbacks of a statement's last call make it a member.
	default:
		return 1
	}
}

// noteParameters notes a function, if b may have held its parameters.
func (c *jsCutter) noteParameters(b jsBracket, closer int) {
	around := c.innermost()
	isCondition := c.is(b.opener-1, "if", "for", "while", "switch", "catch", "with", "await") || c.is(b.opener-2, "case")
	if !c.is(closer+1, ":", "{") {
		return
	}
	around.inReturnType = !isCondition
	// Only an object has methods among its members, and their names may be keywords.
	if c.is(around.opener, "{") && !around.isBody && (!isCondition || c.is(around.opener-1, "return", "await", "(", "=", ":", ",")) {
		around.addMembers(1)
	}
}

// cutIfPlain cuts a body in which the outline would find nothing.
func (c *jsCutter) cutIfPlain(b jsBracket, body span) {
	mayBeFactory := b.members >= fewestMembers && c.lines.At(body.End)-c.lines.At(body.Start)+1 >= factoryLines
	if mayBeFactory || b.hasRoute || b.mayBeSetup && b.hasDefinition {
		return
	}
	for len(c.bodies) > 0 && body.holds(c.bodies[len(c.bodies)-1]) {
		c.bodies = c.bodies[:len(c.bodies)-1]
	}
	c.bodies = append(c.bodies, body)
}
