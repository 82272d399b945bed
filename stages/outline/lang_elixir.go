package outline

import (
	"cmp"
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/elixir"

	"irisd/internal/record"
	"irisd/internal/text/lex"
)

var _ = register(&Language{
	name:         "elixir",
	version:      "1",
	extensions:   []string{".ex", ".exs"},
	interpreters: []string{"elixir"},
	grammar:      elixir.GetLanguage,
	visit:        visitElixir,
	notSelector:  "->",
	implicitSelf: true,
	conventional: []string{
		"main", "new", "init", "start", "start_link", "child_spec", "terminate", "handle_*", "call", "mount", "render", "changeset", "t",
		"__*__",
	},
	syntax: lex.Syntax{
		Keywords: `after alias and case catch cond def defdelegate defexception defguard defguardp defimpl defmacro defmacrop
			defmodule defp defprotocol defstruct do else end false fn for if import in nil not or quote require rescue true try
			unless unquote use when with`,
		WordEnd:  elixirWordEnd,
		Comments: []lex.Delimiters{{Open: "#"}},
		Strings: []lex.Delimiters{
			{Open: `"`, Close: `"`, Hole: "#{", Multiline: true},
			{Open: `'`, Close: `'`, Hole: "#{", Multiline: true},
			{Open: `"""`, Close: `"""`, Hole: "#{", Multiline: true},
			{Open: `'''`, Close: `'''`, Hole: "#{", Multiline: true},
		},
		Special:      elixirCharacter,
		Literal:      elixirSigil,
		SpecialBytes: "?~",
	},
})

// elixirWordEnd lets a name end in "?" or "!".
func elixirWordEnd(src string, _, end int) int {
	if c := lex.ByteAt(src, end); c == '?' || c == '!' {
		return end + 1
	}
	return end
}

// elixirCharacter matches a code point such as ?" or ?\n.
func elixirCharacter(src string, at int, _ []lex.Token) (int, lex.Kind) {
	if src[at] != '?' || lex.ByteAt(src, at+1) <= ' ' {
		return 0, 0
	}
	return endOfCharacter(src, at+1), lex.Number
}

// elixirSigil describes a literal such as ~r/…/. Only one in lower case has holes.
func elixirSigil(src string, at int, _ []lex.Token) lex.Delimiters {
	const openers, closers = `"'/|([{<`, `"'/|)]}>`
	quote := endOfWord(src, at+1)
	shape := strings.IndexByte(openers, lex.ByteAt(src, quote))
	if src[at] != '~' || quote == at+1 || shape < 0 {
		return lex.Delimiters{}
	}
	form := lex.Delimiters{Close: closers[shape : shape+1], Multiline: true}
	if hasPrefix(src[quote:], `"""`, `'''`) {
		form.Close = src[quote : quote+3]
	}
	form.Open = src[at : quote+len(form.Close)]
	if src[at+1] >= 'a' {
		form.Hole = "#{"
	}
	return form
}

// In Elixir's tree nearly everything is a call, so a declaration's Syntax is the
// name that is called, such as "defp".
func visitElixir(w *walker, n node) {
	if n.is("unary_operator") && strings.HasPrefix(n.text(), "@") {
		elixirAttribute(w, n)
		return
	}
	arguments := n.child("arguments")
	switch n.field("target").text() {
	case "defmodule", "defprotocol", "defimpl":
		elixirModule(w, n)
	case "def", "defp", "defmacro", "defmacrop", "defguard", "defguardp", "defdelegate", "defn", "defnp":
		body := n.child("do_block").or(elixirOption(arguments, "do"))
		d := elixirAdd(w, record.Function, n, elixirName(arguments.child()), body)
		d.Joined = w.parentSyntax() == "defprotocol"
		if body.exists() {
			d.Head.End = arguments.child().span().End
		}
	case "defstruct", "defexception":
		elixirAdd(w, record.Statement, n, none, none).Joined = true
		w.addField(elixirKeys(arguments)...)
	case "use", "alias", "import", "require":
		elixirImport(w, n)
	default:
		elixirStatement(w, n)
	}
}

// elixirAdd records a declaration, with the attributes above it that describe it.
func elixirAdd(w *walker, kind record.Kind, n, name, body node) *rawDecl {
	d := w.add(kind, n, name, body)
	d.Syntax = cmp.Or(n.field("target").or(n.field("operand").field("target")).text(), n.kind())
	for above := n.previous(); above.is("comment") || elixirDescribesNext(above); above = above.previous() {
		if above.is("comment") {
			continue
		}
		d.Whole.Start = above.span().Start
		if hasPrefix(above.text(), "@doc", "@typedoc") {
			d.Docstring = cmp.Or(d.Docstring, elixirDoc(above))
		}
	}
	return d
}

