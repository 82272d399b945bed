package outline

import (
	"regexp"
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/bash"

	"irisd/internal/record"
	"irisd/internal/source/secret"
)

var _ = register(&Language{
	name:         "bash",
	version:      "2",
	extensions:   []string{".sh", ".bash", ".bats"},
	files:        []string{".bashrc", ".bash_profile", ".bash_aliases", ".profile", "PKGBUILD", "APKBUILD"},
	interpreters: []string{"sh", "bash", "dash", "ash", "bats"},
	grammar:      bash.GetLanguage,
	syntax:       bashSyntax,
	prepare:      prepareBash,
	visit:        visitBash,
	masking:      secret.Shell,
	conventional: []string{"main", "usage", "help", "die", "log", "warn", "cleanup", "setup", "teardown", "test_?*"},
})

// batsMark matches the body of a function that a comment makes a test of Bats.
var batsMark = regexp.MustCompile(`^\{[ \t]+#[ \t]*@test[ \t]*\r?\n`)

func visitBash(w *walker, n node) {
	switch n.kind() {
	case "function_definition":
		switch body := n.field("body"); {
		case n.field("name").text() == batsTest:
			w.add(record.Statement, n, none, body).Syntax = TestSyntax
		case batsMark.MatchString(body.text()):
			w.addNamed(record.Function, n).Syntax = TestSyntax
		default:
			w.addNamed(record.Function, n)
		}
	case "variable_assignment", "variable_assignments", "declaration_command":
		bashVariables(w, n)
	case "command":
		name := n.field("name").text()
		if file := n.field("argument"); (name == "source" || name == "." || name == "load") && file.exists() {
			w.addImport(n, strings.NewReplacer(`"`, "", "'", "").Replace(file.text()))
		} else {
			w.addStatement(n)
		}
	default:
		bashCompound(w, n)
	}
}

func bashVariables(w *walker, n node) {
	var names []node
	readOnly := strings.HasPrefix(n.text(), "readonly")
	for _, part := range append([]node{n}, n.children()...) {
		switch {
		case part.is("word") && strings.HasPrefix(part.text(), "-"):
			readOnly = readOnly || strings.Contains(part.text(), "r")
		case part.is("variable_assignment") && part.field("name").is("variable_name"):
			names = append(names, part.field("name"))
		case part.is("variable_name") && hasPrefix(n.text(), "declare", "typeset"):
			names = append(names, part)
		}
	}
	if len(names) == 0 {
		w.addStatement(n)
	}
	for _, name := range names {
		kind := dataKind(name.text())
		if readOnly {
			kind = record.Constant
		}
		w.add(kind, n, name, none)
	}
}

// bashCompound looks through an if, a list or the like that guards functions or
// only reads other files. One that does work instead is a single statement.
func bashCompound(w *walker, n node) {
	found := w.during(func() {
		for _, part := range bashParts(n) {
			visitBash(w, part)
		}
	})
	if count(found, record.Function) > 0 {
		return
	}
	imports := slices.DeleteFunc(slices.Clone(found), func(d *rawDecl) bool { return d.Kind != record.Import })
	w.discard(found)
	if len(imports) == 0 || len(found) > 2*len(imports) {
		w.addStatement(n)
	}
	w.decls = append(w.decls, imports...)
}

// bashParts returns the simple commands and the definitions that n is made of.
func bashParts(n node) []node {
	opaque := []string{"command_substitution", "string", "heredoc_body"}
	parts := n.find(append(opaque, "function_definition", "command", "variable_assignment", "variable_assignments", "declaration_command")...)
	return slices.DeleteFunc(parts, func(part node) bool { return part.is(opaque...) })
}
