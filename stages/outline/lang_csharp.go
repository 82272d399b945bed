package outline

import (
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/csharp"

	"irisd/internal/record"
	"irisd/internal/text/lex"
)

var _ = register(&Language{
	name:         "csharp",
	version:      "1",
	extensions:   []string{".cs", ".csx"},
	interpreters: []string{"dotnet", "dotnet-script"},
	grammar:      csharp.GetLanguage,
	prepare:      prepareCSharp,
	visit:        visitCSharp,
	implicitSelf: true,
	conventional: []string{
		"Main", "ToString", "Current", "Count", "Name", "Value", "Id", "get", "set", "this", "operator*", "~*", "SetUp", "TearDown",
	},
	syntax: lex.Syntax{
		Keywords: `abstract as base bool break byte case catch char checked class const continue decimal default
			delegate do double else enum event explicit extern false finally fixed float for foreach goto if implicit
			in int interface internal is lock long namespace new null object operator out override params private
			protected public readonly ref return sbyte sealed short sizeof stackalloc static string struct switch
			this throw true try typeof uint ulong unchecked unsafe ushort using virtual void volatile while`,
		Comments:     cComments,
		Strings:      append([]lex.Delimiters{{Open: `$"`, Close: `"`, Hole: "{"}}, cStrings...),
		Special:      csharpToken,
		SpecialBytes: `#@$"`,
	},
})

func visitCSharp(w *walker, n node) {
	switch n.kind() {
	case "using_directive":
		if parts := n.children(); len(parts) > 0 {
			// A namespace does not say which names it brings; its own is a guess.
			target := parts[len(parts)-1]
			w.addImport(n, target.text(), n.field("name").or(target.field("name")).or(target).text())
		}
	case "namespace_declaration", "file_scoped_namespace_declaration":
		if w.file.Package == "" {
			w.file.Package = n.field("name").text()
		}
		w.each(n.field("body"))
	case "class_declaration", "struct_declaration", "interface_declaration", "record_declaration", "delegate_declaration":
		w.members(csharpAdd(w, record.Type, n, n.field("name"), n.field("body")), n.field("body"))
	case "enum_declaration":
		d := csharpAdd(w, record.Type, n, n.field("name"), n.field("body"))
		for _, member := range n.field("body").children() {
			d.Fields = append(d.Fields, member.field("name").text())
		}
	case "method_declaration", "constructor_declaration", "destructor_declaration", "operator_declaration",
		"conversion_operator_declaration", "local_function_statement":
		csharpFunction(w, n, n.child("constructor_initializer").or(n.field("body")))
	case "property_declaration", "indexer_declaration", "event_declaration":
		csharpProperty(w, n)
	case "field_declaration", "event_field_declaration":
		csharpFields(w, n)
	case "global_statement":
		if inner := n.child(); inner.is("local_function_statement") {
			visitCSharp(w, inner)
		} else if inner.is("local_declaration_statement") {
			csharpFields(w, inner)
		} else {
			w.addStatement(n)
		}
	case "global_attribute":
		w.addStatement(n)
	}
}

// csharpAdd records a declaration whose signature begins after its attributes.
func csharpAdd(w *walker, kind record.Kind, n, name, body node) *rawDecl {
	d := w.add(kind, n, name, body)
	d.skipLeading(n, "attribute_list")
	d.Joined = kind != record.Type && !body.exists() && w.parent() != nil && w.parent().Syntax == "interface_declaration"
	return d
}

func csharpFunction(w *walker, n, body node) {
	d := csharpAdd(w, record.Function, n, n.field("name").or(n.field("parameters")), body)
	switch n.kind() {
	case "destructor_declaration":
		d.Name = "~" + d.Name
	case "operator_declaration":
		d.Name = "operator " + n.field("operator").text()
	case "conversion_operator_declaration":
		d.Name = "operator " + strings.Join(strings.Fields(n.field("type").text()), " ")
	case "indexer_declaration":
		d.Name = "this"
	}
}

// csharpProperty takes a property with code for a function, and one that only
// stores a value for state.
func csharpProperty(w *walker, n node) {
	accessors := n.field("accessors")
	switch {
	case !accessors.exists():
		csharpFunction(w, n, n.field("value"))
	case slices.ContainsFunc(accessors.children(), func(a node) bool { return a.field("body").exists() }):
		csharpFunction(w, n, accessors)
	case n.is("indexer_declaration"):
		csharpFunction(w, n, w.none())
	default:
		csharpAdd(w, record.State, n, n.field("name"), w.none())
	}
}

func csharpFields(w *walker, n node) {
	kind := record.State
	if n.hasKeyword("const") || n.hasKeyword("static") && n.hasKeyword("readonly") {
		kind = record.Constant
	}
	for _, declarator := range n.child("variable_declaration").children() {
		if !declarator.is("variable_declarator") {
			continue
		}
		for _, name := range declarator.field("name").or(declarator.child()).find("identifier") {
			d := csharpAdd(w, kind, n, name, w.none())
			d.Joined = d.Joined || kind == record.Constant
		}
	}
}

// csharpToken matches directives, and verbatim and raw strings. Their holes
// stay part of the string.
func csharpToken(src string, at int, before []lex.Token) (int, lex.Kind) {
	if src[at] == '#' {
		return csharpDirective(src, at, before)
	}
	const longestPrefix = 8
	head := src[at:min(len(src), at+longestPrefix)]
	prefix := head[:len(head)-len(strings.TrimLeft(head, "$@"))]
	start := at + len(prefix)
	quotes := src[start : len(src)-len(strings.TrimLeft(src[start:], `"`))]
	switch {
	case quotes != "" && strings.Contains(prefix, "@"):
		return csharpVerbatimEnd(src, start+1, len(prefix) > 1), lex.String
	case len(quotes) >= 3:
		_, rest, _ := strings.Cut(src[start+len(quotes):], quotes)
		return len(src) - len(rest), lex.String
	}
	return 0, 0
}

func csharpVerbatimEnd(src string, from int, interpolated bool) int {
	inHole := false
	for i := from; i < len(src); i++ {
		switch c := src[i]; {
		case inHole:
			inHole = c != '}'
		case c != '"' && (c != '{' || !interpolated):
		case i+1 < len(src) && src[i+1] == c:
			i++
		case c == '{':
			inHole = true
		default:
			return i + 1
		}
	}
	return len(src)
}

// csharpDirective matches a line that begins with "#". Within a declaration it
// is a comment, which neither shows in the signature nor cuts off the
// documentation; between declarations it must not be taken for theirs.
func csharpDirective(src string, at int, before []lex.Token) (int, lex.Kind) {
	end := lex.LineEnd(src, at)
	if len(before) == 0 {
		return end, lex.Keyword
	}
	last := before[len(before)-1]
	switch word := last.Text(src); {
	case !strings.Contains(src[last.End:at], "\n"):
		return 0, 0
	case word[0] == '#':
		return end, last.Kind
	case csharpEndsDeclaration(word), last.Kind == lex.Comment && !strings.HasPrefix(word, "///"):
		return end, lex.Keyword
	}
	return end, lex.Comment
}

func csharpEndsDeclaration(word string) bool { return word == ";" || word == "{" || word == "}" }
