package outline

import (
	"path"
	"strings"

	"github.com/smacker/go-tree-sitter/golang"

	"irisd/internal/record"
	"irisd/internal/text/lex"
)

var _ = register(&Language{
	name:         "go",
	version:      "2",
	extensions:   []string{".go"},
	grammar:      golang.GetLanguage,
	prepare:      prepareGo,
	cuts:         goCuts,
	quick:        goQuick,
	visit:        visitGo,
	Traits:       Traits{PublicByCapital: true, DocsOpenWithName: true, TestsByCapital: true},
	conventional: []string{"_", "New", "Is", "As", "Len", "Less", "Swap", "Name", "Value", "Test?*", "Benchmark?*", "Example*", "Fuzz?*"},
	syntax: lex.Syntax{
		Keywords: `break case chan const continue default defer else fallthrough for func go goto if import
			interface map package range return select struct switch type var`,
		Comments: cComments,
		Strings:  append([]lex.Delimiters{{Open: "`", Close: "`", Raw: true, Multiline: true}}, cStrings...),
	},
})

// prepareGo hides the type parameters of a method, and of an alias such as
// "type List[E any] = []E". The index in an assignment goes too, which does no harm.
func prepareGo(e *editor) {
	for open, end := range e.closingBrackets() {
		ofMethod := e.is(open-2, ")") && e.isKind(open-1, lex.Identifier) && e.is(end+1, "(")
		if end > 0 && e.is(open, "[") && (ofMethod || e.is(end+1, "=")) {
			e.hide(open, end)
		}
	}
}

func visitGo(w *walker, n node) {
	switch n.kind() {
	case "package_clause":
		w.file.Package = n.child().text()
	case "import_declaration":
		for _, spec := range n.find("import_spec") {
			module := spec.field("path").unquoted()
			d := w.addImport(spec, module, goPackageNames(module)...)
			if alias := spec.field("name"); alias.exists() {
				d.Binds = []string{alias.text()}
			}
			d.Prefix = "import "
		}
	case "function_declaration":
		w.addNamed(record.Function, n)
	case "method_declaration":
		d := w.addNamed(record.Function, n)
		if receiver := n.field("receiver").find("type_identifier"); len(receiver) > 0 {
			d.Owner = receiver[0].text()
		}
	case "method_elem":
		w.add(record.Function, n, n.field("name"), none).Joined = true
	case "const_declaration":
		goSpecs(w, n, record.Constant, "const ")
	case "var_declaration":
		goSpecs(w, n, record.State, "var ")
	case "type_declaration":
		goSpecs(w, n, record.Type, "type ")
	}
}

// goSpecs records what a const, var or type keyword declares, alone or in a
// group.
func goSpecs(w *walker, n node, kind record.Kind, keyword string) {
	specs := n.find("const_spec", "var_spec", "type_spec", "type_alias")
	grouped := len(specs) > 0 && strings.Contains(w.root.tree.text[specs[len(specs)-1].span().End:n.span().End], ")")
	for _, spec := range specs {
		for _, name := range spec.fields("name") {
			d := w.add(kind, spec, name, none)
			d.Syntax = n.kind()
			d.Prefix = keyword
			if !grouped {
				d.Whole = n.span()
			} else if kind != record.Type || len(specs) == 1 {
				d.Group = n.span()
			}
			if kind == record.Type {
				goType(w, d, spec.field("type"))
			}
		}
	}
}

func goType(w *walker, d *rawDecl, typ node) {
	switch typ.kind() {
	case "struct_type":
		fields := typ.child("field_declaration_list")
		d.Head.End = max(d.Head.Start, fields.span().Start)
		for _, field := range fields.children() {
			if names := field.fields("name"); len(names) > 0 {
				d.Fields = append(d.Fields, texts(names)...)
			} else {
				d.Fields = append(d.Fields, field.field("type").text())
			}
		}
	case "interface_type":
		d.Head.End = typ.span().Start + len("interface")
		for _, element := range typ.children() {
			if element.is("type_elem") {
				d.Fields = append(d.Fields, element.text())
			}
		}
		w.members(d, typ)
	}
}

// goPackageNames guesses the name of the package at an import path, as in
// "gopkg.in/yaml.v3", "example.com/go-openai" and "math/rand/v2".
func goPackageNames(module string) []string {
	folder, name := path.Split(module)
	names := []string{name}
	if len(name) > 1 && name[0] == 'v' && strings.Trim(name[1:], "0123456789") == "" && folder != "" {
		name = path.Base(folder)
		names = append(names, name)
	}
	if strings.ContainsAny(name, "-.") {
		names = append(names, strings.FieldsFunc(name, func(r rune) bool { return r == '-' || r == '.' })...)
		names = append(names, strings.ReplaceAll(strings.TrimPrefix(name, "go-"), "-", ""))
	}
	return names
}
