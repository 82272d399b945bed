package outline

import (
	"slices"
	"strings"

	"github.com/smacker/go-tree-sitter/ruby"

	"irisd/internal/record"
)

var _ = register(&Language{
	name:         "ruby",
	version:      "2",
	extensions:   []string{".rb", ".rake", ".gemspec", ".ru"},
	files:        []string{"Rakefile", "rakefile", "Gemfile", "Guardfile", "Capfile", "Vagrantfile", "Podfile", "Fastfile", "Brewfile"},
	interpreters: []string{"ruby", "jruby", "truffleruby"},
	grammar:      ruby.GetLanguage,
	syntax:       rubySyntax,
	prepare:      prepareRuby,
	visit:        visitRuby,
	implicitSelf: true,
	conventional: []string{
		"initialize*", "to_?*", "each", "call", "inspect", "hash", `eql\?`, "==", "===", "<=>", "<<", `\[\]`, `\[\]=`,
		"included", "extended", "inherited", "method_missing", "name", "size", "setup", "teardown", "test_?*",
		"index", "show", "new", "create", "edit", "update", "destroy", "perform", "up", "down", "change",
	},
})

// rubyUnequal stands in for the name in "def !=", which the grammar reads as a
// definition of "!" that ends on that line.
const rubyUnequal = "_!"

func prepareRuby(e *editor) {
	for i := range e.tokens {
		if e.word(i) == "!=" && e.word(i-1) == "def" {
			e.write(i, rubyUnequal)
		}
	}
}

func visitRuby(w *walker, n node) {
	switch n.kind() {
	case "method", "singleton_method":
		rubyMethod(w, n)
	case "class", "module":
		rubyType(w, n)
	case "singleton_class":
		w.each(n.field("body"))
	case "alias":
		rubyAdd(w, record.Function, n, n.field("name"), none)
	case "assignment", "operator_assignment":
		rubyAssignment(w, n)
	case "call":
		rubyCall(w, n)
	case "if_modifier", "unless_modifier", "rescue_modifier":
		w.wrap(n, n.field("body"))
	case "if", "unless", "case", "begin", "parenthesized_statements":
		rubyCompound(w, n)
	case "heredoc_body":
		rubyHeredoc(w, n)
	case "identifier":
		if !rubySetsVisibility(n.text()) {
			rubyStatement(w, n)
		}
	case "uninterpreted", "empty_statement", "rescue", "else", "ensure":
	default:
		rubyStatement(w, n)
	}
}

// rubyAdd records a named declaration. Its owner is the innermost container
// that has a name, since blocks have none.
func rubyAdd(w *walker, kind record.Kind, n, name, body node) *rawDecl {
	d := w.add(kind, n, name, body)
	if name.is("scope_resolution") {
		d.Name = name.field("name").text()
		d.NameAt = name.field("name").span().Start
	}
	d.Name = strings.Trim(d.Name, `:@$"'`)
	d.Owner = rubyOwner(w)
	return d
}

func rubyOwner(w *walker) string {
	for _, d := range slices.Backward(w.around) {
		if d.Name != "" {
			return d.Name
		}
	}
	return ""
}

// rubyStatement records a statement, unless it is part of a block's own work.
func rubyStatement(w *walker, n node) {
	if w.parent() == nil || w.inside(record.Type) {
		w.addStatement(n)
	}
}

func rubyMethod(w *walker, n node) {
	start := n.span().Start
	// Sorbet's "sig { … }" annotates the method below it.
	if last := len(w.decls) - 1; last >= 0 && w.decls[last].Syntax == "sig" && w.decls[last].Depth == len(w.around) {
		start = w.decls[last].Whole.Start
		w.decls = w.decls[:last]
	}
	d := rubyAdd(w, record.Function, n, n.field("name"), none)
	d.Name = n.field("name").text()
	if d.Name == rubyUnequal {
		d.Name = "!="
	}
	d.Whole.Start = start
	d.Head.End = n.field("parameters").or(n.field("name")).span().End
	if object := n.field("object"); object.is("constant") {
		d.Owner = object.text()
	}
}

