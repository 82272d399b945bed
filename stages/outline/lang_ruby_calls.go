package outline

import (
	"path"
	"slices"
	"strings"

	"irisd/internal/record"
)

// rubyCall records a call, which is how Ruby imports and how it declares much.
func rubyCall(w *walker, n node) {
	method := n.field("method").text()
	arguments := n.field("arguments").children()
	block := rubyBlockIn(n)
	first := n.field("arguments").child()
	isName := first.is("simple_symbol") || first.is("string") && !first.child("interpolation").exists()
	switch {
	case first.is("method", "singleton_method"): // as in "private def"
		if found := w.wrap(n, first); len(found) > 0 {
			found[0].Head.Start = n.span().Start
		}
	case rubyTest(w, n):
	case !w.inside(record.Statement) && rubyBeginsRoutes(n):
		rubyRoutes(w, n, rubyScope{})
	case n.field("receiver").exists():
		rubyBlock(w, n, block)
	case (method == "require" || method == "require_relative" || method == "load") && first.is("string"):
		w.addImport(n, first.unquoted(), rubyConstants(first.unquoted())...)
	case method == "autoload" && isName:
		name := strings.TrimPrefix(arguments[len(arguments)-1].unquoted(), ":")
		w.addImport(n, name, strings.TrimPrefix(first.unquoted(), ":"))
	case (method == "define_method" || method == "define_singleton_method" || method == "alias_method") && isName:
		rubyAdd(w, record.Function, n, first, block)
	case (method == "attr" || strings.Contains(method, "attr_")) && first.is("simple_symbol"):
		for _, name := range arguments {
			if name.is("simple_symbol") {
				rubyAdd(w, record.State, n, name, none).Joined = true
			}
		}
	case (method == "include" || method == "extend" || method == "prepend") && w.inside(record.Type) && !block.exists():
		w.addStatement(n).Joined = true
	case method == "sig" && block.exists():
		w.addStatement(n).Syntax = "sig"
	case !rubySetsVisibility(method):
		rubyBlock(w, n, block)
	}
}

// rubyBlockIn returns a call's block, or else that of its argument or of a call
// further up its chain, as in "prepend Module.new { … }" and "Class.new { … }.new".
func rubyBlockIn(call node) node {
	for ; call.is("call"); call = call.field("receiver") {
		if block := call.field("block").or(call.field("arguments").child().field("block")); block.exists() {
			return block
		}
	}
	return none
}

func rubySetsVisibility(method string) bool {
	return slices.Contains([]string{"private", "protected", "public", "module_function", "private_constant", "private_class_method"}, method)
}

// rubyBlock records a statement that may have a block. The block has members if
// it holds definitions or tests, or is a large one made of others, as a namespace of tasks is.
func rubyBlock(w *walker, n, block node) {
	body := block.field("body")
	if !body.exists() || n.lines() == 1 && !body.child("method", "singleton_method").exists() {
		rubyStatement(w, n)
		return
	}
	d := w.add(record.Statement, n, none, block)
	members := w.members(d, body)
	var blocks, covered int
	for _, m := range members {
		if m.Depth == d.Depth+1 && m.Kind == record.Statement {
			blocks++
			covered += m.Whole.End - m.Whole.Start
		}
	}
	isLarge := body.lines() >= longLines || body.lines() >= factoryLines && 2*covered >= len(body.text())
	hasTests := slices.ContainsFunc(members, func(m *rawDecl) bool { return m.Syntax == TestSyntax || m.Syntax == SuiteSyntax })
	if !hasDefinition(members) && !hasTests && (blocks == 0 || !isLarge) {
		w.discard(members)
	}
}

// rubyLibraries holds the standard libraries whose constant is not their path's.
var rubyLibraries = map[string]string{
	"bigdecimal": "BigDecimal", "fileutils": "FileUtils", "ipaddr": "IPAddr", "net/http": "Net", "openssl": "OpenSSL",
	"optparse": "OptionParser", "ostruct": "OpenStruct", "securerandom": "SecureRandom", "stringio": "StringIO",
	"strscan": "StringScanner",
}

// rubyConstants guesses what a required file defines: "line_item" LineItem, and
// "json" JSON.
func rubyConstants(file string) []string {
	if constant, known := rubyLibraries[file]; known {
		return []string{constant}
	}
	base := strings.TrimSuffix(path.Base(file), ".rb")
	var camel strings.Builder
	for word := range strings.FieldsFuncSeq(base, func(r rune) bool { return r == '_' }) {
		camel.WriteString(strings.ToUpper(word[:1]) + word[1:])
	}
	return []string{camel.String(), strings.ToUpper(base)}
}
