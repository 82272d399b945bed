package outline

import (
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/rust"

	"irisd/internal/record"
)

var _ = register(&Language{
	name:         "rust",
	version:      "2",
	extensions:   []string{".rs"},
	interpreters: []string{"rust-script"},
	grammar:      rust.GetLanguage,
	syntax:       rustSyntax,
	prepare:      prepareRust,
	cuts:         rustCuts,
	visit:        visitRust,
	namespace:    "mod_item",
	notSelector:  "->",
	conventional: []string{
		"_", "new", "fmt", "eq", "ne", "cmp", "lt", "le", "gt", "ge", "len", "from", "into", "next", "iter", "drop", "call", "poll",
		"add", "sub", "mul", "div", "rem", "neg", "not", "shl", "shr", "Item", "Output", "Err", "Result", "tests", "test_?*",
	},
})

func visitRust(w *walker, n node) {
	isFirst := len(w.decls) == 0
	name, body := n.field("name"), n.field("body")
	switch n.kind() {
	case "use_declaration":
		rustUse(w, n)
	case "extern_crate_declaration":
		w.addImport(n, name.text(), n.field("alias").or(name).text())
	case "function_item":
		rustItem(w, record.Function, n, name, body)
	case "function_signature_item":
		rustItem(w, record.Function, n, name, body).Joined = rustInType(w)
	case "macro_definition":
		rustItem(w, record.Function, n, name, body).Head.End = max(n.span().Start, name.span().End)
	case "const_item":
		rustItem(w, record.Constant, n, name, body).Joined = rustInType(w)
	case "static_item":
		rustItem(w, record.State, n, name, body)
	case "type_item", "associated_type":
		rustItem(w, record.Type, n, name, body).Joined = rustInType(w)
	case "struct_item", "union_item", "enum_item":
		rustRecord(w, n, name, body)
	case "trait_item":
		w.members(rustItem(w, record.Type, n, name, body), body)
	case "impl_item":
		rustImpl(w, n, body)
	case "mod_item":
		rustModule(w, n, name, body)
	case "foreign_mod_item":
		w.each(body)
	case "expression_statement":
		if call := n.child(); call.is("macro_invocation") {
			rustMacroCall(w, n, call)
		}
	case "macro_invocation":
		rustMacroCall(w, n, n)
	}
	if isFirst && len(w.decls) > 0 {
		w.file.Docstring = rustInnerDoc(w.root)
	}
}

// rustItem records an item with its attributes, which the grammar makes its
// siblings.
func rustItem(w *walker, kind record.Kind, n, name, body node) *rawDecl {
	d := w.add(kind, n, name, body)
	var doc span // the first doc comment, which may stand among the attributes
	for before := n.previous(); before.is("attribute_item", "line_comment", "block_comment"); before = before.previous() {
		if before.is("attribute_item") {
			d.Whole.Start = before.span().Start
		} else if before.field("outer").exists() {
			doc = span{before.span().Start, max(doc.End, rustCommentEnd(before))}
		}
	}
	if doc.Start > d.Whole.Start {
		d.Docstring = doc
	}
	return d
}

// rustCommentEnd leaves out the line end that a doc comment's node includes.
func rustCommentEnd(n node) int { return n.span().Start + len(strings.TrimSuffix(n.text(), "\n")) }

// rustInnerDoc returns the "//!" comments that open a file or a module.
func rustInnerDoc(body node) (doc span) {
	for n := body.tree.node(body.ts.NamedChild(0)); n.exists(); n = n.next() {
		switch {
		case n.is("line_comment", "block_comment") && n.field("inner").exists():
			if doc.End == 0 {
				doc.Start = n.span().Start
			}
			doc.End = rustCommentEnd(n)
		case doc.End > 0 || !n.is("line_comment", "block_comment", "inner_attribute_item", "shebang"):
			return doc
		}
	}
	return doc
}

func rustInType(w *walker) bool { return w.parent() != nil && w.parent().Syntax != "mod_item" }

func rustRecord(w *walker, n, name, body node) {
	if body.is("ordered_field_declaration_list") {
		body = none // fields without names are best shown as written
	}
	d := rustItem(w, record.Type, n, name, body)
	for _, member := range body.children() {
		if member.is("field_declaration", "enum_variant") {
			d.Fields = append(d.Fields, member.field("name").text())
		}
	}
}

// rustImpl names an impl block after its type, so that the type owns its functions.
func rustImpl(w *walker, n, body node) {
	name := n.field("type")
	for name.is("generic_type", "reference_type", "pointer_type", "scoped_type_identifier", "dynamic_type", "bounded_type") {
		name = name.field("type").or(name.field("name")).or(name.field("trait")).or(name.child())
	}
	d := rustItem(w, record.Type, n, name, body)
	d.Name = singleSpaced(d.Name)
	members := w.members(d, body)
	if count(members, record.Function) == 1 {
		for _, member := range members {
			member.Joined = true
		}
	}
}

func rustModule(w *walker, n, name, body node) {
	if !body.exists() {
		w.addImport(n, name.text(), name.text())
		return
	}
	if w.parent() == nil && !n.next().exists() && len(w.decls) == count(w.decls, record.Import) {
		w.each(body) // The module only wraps the whole file.
		return
	}
	d := rustItem(w, record.Type, n, name, body)
	if doc := rustInnerDoc(body); doc != (span{}) {
		d.Docstring = doc
	}
	w.members(d, body)
}

// rustUse records one import for each path, or for each in an outermost list.
func rustUse(w *walker, n node) {
	trees := []node{n.field("argument")}
	if trees[0].is("use_list") {
		trees = trees[0].children()
	}
	for _, tree := range trees {
		module := tree
		if tree.is("scoped_use_list", "use_as_clause") {
			module = tree.field("path")
		}
		w.addImport(n, strings.TrimSuffix(module.text(), "::*"), rustBinds(tree, "")...)
	}
}

// rustBinds lists the names in a use tree. In a list, "self" is the parent.
func rustBinds(tree node, parent string) (names []string) {
	switch tree.kind() {
	case "use_wildcard":
	case "self":
		names = []string{parent}
	case "scoped_use_list":
		path := tree.field("path")
		names = rustBinds(tree.field("list"), path.field("name").or(path).text())
	case "use_list":
		for _, branch := range tree.children() {
			names = append(names, rustBinds(branch, parent)...)
		}
	default:
		names = []string{tree.field("alias").or(tree.field("name")).or(tree).text()}
	}
	return slices.DeleteFunc(names, func(name string) bool { return name == "_" })
}
