package outline

// This file writes the skeletons of the C and C++ declarations that can have a body.

import (
	"strings"

	"irisd/internal/text/lex"
)

// function writes the skeleton of a definition or a prototype, whose head ends
// at the token stop. It returns the last token.
func (c *cReader) function(i int, name cName, stop, to int, in cScope) int {
	body := c.functionBody(name, stop, to)
	last := c.closer(body)
	for c.word(last+1) == "catch" && c.word(c.next(last+2)) == "{" {
		last = c.closer(c.next(last + 2))
	}
	if last >= to || c.word(body) == "{" && last == body {
		return min(last, to)
	}
	first := name.first
	if c.word(first-1) == "~" && first > i {
		first--
	}
	owner := c.owner(first)
	hasBody := c.word(body) == "{"
	isMember := owner < first || c.word(name.first) == in.class || c.word(first) == "operator"
	switch {
	case !hasBody && c.find(i, first, "friend") < first:
		c.hide(i, last)
		return last
	case !hasBody && !name.typed && !isMember:
		return c.statement(i, last, in)
	}
	isConversion := c.word(first) == "operator" && (c.isWord(first+1) || c.word(first+1) == "::") && !c.is(first+1, "new", "delete", "co_await")
	isMacro := !name.typed && !isMember && c.isMacro(first)
	letter := cPlain
	if isConversion || first < name.first {
		letter = ""
	}
	c.begin(i, owner, last, letter)
	if owner < first && !in.inRecord {
		c.show(owner, first-1)
	}
	for t := first; t <= name.last; t++ {
		c.show(t)
	}
	c.show(name.parameters, c.closer(name.parameters), body, last)
	switch {
	case isMacro:
		c.macroArguments(name.parameters)
	case c.word(stop) == "=" && c.word(stop+1) == "0" && letter != "" && !hasBody:
		c.show(stop, stop+1)
	case !hasBody && !in.inRecord && (letter == "" || owner == i):
		// With no type it would read as a call, so give it a body.
		if qualifiers := c.next(name.parameters); qualifiers < last {
			c.write(qualifiers, "{")
			c.write(last, "}")
		}
	case hasBody && c.word(stop) == ":":
		// A constructor's initialisers are no part of its signature.
		c.hide(body, body)
		c.write(stop, "{")
	}
	return last
}

// functionBody returns the brace that opens a body, or else the semicolon.
func (c *cReader) functionBody(name cName, stop, to int) int {
	if body := c.oldStyleBody(name.parameters); body > 0 {
		return body
	}
	body := c.find(stop, to, "{", ";")
	// Among a constructor's initialisers, braces after a name hold a value.
	for c.word(stop) == ":" && c.word(body) == "{" && c.is(c.next(body), ",", "{", "...") {
		body = c.find(c.next(body), to, "{", ";")
	}
	return body
}

// macroArguments shows the arguments that name what a macro defines: both in
// TEST(Suite, Name), and otherwise the first, with a string made into a word.
func (c *cReader) macroArguments(open int) {
	switch first := open + 1; {
	case c.isName(first) && c.word(first+1) == "," && c.isName(first+2) && c.word(first+3) == ")":
		c.show(first, first+1, first+2)
	case c.isName(first) && c.is(first+1, ",", ")"):
		c.show(first)
	case c.isLiteral(first):
		words := strings.FieldsFunc(c.word(first), func(r rune) bool { return r > 'z' || !lex.IsWordByte(byte(r)) })
		c.write(first, strings.TrimLeft(strings.Join(words, "_"), "0123456789"))
	}
}

func (c *cReader) namespace(i, keyword, body int) int {
	c.hide(i, body)
	c.show(keyword, body)
	for t := keyword + 1; c.isName(t) && c.word(t+1) != "("; t += 2 {
		c.show(t)
		if c.word(t+1) != "::" || !c.isName(t+2) {
			break
		}
		c.show(t + 1)
	}
	c.scope(body+1, c.closer(body), cScope{})
	return c.closer(body)
}

// recordBody returns the brace of the record that a keyword defines, or 0 if it
// only names a type.
func (c *cReader) recordBody(keyword, stop, to int) int {
	if keyword < 0 || !c.is(stop, "{", ":") || c.word(keyword) == "namespace" || c.find(keyword, stop, "*", "**", "&", "operator") < stop {
		return 0
	}
	for t := keyword + 1; t < stop; t = c.next(t) {
		isCall := c.word(t) == "(" && !c.isAttribute(t-1)
		if isCall && (t-1 == keyword || t > keyword+2 && c.next(t) == stop || !c.isMacro(t-1) && !strings.HasPrefix(c.word(t-1), "__")) {
			return 0
		}
	}
	if body := c.find(stop, to, "{", ";"); c.word(body) == "{" && c.closer(body) > body {
		return body
	}
	return 0
}

// tag returns the token that names a record, or 0.
func (c *cReader) tag(keyword, body int) int {
	tag := 0
	for t := keyword + 1; t < body && c.word(t) != ":"; t = c.next(t) {
		isCandidate := c.isName(t) && c.word(t+1) != "(" && !c.is(t, "final", "class")
		// The last candidate wins, except that a macro does not replace a plain name.
		if isCandidate && (tag == 0 || c.isMacro(tag) || !c.isMacro(t) || c.word(t-1) == "::") {
			tag = t
		}
	}
	return tag
}

// record writes the skeleton of a struct, class, union or enum, with the names
// that follow it, and returns its last token.
func (c *cReader) record(i, keyword, body, to int) int {
	closing := c.closer(body)
	tag := c.tag(keyword, body)
	c.hide(i, body)
	c.write(i, cStartMark)
	c.show(keyword, body)
	members := cScope{inRecord: true}
	if tag > 0 {
		c.show(tag)
		members.class = c.word(tag)
	}
	if c.word(keyword) == "enum" {
		c.enumerators(body)
	} else {
		c.scope(body+1, closing, members)
	}
	if c.is(closing+1, "struct", "class", "enum", "typedef", "int", "void") {
		return closing // the semicolon is missing
	}
	last := c.find(closing+1, to, ";")
	if last == to {
		return to
	}
	c.hide(closing+1, last-1)
	typedef := c.find(i, keyword, "typedef")
	shown := false
	for comma := closing; comma < last; comma = c.find(comma+1, last, ",") {
		if name := c.listed(comma+1, last); name > 0 {
			c.show(name)
			if shown {
				c.show(comma)
			} else if typedef < keyword {
				c.show(typedef)
			}
			shown = true
		}
	}
	return last
}

// enumerators reduces each constant of an enum to its name. A value becomes a
// zero at the place where it ended, so that the constant keeps its range.
func (c *cReader) enumerators(body int) {
	closing := c.closer(body)
	c.hide(body, closing)
	c.show(body, closing)
	for i := body + 1; i < closing; {
		comma := c.find(i, closing, ",")
		if c.isName(i) && c.word(i+1) != "(" {
			c.show(i, comma)
			if c.word(i+1) == "=" && i+2 < comma {
				c.show(i + 1)
				c.finish(comma-1, "0")
			}
		}
		i = comma + 1
	}
}
