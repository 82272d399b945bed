package outline

import (
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/kotlin"

	"irisd/internal/record"
	"irisd/internal/text/lex"
)

var _ = register(&Language{
	name:         "kotlin",
	version:      "2",
	extensions:   []string{".kt", ".kts"},
	interpreters: []string{"kotlin", "kotlinc", "kscript"},
	grammar:      kotlin.GetLanguage,
	prepare:      prepareKotlin,
	visit:        visitKotlin,
	notSelector:  "->",
	implicitSelf: true,
	conventional: []string{
		"main", "of", "invoke", "get", "set", "getValue", "setValue", "component[0-9]*", "toString", "next", "size", "name",
		"constructor", "Companion", "test?*", "setUp", "tearDown",
	},
	syntax: lex.Syntax{
		Keywords: `as break class constructor continue do else false for fun if in interface is null object package
			return super this throw true try typealias val var when while`,
		Comments: []lex.Delimiters{{Open: "//"}, {Open: "/*", Close: "*/", Nests: true}},
		Strings: []lex.Delimiters{
			{Open: `"`, Close: `"`, Hole: "${", Multiline: true}, // a hole may hold line ends
			{Open: `$$"`, Close: `"`, Hole: "$${"},
			{Open: `$$$"`, Close: `"`, Hole: "$$${"},
			{Open: `"""`, Close: `"""`, Hole: "${", Raw: true, Multiline: true},
			{Open: `$$"""`, Close: `"""`, Hole: "$${", Raw: true, Multiline: true},
			{Open: `$$$"""`, Close: `"""`, Hole: "$$${", Raw: true, Multiline: true},
			{Open: "'", Close: "'"},
		},
		Special:      kotlinToken,
		SpecialBytes: "`\"#",
	},
})

// kotlinToken matches a shebang, a name in backticks, and the quotes by which
// a raw string runs past its first three closing ones.
func kotlinToken(src string, at int, before []lex.Token) (int, lex.Kind) {
	switch {
	case at == 0 && strings.HasPrefix(src, "#!"):
		return lex.LineEnd(src, 0), lex.Comment
	case src[at] == '`':
		return endOfQuotedName(src, at), lex.Identifier
	case len(before) > 0 && strings.HasSuffix(src[:at], `"""`):
		return len(src) - len(strings.TrimLeft(src[at:], `"`)), lex.String
	}
	return 0, 0
}

func visitKotlin(w *walker, n node) {
	switch n.kind() {
	case "package_header":
		w.file.Package = strings.TrimSpace(n.child("identifier").text())
	case "import_list":
		w.each(n)
	case "import_header":
		path := n.child("identifier")
		d := w.addImport(n, strings.TrimSpace(path.text()))
		kotlinFit(d, n)
		if parts := path.children(); len(parts) > 0 && !n.child("wildcard_import").exists() {
			d.Binds = []string{n.child("import_alias").child().or(parts[len(parts)-1]).text()}
		}
	case "class_declaration", "object_declaration", "type_alias":
		body := n.child("class_body", "enum_class_body")
		w.members(kotlinAdd(w, record.Type, n, n.child("type_identifier"), body), body)
	case "companion_object":
		kotlinCompanion(w, n)
	case "enum_entry":
		name := n.child("simple_identifier")
		w.addField(name.text())
		if body := n.child("class_body"); body.exists() {
			w.members(kotlinAdd(w, record.Constant, n, name, body), body)
		}
	case "function_declaration":
		body := n.child("function_body")
		d := kotlinAdd(w, record.Function, n, n.child("simple_identifier"), body)
		d.Joined = !body.exists() && kotlinInInterface(w)
		kotlinExtends(d, n)
	case "secondary_constructor":
		parameters := n.child("function_value_parameters")
		d := kotlinAdd(w, record.Function, n, parameters, none)
		d.Name = "constructor"
		d.Head.End = max(d.Head.Start, parameters.span().End)
	case "property_declaration":
		kotlinProperty(w, n)
	case "getter", "setter":
		// On a line of its own, an accessor is parsed as its property's sibling.
		for _, d := range slices.Backward(w.decls) {
			if d.Depth == len(w.around) && d.Syntax == "property_declaration" {
				d.Whole.End = n.span().End
				kotlinAccessor(d, n)
			}
			if d.Depth <= len(w.around) {
				break
			}
		}
	case "anonymous_initializer":
		w.addStatement(n)
	case "shebang_line", "file_annotation":
	default:
		if w.parent() == nil && !w.root.ts.HasError() {
			w.addStatement(n)
		}
	}
}

func kotlinAdd(w *walker, kind record.Kind, n, name, body node) *rawDecl {
	d := w.add(kind, n, name, body)
	d.Name = strings.Trim(d.Name, "`")
	kotlinFit(d, n)
	if kind == record.Type && n.hasKeyword("interface") {
		d.Syntax = "interface_declaration"
	}
	return d
}

// kotlinFit stretches d over the annotations that were hidden before n, and ends
// it before those of the next declaration.
func kotlinFit(d *rawDecl, n node) {
	d.Whole.End = d.Whole.Start + len(strings.TrimRight(n.text(), " \t\n"+kotlinMark))
	d.Head.End = min(d.Head.End, d.Whole.End)
	d.extendToMark(n.tree.text, kotlinMark)
}

func kotlinInInterface(w *walker) bool { return w.parentSyntax() == "interface_declaration" }

// kotlinCompanion gives a companion's members to its class, by whose name
// they are called.
func kotlinCompanion(w *walker, n node) {
	name, body := n.child("type_identifier"), n.child("class_body")
	d := kotlinAdd(w, record.Type, n, name, body)
	d.Joined = true
	if !name.exists() {
		d.Name = "Companion"
	}
	for _, member := range w.members(d, body) {
		if member.Depth == d.Depth+1 && member.Owner == d.Name {
			member.Owner = d.Owner
		}
	}
}

// kotlinExtends makes the receiver of a top-level extension its owner. One that
// is a member stays with its class.
func kotlinExtends(d *rawDecl, n node) {
	receiver := n.child("user_type", "nullable_type")
	if d.Depth > 0 || receiver.span().Start > d.NameAt {
		return
	}
	for _, part := range receiver.child("user_type").or(receiver).children() {
		if part.is("type_identifier") && part.text() != "Companion" {
			d.Owner = part.text()
		}
	}
}

func kotlinProperty(w *walker, n node) {
	object := n.child("object_literal").child("class_body")
	for _, variable := range n.child("variable_declaration", "multi_variable_declaration").find("variable_declaration") {
		name := variable.child("simple_identifier")
		kind := record.State
		if n.child("modifiers").hasKeyword("const") || n.hasKeyword("val") && dataKind(name.text()) == record.Constant {
			kind = record.Constant
		}
		d := kotlinAdd(w, kind, n, name, object)
		d.Joined = kind == record.Constant && !object.exists() || kotlinInInterface(w)
		kotlinExtends(d, n)
		kotlinAccessor(d, n.child("getter", "setter"))
		w.members(d, object)
		object = none
	}
}

// kotlinAccessor makes a property whose accessor has code a function.
func kotlinAccessor(property *rawDecl, accessor node) {
	if accessor.child("function_body").exists() {
		property.Kind = record.Function
		property.Joined = false
		property.Head.End = min(property.Head.End, accessor.span().Start)
	}
}
