package outline

import (
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/scala"

	"irisd/internal/record"
	"irisd/internal/text/lex"
)

var _ = register(&Language{
	name:         "scala",
	version:      "1",
	extensions:   []string{".scala", ".sc"},
	interpreters: []string{"scala", "scala-cli", "amm"},
	grammar:      scala.GetLanguage,
	visit:        visitScala,
	notSelector:  "->",
	implicitSelf: true,
	conventional: []string{"main", "run", "apply", "unapply", "this", "toString", "equals", "hashCode", "map", "flatMap", "empty"},
	syntax: lex.Syntax{
		Keywords: `abstract case catch class def do else enum export extends false final finally for given if implicit import
			lazy match new null object override package private protected return sealed super then this throw trait true try
			type val var while with yield`,
		Comments:     []lex.Delimiters{{Open: "//"}, {Open: "/*", Close: "*/", Nests: true}},
		Strings:      []lex.Delimiters{{Open: `"`, Close: `"`}, {Open: `"""`, Close: `"""`, Raw: true, Multiline: true}},
		Special:      scalaToken,
		Literal:      scalaInterpolation,
		SpecialBytes: "`\"#'",
	},
})

// scalaToken matches a character. Any other apostrophe begins a symbol or a quotation,
// and is never closed. The remaining odd tokens are the same as Kotlin's.
func scalaToken(src string, at int, before []lex.Token) (int, lex.Kind) {
	if src[at] != '\'' {
		return kotlinToken(src, at, before)
	}
	if end := endOfCharacter(src, at+1); lex.ByteAt(src, end) == '\'' {
		return end + 1, lex.String
	}
	return 0, 0
}

// scalaInterpolation describes a string that directly follows a name, as in s"${x}".
func scalaInterpolation(src string, at int, _ []lex.Token) lex.Delimiters {
	switch {
	case src[at] != '"' || !lex.IsWordByte(lex.ByteAt(src, at-1)):
		return lex.Delimiters{}
	case strings.HasPrefix(src[at:], `"""`):
		return lex.Delimiters{Open: `"""`, Close: `"""`, Hole: "${", Raw: true, Multiline: true}
	}
	return lex.Delimiters{Open: `"`, Close: `"`, Hole: "${", Multiline: true} // a hole may hold line ends
}

func visitScala(w *walker, n node) {
	switch n.kind() {
	case "package_clause":
		scalaPackage(w, n)
	case "import_declaration", "export_declaration":
		scalaImport(w, n)
	case "class_definition", "object_definition", "trait_definition", "enum_definition", "package_object":
		w.members(scalaAdd(w, record.Type, n), n.field("body"))
	case "type_definition":
		scalaAdd(w, record.Type, n).Joined = !n.field("type").exists()
	case "enum_case_definitions":
		for _, c := range n.find("simple_enum_case", "full_enum_case") {
			w.addField(c.field("name").text() + c.field("class_parameters").text())
		}
	case "function_definition", "function_declaration":
		scalaAdd(w, record.Function, n).Joined = n.is("function_declaration")
	case "val_definition", "var_definition", "val_declaration", "var_declaration":
		scalaValues(w, n)
	case "given_definition":
		scalaGiven(w, n)
	case "extension_definition":
		scalaExtension(w, n)
	case "self_type":
	default:
		scalaStatement(w, n)
	}
}

func scalaAdd(w *walker, kind record.Kind, n node) *rawDecl {
	d := w.addNamed(kind, n)
	d.Name = strings.Trim(d.Name, "`")
	d.skipAnnotations(n, "annotation")
	return d
}

// scalaPackage records a package. Several clauses in a row spell one name.
func scalaPackage(w *walker, n node) {
	if body := n.field("body"); body.exists() {
		w.setPackage(n.field("name"))
		w.each(body)
	} else if len(w.file.Package) < maxName {
		w.file.Package = strings.TrimPrefix(w.file.Package+"."+n.field("name").text(), ".")
	}
}

