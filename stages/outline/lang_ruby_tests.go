package outline

import (
	"slices"
	"strings"

	"irisd/internal/record"
)

// These are the words of RSpec, Minitest, Rails and shoulda.
var (
	rubySuites = strings.Fields("describe xdescribe context xcontext feature shared_examples shared_examples_for shared_context")
	rubyCases  = strings.Fields("it xit its specify example scenario test should should_not it_behaves_like include_examples")
	rubyHooks  = strings.Fields("setup teardown before after around let let! subject subject! background")
)

// rubyTest records a suite, a test or a hook, and reports whether call n is one.
func rubyTest(w *walker, n node) bool {
	method := n.field("method").text()
	receiver := strings.TrimPrefix(n.field("receiver").text(), "::")
	if receiver != "" && receiver != "RSpec" {
		return false
	}
	block := n.field("block")
	title := n.field("arguments").child()
	hasTitle := block.exists() && title.is("string", "constant", "scope_resolution")
	inTests := rubyInTests(w)
	if n.lines() == 1 && !title.is("string") {
		block = none // A line such as "it { is_expected.to be_valid }" is shown whole.
	}
	switch {
	case slices.Contains(rubySuites, method) && (hasTitle || block.exists() && (inTests || receiver != "")):
		d := w.add(record.Statement, n, none, block)
		d.Syntax = SuiteSyntax
		members := w.members(d, block.field("body"))
		if n.lines() < factoryLines && !hasDefinition(members) {
			w.discard(members)
		}
	case slices.Contains(rubyCases, method) && (hasTitle || inTests),
		// A project's own macros, such as should_deny_access, make tests too.
		strings.HasPrefix(method, "should_") && inTests:
		w.add(record.Statement, n, none, block).Syntax = TestSyntax
	case slices.Contains(rubyHooks, method) && n.field("block").exists() && inTests:
		w.add(record.Statement, n, none, block).Syntax = HookSyntax
	default:
		return false
	}
	return true
}

// rubyInTests reports whether a suite or a class of tests is being visited.
func rubyInTests(w *walker) bool {
	return slices.ContainsFunc(w.around, func(d *rawDecl) bool {
		return d.Syntax == SuiteSyntax || strings.HasSuffix(d.Name, "Test") || strings.HasPrefix(d.Name, "Test")
	})
}
