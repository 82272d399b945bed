package outline

// This file finds what visitPython would, from the tokens alone. That is many
// times faster, and needs no process of its own. It checks the syntax of all that
// pythonCuts would leave, and gives up on any that is wrong or rare, such as a
// match statement. The grammar then reads the file.

import (
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/lex"
)

// A pythonReader reads a file's statements, one logical line at a time.
type pythonReader struct {
	pythonParser // at the current line
	walker
	source *File
	lines  []pythonLine // from the current one on
	cuts   []cut        // those that are still to come
	passed pythonLine   // the line before the current one
}

// readPython returns nil for a file that only the grammar can read.
func readPython(f *File) *rawFile {
	lines, sure := pythonLines(f.Text, f.Tokens)
	if !sure || !pythonIndentsAgree(lines) || strings.Contains(f.Text, "\x00") {
		return nil
	}
	r := &pythonReader{source: f, lines: lines, cuts: appendPythonCuts(nil, lines, 0)}
	r.text = f.Text
	r.loadLine()
	r.statements(0)
	if r.failed {
		return nil
	}
	r.file.Decls = r.declarations()
	return &r.file
}

// nextLine ends the current line, which must have been read to its end.
func (r *pythonReader) nextLine() {
	r.require(r.next == "" && len(r.lines) > 0)
	if !r.failed {
		r.passed = r.lines[0]
		r.lines = r.lines[1:]
		r.loadLine()
	}
}

// isAtCut reports whether a cut begins with the current line.
func (r *pythonReader) isAtCut() bool {
	return len(r.cuts) > 0 && r.lines[0].Start == r.cuts[0].Start
}

// skipCut moves past the lines of the cut that begins with the current one.
func (r *pythonReader) skipCut() {
	for len(r.lines) > 1 && r.lines[1].End <= r.cuts[0].End {
		r.lines = r.lines[1:]
	}
	r.cuts = r.cuts[1:]
	r.nextLine()
}

// loadLine gives the parser the current line, without its comments and backslashes.
// A line that is cut has no tokens.
func (r *pythonReader) loadLine() {
	r.tokens = r.tokens[:0]
	if len(r.lines) > 0 && !r.isAtCut() {
		line := r.lines[0]
		r.require(line.indent < maxDepth)
		tokens := r.source.Tokens[line.tokens.first : line.tokens.last+1]
		for i, t := range tokens {
			if i > 0 {
				r.checkGap(tokens[i-1], t, line.indent)
			}
			if isBackslash := r.text[t.Start] == '\\' && i > 0; t.Kind != lex.Comment && !isBackslash {
				r.tokens = append(r.tokens, t)
			}
		}
	}
	r.moveTo(0)
}

// checkGap checks the white space between two tokens of a logical line.
func (r *pythonReader) checkGap(before, t lex.Token, indent int) {
	gap := r.text[before.End:t.Start]
	if r.text[before.Start] == '\\' {
		r.require(strings.LastIndexByte(gap, '\n') == 0 && t.Kind != lex.Comment)
	}
	if gap == "" || gap == " " {
		return
	}
	r.require(strings.Trim(gap, " \n") == "")
	// The grammar may end the block at a line that is indented less than it, even inside brackets.
	if newline := strings.LastIndexByte(gap, '\n'); newline >= 0 && t.Kind != lex.Comment {
		r.require(len(gap)-newline-1 >= indent)
	}
}

// isAt reports whether there is a line left, and it has the given indentation.
func (r *pythonReader) isAt(indent int) bool {
	return !r.failed && len(r.lines) > 0 && r.lines[0].indent == indent
}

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

// simpleStatements reads the rest of a line.
func (r *pythonReader) simpleStatements() {
	r.simpleStatement()
	for r.accept(";") && r.next != "" {
		r.simpleStatement()
	}
	r.nextLine()
}

func (r *pythonReader) simpleStatement() {
	first := r.at
	switch r.next {
	case "pass":
		r.take()
	case "import":
		r.importModules()
	case "from":
		r.importFrom()
	case "del":
		r.take()
		r.expressions()
		r.addWork("delete_statement", first)
	case "return", "raise", "assert", "global", "nonlocal", "break", "continue":
		keyword := r.take()
		r.operandsOf(keyword)
		r.addWork(keyword+"_statement", first)
	default:
		r.expressionStatement()
	}
}

