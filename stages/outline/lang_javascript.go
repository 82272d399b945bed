package outline

import (
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/javascript"

	"irisd/internal/record"
	"irisd/internal/source/secret"
	"irisd/internal/text/lex"
)

var _ = register(&Language{
	name:         "javascript",
	version:      "2",
	extensions:   []string{".js", ".jsx", ".mjs", ".cjs"},
	interpreters: []string{"node", "nodejs", "bun"},
	aliases:      map[string]string{"javascriptreact": ".jsx"},
	grammar:      javascript.GetLanguage,
	masking:      secret.CodeWithJSX,
	prepare:      prepareJS,
	cuts:         jsCuts,
	build:        buildJS,
	visit:        visitJS,
	retry:        extractFlow,
	conventional: jsConventional,
	syntax:       jsSyntax(""),
})

var jsConventional = []string{"constructor", "toString", "toJSON", "valueOf", "render", "component?*", "*Props"}

func jsSyntax(moreKeywords string) lex.Syntax {
	return lex.Syntax{
		Keywords: `async await break case catch class const continue debugger default delete do else export extends
			false finally for function if import in instanceof let new null of return static super switch this
			throw true try typeof var void while with yield ` + moreKeywords,
		WordBytes:    "$#",
		Comments:     append([]lex.Delimiters{{Open: "#!"}}, cComments...),
		Strings:      append([]lex.Delimiters{{Open: "`", Close: "`", Multiline: true, Hole: "${"}}, cStrings...),
		Special:      lex.SlashRegexp,
		SpecialBytes: "/",
	}
}

func visitJS(w *walker, n node) {
	switch kind := n.kind(); kind {
	case "import_statement":
		clause := n.child("import_clause", "import_require_clause")
		w.addImport(n, n.field("source").or(clause.field("source")).unquoted(), texts(clause.find("identifier"))...)
	case "export_statement":
		jsExport(w, n)
	case "function_declaration", "generator_function_declaration":
		jsBody(w, w.addNamed(record.Function, n), n.field("body"))
	case "class_declaration", "abstract_class_declaration":
		jsClass(w, w.addNamed(record.Type, n), n)
	case "lexical_declaration", "variable_declaration":
		jsVariables(w, n)
	case "expression_statement":
		jsExpression(w, n, jsUnwrap(n.child()))
	case "return_statement":
		if value := jsUnwrap(n.child()); value.is("object") {
			jsObject(w, value)
		} else if value.is("class") || jsIsFunction(value) && value.field("name").exists() {
			jsValue(w, n, value.field("name"), value, record.State)
		}
	case "if_statement", "try_statement", "statement_block":
		jsCompound(w, n)
	case "empty_statement":
	default:
		if strings.HasSuffix(kind, "_statement") {
			jsStatement(w, n)
		}
	}
}

// jsStatement records a statement, unless it is part of a function's own work.
func jsStatement(w *walker, n node) {
	if !w.inside(record.Function, record.Statement) {
		w.addStatement(n)
	}
}

// jsCompound looks through a block that guards definitions.
func jsCompound(w *walker, n node) {
	if w.inside(record.Function, record.Statement) {
		return
	}
	found := w.during(func() {
		for _, block := range n.find("statement_block") {
			w.each(block)
		}
	})
	if !hasDefinition(found) {
		w.discard(found)
		w.addStatement(n)
	}
}

func jsExport(w *walker, n node) {
	switch declaration := n.field("declaration"); {
	case declaration.exists():
		found := w.wrap(n, declaration)
		if len(found) > 0 && !n.field("decorator").exists() {
			found[0].Head.Start = n.span().Start
			found[0].Prefix = ""
		}
	case n.field("source").exists():
		w.addImport(n, n.field("source").unquoted())
	default:
		jsExported(w, n, jsUnwrap(n.field("value").or(n.child())), "default")
	}
}

// jsExported records the value that a module exports as a whole.
func jsExported(w *walker, n, value node, fallback string) {
	inner := jsFunctionIn(value).or(value)
	if jsInvoked(value).exists() || !jsIsFunction(inner) && !inner.is("class", "object", "array", "call_expression", "new_expression") {
		jsCall(w, n, value)
		return
	}
	d := jsValue(w, n, inner.field("name"), value, record.State)
	if d.Kind == record.State && w.decls[len(w.decls)-1] == d {
		if handler := jsHandlerIn(value); handler.exists() {
			w.discard([]*rawDecl{d})
			d = jsFunction(w, n, handler.field("name"), handler)
		} else if jsOnlyNames(value) {
			d.Kind = record.Statement
			return
		}
	}
	if d.Name == "" {
		d.Name = fallback
	}
}

