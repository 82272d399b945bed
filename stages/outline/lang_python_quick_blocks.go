package outline

// This file reads Python's definitions, and its other statements that hold a block.

import (
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/lex"
)

func (r *pythonReader) statements(indent int) {
	for r.isAt(indent) {
		if r.isAtCut() {
			r.skipCut()
		} else {
			r.statement(indent)
		}
		r.require(len(r.decls) <= maxDeclarations)
	}
}

func (r *pythonReader) statement(indent int) {
	start := r.offset()
	isDecorated := r.next == "@"
	for r.accept("@") {
		r.expression()
		r.nextLine()
		r.require(r.isAt(indent))
	}
	head := r.offset()
	if r.accept("async") {
		r.require(r.next == "def" || r.next == "for" || r.next == "with")
	}
	r.require(!isDecorated || r.next == "def" || r.next == "class")
	switch r.next {
	case "def", "class":
		r.definition(start, head)
	case "if", "while", "for", "try", "with":
		r.compound(start, indent)
	default:
		r.simpleStatements()
	}
}

// declare records a declaration whose signature is the whole of it.
func (r *pythonReader) declare(kind record.Kind, syntax string, whole, name span) *rawDecl {
	d := &rawDecl{Kind: kind, Syntax: syntax, Name: r.text[name.Start:name.End], Depth: len(r.around), Whole: whole, Head: whole}
	d.NameAt = max(whole.Start, name.Start)
	if parent := r.parent(); parent != nil && kind != record.Import {
		d.Owner = parent.Name
	}
	r.decls = append(r.decls, d)
	return d
}

// definition reads a function or a class. Its decorators begin at start.
func (r *pythonReader) definition(start, head int) {
	var d *rawDecl
	if r.accept("def") {
		d = r.declare(record.Function, "function_definition", span{}, r.name())
		r.expect("(")
		r.list(")", func() { r.parameter(true) })
		if r.accept("->") {
			r.annotation()
		}
	} else {
		r.expect("class")
		d = r.declare(record.Type, "class_definition", span{}, r.name())
		if r.accept("(") {
			r.list(")", r.argument)
		}
	}
	var body span
	members := r.during(func() {
		r.within(d, func() { body, d.Docstring = r.suite() })
	})
	d.Whole = span{start, body.End}
	d.Head = span{head, body.Start}
	if d.Kind == record.Function && len(members) > 0 {
		lines := r.source.Index.At(body.End) - r.source.Index.At(body.Start) + 1
		r.keepIfFactory(d, members, lines, body.End-body.Start)
	}
}

// suite reads a colon and the statements that it opens.
func (r *pythonReader) suite() (body, docstring span) {
	r.expect(":")
	if r.failed {
		return span{}, span{}
	}
	if r.next != "" {
		body.Start = r.offset()
		docstring = r.docstring()
		r.simpleStatements()
		body.End = r.endOfComments(len(r.text))
		return body, docstring
	}
	first := r.lines[1] // pythonIndentsAgree has seen to it that there is one.
	r.nextLine()
	if r.isAt(first.indent) {
		docstring = r.docstring()
	}
	r.statements(first.indent)
	return span{first.Start, r.endOfComments(first.indent)}, docstring
}

// docstring returns the next statement, without reading it, if it is one string.
func (r *pythonReader) docstring() span {
	if !r.isKind(r.at, lex.String) {
		return span{}
	}
	first := r.at
	defer r.moveTo(first)
	r.stringLiteral()
	if r.next != "" && r.next != ";" {
		return span{}
	}
	return r.since(first)
}

// endOfComments returns where the grammar ends a block: after its last line, and
// the comments below that which are indented as far as the block.
func (r *pythonReader) endOfComments(indent int) int {
	end := r.passed.End
	for _, t := range r.source.Tokens[r.passed.tokens.last+1:] {
		gap := r.text[end:t.Start]
		newline := strings.LastIndexByte(gap, '\n')
		r.require(!strings.Contains(gap[newline+1:], "\t"))
		if t.Kind != lex.Comment || newline >= 0 && len(gap)-newline-1 < indent {
			break
		}
		end = int(t.End)
	}
	return end
}

// compound reads an if, a try or the like, with all its clauses.
func (r *pythonReader) compound(start, indent int) {
	keyword := r.next
	var condition, body span
	found := r.during(func() {
		last := keyword
		condition = r.clauseHead()
		body, _ = r.suite()
		for r.isAt(indent) && pythonClauseFollows(keyword, last, r.next) {
			last = r.next
			r.clauseHead()
			body, _ = r.suite()
		}
		r.require(last != "try")
	})
	syntax := keyword + "_statement"
	switch {
	case r.inside(record.Function):
		r.discard(found)
	case !r.inside(record.Type) && !pythonDefines(syntax, r.text[condition.Start:condition.End], found):
		r.discard(found)
		r.declare(record.Statement, syntax, span{start, body.End}, span{})
	}
}

// pythonClauseFollows reports whether a clause may follow the last one of a statement.
func pythonClauseFollows(statement, last, clause string) bool {
	switch clause {
	case "elif":
		return last == "if" || last == "elif"
	case "else":
		return slices.Contains([]string{"if", "elif", "for", "while", "except"}, last)
	case "except":
		return last == "try" || last == "except"
	case "finally":
		return statement == "try" && last != "finally"
	}
	return false
}

// clauseHead reads a clause up to its colon, and returns its condition if it has one.
func (r *pythonReader) clauseHead() (condition span) {
	switch r.take() {
	case "if", "elif", "while":
		first := r.at
		r.expression()
		return r.since(first)
	case "for":
		r.targets()
		r.expect("in")
		r.expressions()
	case "with":
		r.separated(r.aliased)
	case "except":
		if r.next != ":" {
			r.aliased()
		}
	}
	return span{}
}