// scalaImport records each path of a clause such as "import a.{B, C => D}, e.*".
func scalaImport(w *walker, n node) {
	var path, binds []string
	for _, part := range append(n.allChildren(), none) {
		switch part.kind() {
		case "identifier", "operator_identifier":
			path = append(path, part.text())
			binds = []string{part.text()}
		case "namespace_wildcard":
			binds = nil
		case "as_renamed_identifier":
			path = append(path, part.field("name").text())
			binds = []string{part.field("alias").text()}
		case "namespace_selectors":
			binds = nil
			for _, selector := range part.children() {
				binds = append(binds, selector.field("alias").or(selector).text())
			}
		case ",", "":
			w.addImport(n, strings.Join(path, "."), binds...)
			path = nil
		}
	}
}

// scalaValues records each name of a val or a var. Constants begin with a capital.
func scalaValues(w *walker, n node) {
	body := scalaAnonymousClass(n.field("value"))
	for _, name := range n.field("pattern").or(n.field("name")).find("identifier", "operator_identifier") {
		d := w.add(record.State, n, name, body)
		d.Name = strings.Trim(d.Name, "`")
		d.skipAnnotations(n, "annotation")
		d.Joined = n.is("val_declaration", "var_declaration")
		if n.is("val_definition") && dataKind(d.Name[:min(1, len(d.Name))]) == record.Constant {
			d.Kind = record.Constant
		}
		w.members(d, body)
		body = none
	}
}

// scalaAnonymousClass returns the body of a value such as "new Ordering[A] { … }".
func scalaAnonymousClass(value node) node {
	if value.is("indented_block") {
		value = value.child()
	}
	if !value.is("instance_expression") {
		return none
	}
	return value.child("template_body")
}

// scalaGiven records a given. One without a name goes by its type.
func scalaGiven(w *walker, n node) {
	d := scalaAdd(w, record.State, n)
	if d.Name == "" {
		d.Name = n.field("return_type").text()
		d.NameAt = n.field("return_type").span().Start
	}
	if body := n.field("body"); body.is("with_template_body") {
		d.Kind = record.Type
		w.members(d, body)
	} else {
		w.members(d, scalaAnonymousClass(body))
	}
}

// scalaExtension records an extension under the name of the type that it extends.
func scalaExtension(w *walker, n node) {
	extended := n.field("parameters").child().field("type")
	if extended.is("generic_type") {
		extended = extended.field("type")
	}
	methods := n.fields("body")
	d := w.add(record.Type, n, extended, n.field("body"))
	d.Syntax = "extension_declaration"
	w.within(d, func() {
		for _, method := range methods {
			if method.is("function_definition", "function_declaration") {
				visitScala(w, method)
			}
		}
	})
}

// scalaStatement records code that declares nothing. If it ends in a block, as a
// group of tests does, the statements in that which have titles are its members.
func scalaStatement(w *walker, n node) {
	if w.root.ts.HasError() && !n.is("call_expression", "infix_expression") {
		return
	}
	block := scalaBlock(n)
	d := w.add(record.Statement, n, none, block)
	w.within(d, func() {
		for _, inner := range block.children() {
			if scalaBlock(inner).exists() && scalaHasTitle(inner) && w.withinLimits() {
				scalaStatement(w, inner)
			}
		}
	})
}

// scalaBlock returns the block of `test("title") { … }` or of `"title" in { … }`.
func scalaBlock(n node) node {
	last := n.field("arguments").or(n.field("right"))
	switch last.kind() {
	case "block", "indented_block":
		return last
	case "colon_argument":
		return last.child("indented_block")
	}
	return none
}

func scalaHasTitle(n node) bool {
	left := n.field("left")
	candidates := []node{left, left.field("right"), n.field("function").field("arguments").child()}
	return slices.ContainsFunc(candidates, func(c node) bool { return c.is("string", "interpolated_string_expression") })
}