// jsOnlyNames reports whether a value only lists or wraps what is declared
// elsewhere, as { a, b } and connect(a)(B) do.
func jsOnlyNames(value node) bool {
	if value.is("object") {
		return !slices.ContainsFunc(value.children(), func(property node) bool {
			held := property.field("value")
			return held.exists() && !held.is("identifier", "member_expression") && jsRequired(held) == ""
		})
	}
	return len(value.find("object", "array")) == 0
}

func jsVariables(w *walker, n node) {
	keyword, _, _ := strings.Cut(n.text()[:min(len("const "), len(n.text()))], " ")
	found := w.during(func() {
		for _, declarator := range n.children() {
			target, value := declarator.field("name"), jsUnwrap(declarator.field("value"))
			names := target.find("identifier", "shorthand_property_identifier_pattern")
			if module := jsRequired(value); module != "" {
				w.addImport(declarator, module, texts(names)...)
				continue
			}
			isFixed := keyword == "const" && jsIsLiteral(value)
			for _, name := range names {
				kind := dataKind(name.text())
				if isFixed {
					kind = record.Constant
				}
				if target.is("identifier") {
					jsValue(w, declarator, name, value, kind)
				} else {
					w.add(kind, declarator, name, none)
				}
			}
		}
	})
	found = w.outermost(found)
	for _, d := range found {
		d.Syntax = n.kind()
		d.Prefix = strings.TrimSpace(keyword) + " "
	}
	stretch(found, n)
}

func jsExpression(w *walker, n, value node) {
	switch value.kind() {
	case "string": // a directive, such as "use strict"
	case "internal_module":
		w.wrap(n, value)
	case "assignment_expression":
		jsAssignment(w, n, value)
	default:
		jsCall(w, n, value)
	}
}

// jsAssignment records exports, prototype methods and the like.
func jsAssignment(w *walker, n, assignment node) {
	target, value := assignment.field("left"), jsUnwrap(assignment.field("right"))
	for value.is("assignment_expression") {
		value = jsUnwrap(value.field("right"))
	}
	if text := target.text(); text == "module.exports" || text == "exports" {
		if module := jsRequired(value); module != "" {
			w.addImport(n, module)
		} else {
			jsExported(w, n, value, "module.exports")
		}
		return
	}
	object := target.field("object").text()
	name := target.field("property").or(target)
	exported := object == "exports" || object == "module.exports"
	isNamed := name.is("identifier", "property_identifier") && !value.is("identifier")
	switch {
	case name.text() == "prototype" && value.is("object"):
		name = target.field("object")
		object = ""
	case !isNamed, !exported && !value.is("class") && !jsFunctionIn(value).exists() && !jsHasMethods(value):
		jsStatement(w, n)
		return
	}
	d := jsValue(w, n, name, value, dataKind(name.text()))
	if !exported && object != "this" && object != "" && !strings.ContainsAny(object, "\n([") {
		d.Owner = strings.TrimSuffix(object, ".prototype")
	}
}

// jsCall records a statement. It looks through functions that only give a file
// its scope, and into the large callbacks of others, such as a suite of tests.
func jsCall(w *walker, n, call node) {
	if module := jsRequired(call); module != "" && call.field("function").text() == "require" {
		w.addImport(n, module)
		return
	}
	if jsRoutes(w, n, call) {
		return
	}
	callbacks := jsCallbacks(call)
	wrapper := jsInvoked(call)
	isScope := wrapper.exists() || call.field("function").text() == "define"
	// A callback may be visited twice, as a scope and then as a factory. Doing that
	// inside other callbacks too would take exponential time.
	if isScope && (len(callbacks) == 0 || !w.inside(record.Statement)) {
		found := w.during(func() {
			for _, function := range append([]node{wrapper}, callbacks...) {
				if body := function.field("body"); body.is("statement_block") {
					w.each(body)
				}
			}
		})
		if hasDefinition(found) {
			return
		}
		w.discard(found)
	}
	if !isScope && jsConfiguring(w, n, call) {
		return
	}
	if len(callbacks) == 0 || n.lines() == 1 {
		jsStatement(w, n)
		return
	}
	body := callbacks[len(callbacks)-1].field("body")
	if d := w.add(record.Statement, n, none, body); body.is("statement_block") {
		jsBody(w, d, body)
	}
}
