package outline

import (
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/swift"

	"irisd/internal/record"
)

var _ = register(&Language{
	name:         "swift",
	version:      "2",
	extensions:   []string{".swift"},
	interpreters: []string{"swift"},
	grammar:      swift.GetLanguage,
	syntax:       swiftSyntax,
	prepare:      prepareSwift,
	visit:        visitSwift,
	notSelector:  "->",
	implicitSelf: true,
	conventional: []string{
		"_", "init", "deinit", "subscript", "body", "id", "next", "count", "index", "rawValue", "wrappedValue",
		"Element", "Index", "test?*", "setUp*", "tearDown*", "[^A-Za-z_]", "[^A-Za-z_][^A-Za-z_]",
	},
})

func visitSwift(w *walker, n node) {
	name, body := n.field("name"), n.field("body")
	switch kind := n.kind(); kind {
	case "import_declaration":
		// A module's name is all that tells what a plain import brings.
		path := n.child("identifier")
		w.addImport(n, path.text(), texts(path.children())...)
	case "class_declaration", "protocol_declaration":
		swiftType(w, n, name, body)
	case "function_declaration", "protocol_function_declaration":
		swiftAdd(w, record.Function, n, name, body).Joined = !body.exists()
	case "init_declaration", "deinit_declaration", "subscript_declaration":
		body = body.or(n.child("computed_property"))
		d := swiftAdd(w, record.Function, n, none, body)
		d.Name = strings.TrimSuffix(kind, "_declaration")
		d.NameAt = d.Head.Start
		d.Joined = w.parentSyntax() == "protocol_declaration"
	case "macro_declaration":
		swiftAdd(w, record.Function, n, n.child("simple_identifier"), n.field("definition"))
	case "typealias_declaration", "associatedtype_declaration":
		swiftAdd(w, record.Type, n, name, none).Joined = true
	case "operator_declaration", "precedence_group_declaration":
		w.add(record.Constant, n, n.child("custom_operator", "simple_identifier"), none)
	case "property_declaration", "protocol_property_declaration":
		swiftProperty(w, n)
	case "enum_entry":
		w.addField(texts(n.fields("name"))...)
	case "shebang_line":
	default:
		if w.parent() == nil && !strings.HasSuffix(kind, "identifier") {
			w.addStatement(n)
		}
	}
}

// swiftAdd records a declaration, with its attributes left out of the signature.
func swiftAdd(w *walker, kind record.Kind, n, name, body node) *rawDecl {
	d := w.add(kind, n, name, body)
	d.Name = name.unquoted() // A name such as `default` is used without its backticks.
	for _, modifier := range n.child("modifiers").children() {
		if !modifier.is("attribute") {
			break
		}
		// prepareSwift has blanked its arguments, so skipping white space skips them too.
		rest := n.tree.text[modifier.span().End:d.Whole.End]
		d.Head.Start = d.Whole.End - len(strings.TrimLeft(rest, " \t\n"))
	}
	return d
}

// swiftType records a type, or an extension under the name of its type.
func swiftType(w *walker, n, name, body node) {
	for _, part := range name.children() {
		if part.is("type_identifier") {
			name = part // the last of "Outer.Inner<T>"
		}
	}
	d := swiftAdd(w, record.Type, n, name, body)
	d.Name = singleSpaced(d.Name)
	d.Syntax = n.field("declaration_kind").text() + "_declaration"
	members := w.members(d, body)
	if d.Syntax == "extension_declaration" && len(members) == 1 {
		members[0].Joined = true
	}
}

// swiftProperty records a computed property as a function, a struct's stored
// one as a field, and any other as data.
func swiftProperty(w *walker, n node) {
	computed := n.field("computed_value")
	observers := n.child("willset_didset_block")
	isShared := w.parent() == nil || slices.Contains(texts(n.child("modifiers").children()), "static")
	for _, pattern := range n.fields("name") {
		for _, name := range pattern.find("simple_identifier") {
			switch {
			case computed.exists():
				swiftAdd(w, record.Function, n, name, computed)
			case isShared && n.child("value_binding_pattern").text() == "let":
				swiftAdd(w, record.Constant, n, name, observers).Joined = true
			case !isShared && w.parent().Syntax == "struct_declaration":
				w.addField(name.text())
			default:
				swiftAdd(w, record.State, n, name, observers).Joined = !observers.exists()
			}
		}
	}
}