// operandsOf reads what follows the keyword of a simple statement.
func (r *pythonReader) operandsOf(keyword string) {
	hasMore := r.next != "" && r.next != ";"
	switch {
	case keyword == "global" || keyword == "nonlocal":
		r.separated(func() { r.name() })
	case keyword == "assert":
		r.separated(func() { r.expression() })
	case keyword == "return" && hasMore:
		r.expressions()
	case keyword == "raise" && hasMore:
		r.expression()
		if r.accept("from") {
			r.expression()
		}
	}
}

// addWork records the statement just read, which declares nothing, if it is the file's own.
func (r *pythonReader) addWork(syntax string, first int) {
	if r.parent() == nil {
		r.declare(record.Statement, syntax, r.since(first), span{})
	}
}

// addModule records the statement that fills whole as an import.
func (r *pythonReader) addModule(syntax string, whole span, module string, binds ...string) {
	if !r.inside(record.Function) {
		d := r.declare(record.Import, syntax, whole, span{})
		d.Name = module
		d.Binds = binds
	}
}

func (r *pythonReader) importModules() {
	first := r.at
	r.expect("import")
	modules, binds := r.importedNames()
	for i, module := range modules {
		root, _, _ := strings.Cut(binds[i], ".")
		r.addModule("import_statement", r.since(first), module, root)
	}
}

func (r *pythonReader) importFrom() {
	first := r.at
	r.expect("from")
	for r.next == "." || r.next == ".." || r.next == "..." {
		r.take()
	}
	if r.next != "import" || r.at == first+1 {
		r.dottedName()
	}
	module := r.textSince(first + 1)
	r.expect("import")
	var names, binds []string
	switch {
	case r.accept("("):
		names, binds = r.importedNames()
		r.accept(",")
		r.expect(")")
	case !r.accept("*"):
		names, binds = r.importedNames()
	}
	if strings.HasPrefix(module, "__future__") {
		r.require(module == "__future__" && len(names) > 0)
		r.addModule("future_import_statement", r.since(first), module)
		return
	}
	// "from . import a" imports the module a.
	if strings.Trim(module, ".") == "" && len(names) == 1 {
		module += names[0]
	}
	r.addModule("import_from_statement", r.since(first), module, binds...)
}

// importedNames reads a list such as "a.b, c as d". It returns the names, and what each is bound to.
func (r *pythonReader) importedNames() (names, binds []string) {
	for {
		name := r.dottedName()
		names = append(names, name)
		if r.accept("as") {
			alias := r.name()
			name = r.text[alias.Start:alias.End]
		}
		binds = append(binds, name)
		if r.word(r.at+1) == ")" || !r.accept(",") {
			return names, binds
		}
	}
}

// expressionStatement reads an assignment, or an expression that stands alone.
func (r *pythonReader) expressionStatement() {
	first := r.at
	// The grammar may take these names for the keywords of statements.
	if r.is(first, "print", "exec", "match", "type") && !r.is(first+1, "=", ".", ":") {
		r.require(r.is(first, "print", "exec") && r.is(first+1, "("))
		r.take()
		r.call()
		r.addWork("expression_statement", first)
		return
	}
	names, value := r.assignment()
	switch {
	case r.inside(record.Function):
	case value.isText:
		if len(r.decls) == 0 && r.file.Docstring == (span{}) {
			r.file.Docstring = r.since(first)
		}
	case len(names) == 0:
		r.addWork("expression_statement", first)
	default:
		for _, name := range names {
			kind := pythonValueKind(r.text[name.Start:name.End], value.maker, value.isLambda)
			r.declare(kind, "assignment", r.since(first), name).Joined = r.inside(record.Type)
		}
	}
}

// assignment returns the names that a statement declares, and their value. That
// counts as text only if it is the whole statement.
func (r *pythonReader) assignment() (names []span, value pythonValue) {
	first := r.at
	targets, ok := r.tryTargets()
	// The grammar may join "[c] = d" to a line such as "a = b, 1" above it.
	r.require(!ok || !r.is(first, "["))
	switch {
	case ok && r.accept(":"):
		names = targets
		r.annotation()
		if r.accept("=") {
			value = r.yieldOrExpressions()
		}
	case ok && r.acceptAugmentation():
		r.yieldOrExpressions()
	case ok && r.next == "=":
		for ok && r.accept("=") {
			names = append(names, targets...)
			first = r.at
			targets, ok = r.tryTargets()
		}
		r.moveTo(first)
		value = r.yieldOrExpressions()
	default:
		r.moveTo(first)
		value = r.yieldOrExpressions()
		r.require(!value.isTuple) // The grammar would judge the statement by its first item.
		return nil, value
	}
	value.isText = false
	return names, value
}
