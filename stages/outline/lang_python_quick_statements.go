package outline

// This file reads Python's simple statements: imports, assignments and the like.

import (
	"strings"

	"irisd/internal/record"
)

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
