package outline

import (
	"strings"

	"github.com/smacker/go-tree-sitter/swift"

	"irisd/internal/record"
)

var _ = register(&Language{
	name:         "swift",
	version:      "1",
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
		d := swiftAdd(w, record.Function, n, w.none(), body)
		d.Name, d.NameAt, d.Joined = strings.TrimSuffix(kind, "_declaration"), d.Head.Start, swiftInProtocol(w)
	case "macro_declaration":
		swiftAdd(w, record.Function, n, n.child("simple_identifier"), n.field("definition"))
	case "typealias_declaration", "associatedtype_declaration":
		swiftAdd(w, record.Type, n, name, w.none()).Joined = true
	case "operator_declaration", "precedence_group_declaration":
		w.add(record.Constant, n, n.child("custom_operator", "simple_identifier"), w.none())
	case "property_declaration", "protocol_property_declaration":
		swiftProperty(w, n)
	case "enum_entry":
		if parent := w.parent(); parent != nil {
			parent.Fields = append(parent.Fields, texts(n.fields("name"))...)
		}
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
	d.Name = name.unquoted() // as it is used: ".default"
	for _, modifier := range n.child("modifiers").children() {
		if !modifier.is("attribute") {
			break
		}
		// Its arguments are blank here, and so skipped with the space.
		rest := n.tree.text[modifier.span().End:d.Whole.End]
		d.Head.Start = d.Whole.End - len(strings.TrimLeft(rest, " \t\n"))
	}
	return d
}

func swiftInProtocol(w *walker) bool {
	return w.parent() != nil && w.parent().Syntax == "protocol_declaration"
}

// swiftType records a type, or an extension under the name of its type.
func swiftType(w *walker, n, name, body node) {
	for _, part := range name.children() {
		if part.is("type_identifier") {
			name = part // the last of "Outer.Inner<T>"
		}
	}
	d := swiftAdd(w, record.Type, n, name, body)
	d.Name = strings.Join(strings.Fields(d.Name), " ")
	d.Syntax = n.field("declaration_kind").text() + "_declaration"
	members := w.during(func() { w.members(d, body) })
	if d.Syntax == "extension_declaration" && len(members) == 1 {
		members[0].Joined = true
	}
}

// swiftProperty records a computed property as a function, a struct's stored
// one as a field, and any other as data.
func swiftProperty(w *walker, n node) {
	computed, observers := n.field("computed_value"), n.child("willset_didset_block")
	isShared := w.parent() == nil
	for _, modifier := range n.child("modifiers").children() {
		isShared = isShared || modifier.text() == "static"
	}
	for _, pattern := range n.fields("name") {
		for _, name := range pattern.find("simple_identifier") {
			switch {
			case computed.exists():
				swiftAdd(w, record.Function, n, name, computed)
			case isShared && n.child("value_binding_pattern").text() == "let":
				swiftAdd(w, record.Constant, n, name, observers).Joined = true
			case !isShared && w.parent().Syntax == "struct_declaration":
				w.parent().Fields = append(w.parent().Fields, name.text())
			default:
				swiftAdd(w, record.State, n, name, observers).Joined = !observers.exists()
			}
		}
	}
}
