package outline

import (
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/php"

	"irisd/internal/record"
)

var _ = register(&Language{
	name:         "php",
	version:      "2",
	extensions:   []string{".php", ".phtml"},
	interpreters: []string{"php"},
	claims:       claimsPHP,
	grammar:      php.GetLanguage,
	syntax:       phpSyntax,
	prepare:      preparePHP,
	Traits:       Traits{Opening: "<?php "},
	visit:        visitPHP,
	notSelector:  ".",
	conventional: []string{"__?*", "test?*", "setUp*", "tearDown*", "up", "down", "key", "next", "current", "valid", "count"},
})

// phpOtherExtensions are those that Drupal and older projects give to PHP, and others to other things.
var phpOtherExtensions = strings.Fields(`.module .inc .install .theme .profile .engine .test .ctp .tpl .phps .php3 .php4 .php5 .php7 .php8`)

func claimsPHP(extension string, head func() string) bool {
	if !slices.Contains(phpOtherExtensions, extension) {
		return false
	}
	text := strings.TrimLeft(head(), "\ufeff \t\r\n")
	tag := phpTag.FindStringIndex(text)
	return tag != nil && tag[0] == 0 || interpreter(text) == "php"
}

func visitPHP(w *walker, n node) {
	name, body := n.field("name"), n.field("body")
	switch kind := n.kind(); kind {
	case "php_tag":
		phpFileDoc(w, n)
	case "namespace_definition":
		w.setPackage(name)
		w.each(body)
	case "namespace_use_declaration":
		phpUse(w, n)
	case "function_definition", "method_declaration":
		phpAdd(w, record.Function, n, name, body).Joined = !body.exists()
	case "class_declaration", "interface_declaration", "trait_declaration", "enum_declaration":
		w.members(phpAdd(w, record.Type, n, name, body), body)
	case "enum_case", "use_declaration":
		if n.hasKeyword(phpEnumConstant) || strings.HasPrefix(n.text(), phpEnumConstants) {
			for _, constant := range n.children() {
				if constant.is("name") {
					d := phpAdd(w, record.Constant, n, constant, none)
					d.Syntax = "const_declaration"
					d.Joined = true
				}
			}
			return
		}
		field, _, _ := strings.Cut(name.or(n).text(), "{")
		w.addField(strings.TrimRight(field, "; \n"))
	case "const_declaration":
		for _, element := range n.find("const_element") {
			phpAdd(w, record.Constant, n, element.child(), none).Joined = true
		}
	case "property_declaration":
		for _, element := range n.find("property_element") {
			// Only a static property is used with its "$": "self::$count", but "$this->count".
			name = element.child()
			if !n.child("static_modifier").exists() {
				name = name.child()
			}
			phpAdd(w, record.State, n, name, none).Joined = true
		}
	case "expression_statement", "return_statement":
		phpExpression(w, n, n.child())
	case "if_statement", "try_statement", "switch_statement", "compound_statement":
		phpCompound(w, n)
	case "declare_statement":
		w.each(n.child("compound_statement"))
	case "colon_block", "else_clause", "else_if_clause", "catch_clause", "finally_clause", "switch_block", "case_statement", "default_statement":
		w.each(n)
	case "empty_statement":
	default:
		if strings.HasSuffix(kind, "_statement") || strings.HasSuffix(kind, "_declaration") {
			w.addStatement(n)
		}
	}
}

// phpAdd records a declaration, with its attributes left out of the signature.
func phpAdd(w *walker, kind record.Kind, n, name, body node) *rawDecl {
	d := w.add(kind, n, name, body)
	if attributes := n.field("attributes"); attributes.exists() {
		d.Head.Start = int(attributes.ts.NextSibling().StartByte())
	}
	return d
}

// phpFileDoc takes the comment after the first tag for the file's own, unless it
// stands directly before a declaration.
func phpFileDoc(w *walker, tag node) {
	comment := tag.next()
	if len(w.decls) > 0 || !comment.is("comment") || !strings.HasPrefix(comment.text(), "/*") {
		return
	}
	if comment.next().is("comment", "namespace_definition", "namespace_use_declaration", "declare_statement") {
		w.file.Docstring = comment.span()
	}
}

func phpUse(w *walker, n node) {
	bound := func(clause node) string {
		name := clause.child("namespace_aliasing_clause").child().or(clause.child()).text()
		return name[strings.LastIndexByte(name, '\\')+1:]
	}
	if group := n.child("namespace_use_group"); group.exists() {
		d := w.addImport(n, n.child("namespace_name").text())
		for _, clause := range group.children() {
			d.Binds = append(d.Binds, bound(clause))
		}
	}
	for _, clause := range n.find("namespace_use_clause") {
		w.addImport(n, strings.TrimPrefix(clause.child().text(), `\`), bound(clause))
	}
}

// phpExpression records what a statement's expression declares, if anything.
func phpExpression(w *walker, n, value node) {
	arguments := value.field("arguments").children()
	left, right := value.field("left"), value.field("right")
	callee := strings.TrimPrefix(value.field("function").text(), `\`)
	switch {
	case value.is("require_expression", "require_once_expression", "include_expression", "include_once_expression"):
		path := value.child()
		if pieces := path.find("string", "encapsed_string"); len(pieces) > 0 {
			path = pieces[len(pieces)-1]
		}
		w.addImport(n, singleSpaced(path.unquoted()))
	case callee == "define" && len(arguments) > 1 && arguments[0].child().is("string", "encapsed_string"):
		w.add(record.Constant, n, arguments[0], none).Name = arguments[0].unquoted()
	case value.is("assignment_expression") && left.is("variable_name"):
		if right.is("anonymous_function_creation_expression", "arrow_function") {
			w.add(record.Function, n, left, right.field("body"))
		} else {
			phpValue(w, record.State, n, left, right)
		}
	default:
		phpValue(w, record.Statement, n, none, value)
	}
}

// phpValue records n. If its value is an anonymous class, such as a migration
// returns, the members of that class are listed too.
func phpValue(w *walker, kind record.Kind, n, name, value node) {
	body := value.child("declaration_list")
	w.members(w.add(kind, n, name, body), body)
}

// phpCompound looks through an if or the like that guards definitions. One
// that does work instead is a single statement.
func phpCompound(w *walker, n node) {
	found := w.during(func() { w.each(n) })
	defines := slices.ContainsFunc(found, func(d *rawDecl) bool {
		return d.Kind == record.Type || d.Kind == record.Function && !strings.HasPrefix(d.Name, "$")
	})
	if !defines && (len(found) == 0 || count(found, record.Constant, record.Import) < len(found)) {
		w.discard(found)
		w.addStatement(n)
	}
}