// elixirDescribesNext reports whether n says something of the declaration below it.
// Phoenix's "attr" and "slot" do so without being attributes.
func elixirDescribesNext(n node) bool {
	if n.is("call") {
		return slices.Contains([]string{"attr", "slot"}, n.field("target").text()) && n.next().exists()
	}
	name := n.field("operand").field("target").text()
	return slices.Contains([]string{"doc", "typedoc", "spec", "impl", "deprecated", "tag", "decorate", "enforce_keys"}, name)
}

// elixirDoc returns the string of an attribute such as @doc, without any sigil.
func elixirDoc(attribute node) span {
	text := attribute.field("operand").child("arguments").child("string", "sigil")
	doc := text.span()
	if text.is("sigil") {
		doc.Start = text.child("sigil_name").span().End
	}
	return doc
}

func elixirAttribute(w *walker, n node) {
	name := n.field("operand").field("target")
	value := n.field("operand").child("arguments").child()
	switch name.text() {
	case "moduledoc":
		if module := w.parent(); module != nil {
			module.Docstring = cmp.Or(module.Docstring, elixirDoc(n))
		}
	case "type", "typep", "opaque":
		elixirAdd(w, record.Type, n, elixirName(value), none).Joined = true
	case "callback", "macrocallback":
		elixirAdd(w, record.Function, n, elixirName(value), none)
	case "behaviour":
		w.addImport(n, value.text())
	case "", "derive", "compile", "dialyzer", "moduletag", "describetag", "optional_callbacks", "before_compile", "external_resource":
		w.addStatement(n).Joined = true
	default:
		if !elixirDescribesNext(n) {
			elixirAdd(w, record.Constant, n, name, none)
		}
	}
}

// elixirName finds the name in a head such as "f(x) when x > 0", "t :: map" or "a <~> b".
func elixirName(head node) node {
	for head.is("binary_operator") && slices.Contains([]string{"when", "::"}, head.field("operator").text()) {
		head = head.field("left")
	}
	return head.field("target").or(head.field("operator")).or(head)
}

// elixirModule records a module by the last part of its name, as others call it. An
// implementation goes by the type that it is for.
func elixirModule(w *walker, n node) {
	arguments := n.child("arguments")
	body := n.child("do_block")
	d := elixirAdd(w, record.Type, n, elixirOption(arguments, "for").or(arguments.child()), body)
	if dot := strings.LastIndexByte(d.Name, '.'); dot > 0 && !strings.HasPrefix(d.Name, "[") {
		d.Owner = d.Name[:dot]
		d.Name = d.Name[dot+1:]
		d.NameAt += dot + 1
	}
	w.members(d, body)
	if d.Depth == 0 {
		w.file.Docstring = cmp.Or(w.file.Docstring, d.Docstring)
	}
}

// elixirOption returns the value of one of a call's keyword arguments.
func elixirOption(arguments node, key string) node {
	for _, pair := range arguments.child("keywords").children() {
		if strings.TrimSpace(pair.field("key").text()) == key+":" {
			return pair.field("value")
		}
	}
	return none
}

// elixirKeys returns the names in a list of fields such as "[:owner, items: []]".
func elixirKeys(list node) []string {
	var keys []string
	for _, field := range list.find("atom", "pair") {
		keys = append(keys, strings.Trim(field.field("key").or(field).text(), ": \n"))
	}
	return keys
}

func elixirImport(w *walker, n node) {
	arguments := n.child("arguments")
	module := arguments.child()
	names := []node{elixirOption(arguments, "as").or(module)}
	if group := module.field("right"); group.is("tuple") { // as in "alias Shop.{Item, Tax}"
		module = module.field("left")
		names = group.children()
	}
	binds := elixirKeys(elixirOption(arguments, "only"))
	for _, name := range texts(names) {
		binds = append(binds, name[strings.LastIndexByte(name, '.')+1:])
	}
	w.addImport(n, module.text(), binds...)
}

// elixirStatement records any other code. Its block has members if it holds
// definitions, as an "if" may, or is a group of tests.
func elixirStatement(w *walker, n node) {
	if n.is("else_block") {
		w.each(n)
		return
	}
	if elixirDescribesNext(n) {
		return
	}
	block := n.child("do_block")
	d := elixirAdd(w, record.Statement, n, none, block)
	switch d.Syntax {
	case "test", "property", "doctest":
		d.Syntax = TestSyntax
		return
	case "setup", "setup_all":
		d.Syntax = HookSyntax
		return
	case "describe":
		d.Syntax = SuiteSyntax
	}
	members := w.members(d, block)
	hasTests := slices.ContainsFunc(members, func(m *rawDecl) bool { return m.Syntax == TestSyntax })
	if !hasTests && !hasDefinition(members) {
		w.discard(members)
		return
	}
	for _, member := range members {
		if member.Kind == record.Function || member.Kind == record.Constant {
			member.Owner = cmp.Or(member.Owner, d.Owner)
		}
	}
}