func rubyType(w *walker, n node) {
	name := n.field("name")
	d := rubyAdd(w, record.Type, n, name, none)
	d.Head.End = n.field("superclass").or(name).span().End
	namespace := w.file.Package
	members := w.members(d, n.field("body"))

	// The members of a namespace take its place.
	if !n.is("module") || !rubyIsNamespace(d, members) {
		w.file.Package = namespace
		return
	}
	at := len(w.decls) - len(members) - 1
	outermost := members[0]
	for _, m := range members {
		m.Depth--
		if m.Depth == d.Depth {
			outermost = m
		}
		if m.Owner == d.Name && (m == outermost || outermost.Syntax == SuiteSyntax) {
			m.Owner = d.Owner
		}
	}
	w.decls = slices.Delete(w.decls, at, at+1)
	if namespace == "" {
		w.file.Package = strings.TrimSuffix(name.text()+"::"+w.file.Package, "::")
	}
}

// rubyIsNamespace reports whether a module holds types or suites, and no methods of
// its own. Those that a suite defines are the suite's.
func rubyIsNamespace(module *rawDecl, members []*rawDecl) bool {
	var hasContent, inSuite bool
	for _, m := range members {
		if m.Depth == module.Depth+1 {
			inSuite = m.Syntax == SuiteSyntax
		}
		if m.Kind == record.Function && m.Owner == module.Name && !inSuite {
			return false
		}
		hasContent = hasContent || inSuite || m.Kind == record.Type
	}
	return hasContent
}

func rubyAssignment(w *walker, n node) {
	target, value := n.field("left"), n.field("right")
	block := rubyBlockIn(value)
	kind := record.State
	switch {
	case rubyMakesType(value) && target.is("constant", "scope_resolution"):
		kind = record.Type
	case target.is("constant", "scope_resolution"):
		kind = record.Constant
	case target.is("left_assignment_list") && target.child().is("constant"):
		for _, name := range target.find("constant") {
			rubyAdd(w, record.Constant, n, name, none).Joined = w.inside(record.Type)
		}
		return
	case w.inside(record.Statement) || !target.is("identifier", "instance_variable", "class_variable", "global_variable"):
		rubyBlock(w, n, block)
		return
	}
	d := rubyAdd(w, kind, n, target, none)
	body := block.field("body")
	if value.is("begin") {
		body = value
	}
	members := w.members(d, body)
	if hasDefinition(members) {
		d.Head.End = block.or(body.child()).span().Start
		return
	}
	w.discard(members)
	d.Joined = kind == record.Constant && w.inside(record.Type)
}

func rubyMakesType(value node) bool {
	receiver := strings.TrimPrefix(value.field("receiver").text(), "::")
	method := value.field("method").text()
	return slices.Contains([]string{"Struct", "Class", "Module", "Data"}, receiver) && (method == "new" || method == "define")
}

// rubyCompound looks through an if, a begin or the like that chooses between
// definitions. One that does work instead is a single statement.
func rubyCompound(w *walker, n node) {
	found := w.during(func() { rubyBranches(w, n) })
	if count(found, record.Function, record.Type, record.Constant, record.Import) == 0 && !w.inside(record.Statement) {
		w.discard(found)
		rubyStatement(w, n)
	}
}

func rubyBranches(w *walker, n node) {
	hasCondition := n.is("if", "unless", "elsif", "case", "when", "rescue")
	for _, child := range n.children() {
		switch {
		case child.is("then", "else", "elsif", "when", "rescue", "ensure", "ERROR"):
			rubyBranches(w, child)
		case !hasCondition || child.is("heredoc_body"):
			visitRuby(w, child)
		}
	}
}

// rubyHeredoc gives a heredoc's text, which the grammar sets beside the
// statement that opens it, to that statement.
func rubyHeredoc(w *walker, body node) {
	if len(w.decls) == 0 {
		return
	}
	d := w.decls[len(w.decls)-1]
	s := body.span()
	if d.Depth == len(w.around) && d.Whole.End <= s.Start && !strings.Contains(w.root.tree.text[d.Whole.End:s.Start], "\n") {
		d.Whole.End = s.End
	}
}
