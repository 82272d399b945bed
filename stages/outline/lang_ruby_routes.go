package outline

// This file finds the routes of Rails, and of Sinatra and its kin.

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/record"
)

var rubyRouteMethods = strings.Fields("get post put patch delete head options match")

// A rubyScope holds the paths that routes are relative to. They differ only in a
// resource, where they are /photos/:photo_id, /photos/:id and /photos.
type rubyScope struct{ nested, member, collection string }

func rubyScopeAt(path string) rubyScope { return rubyScope{path, path, path} }

// on returns the path for routes "on: :member" or "on: :collection", or else for any other.
func (s rubyScope) on(place string) string {
	switch place {
	case "member":
		return s.member
	case "collection":
		return s.collection
	}
	return s.nested
}

// rubyBeginsRoutes reports whether call n is surely a route or a table of them.
// Rake has namespaces too, and tests and clients call "get".
func rubyBeginsRoutes(n node) bool {
	method := n.field("method").text()
	receiver := n.field("receiver")
	first := n.field("arguments").child()
	switch {
	case receiver.exists():
		return method == "draw" && strings.HasSuffix(receiver.text(), "routes")
	case slices.Contains(rubyRouteMethods, method):
		hasPath := first.is("regex") || first.is("string") && strings.HasPrefix(first.unquoted(), "/")
		return hasPath && n.field("block").exists() || rubyOption(n, "to").exists()
	case method == "resources":
		return first.is("simple_symbol")
	case method == "namespace", method == "scope", method == "resource", method == "constraints":
		return slices.ContainsFunc(n.field("block").field("body").children(), rubyBeginsRoutes)
	}
	return false
}

// rubyRoutes records the routes in a statement of a table.
func rubyRoutes(w *walker, n node, scope rubyScope) {
	switch {
	case n.is("call"):
		rubyRouteCall(w, n, scope)
	case n.is("if_modifier", "unless_modifier"):
		rubyRoutes(w, n.field("body"), scope)
	case n.is("if", "unless", "elsif"):
		rubyRoutes(w, n.field("consequence"), scope)
		rubyRoutes(w, n.field("alternative"), scope)
	case n.is("body_statement", "block_body", "then", "else"):
		for _, child := range n.children() {
			rubyRoutes(w, child, scope)
		}
	case n.exists():
		visitRuby(w, n)
	}
}

func rubyRouteCall(w *walker, n node, scope rubyScope) {
	method := n.field("method").text()
	block := n.field("block")
	first := n.field("arguments").child()
	segment := rubyWord(rubyOption(n, "path", "at").or(first))
	if first.is("pair") && first.field("key").is("string") { // as in get "/a" => "a#show"
		segment = rubyWord(first.field("key"))
	}
	path := joinRoute(scope.on(rubyWord(rubyOption(n, "on"))), segment)

	var d *rawDecl
	switch {
	case n.field("receiver").exists() && !block.exists():
		return
	case slices.Contains(rubyRouteMethods, method):
		w.addRoute(n, block, strings.ToUpper(cmp.Or(rubyWord(rubyOption(n, "via")), method)), path)
		return
	case method == "root":
		w.addRoute(n, block, "GET", joinRoute(scope.nested, ""))
		return
	case method == "mount":
		w.addRoute(n, block, method, joinRoute(scope.nested, rubyWord(rubyOption(n, "at").or(first.field("value")))))
		return
	case method == "resource":
		d = w.addRoute(n, block, method, path)
		scope = rubyScopeAt(path)
	case method == "resources":
		d = w.addRoute(n, block, method, path)
		key := cmp.Or(rubyWord(rubyOption(n, "param")), "id")
		scope = rubyScope{
			nested:     joinRoute(path, ":"+rubySingular(rubyWord(first))+"_"+key),
			member:     joinRoute(path, ":"+key),
			collection: path,
		}
	case !block.exists():
		return
	case method == "namespace", method == "scope":
		d = w.add(record.Statement, n, none, block)
		scope = rubyScopeAt(path)
	case method == "member", method == "collection":
		rubyRoutes(w, block.field("body"), rubyScopeAt(scope.on(method)))
		return
	default:
		d = w.add(record.Statement, n, none, block)
	}
	w.within(d, func() { rubyRoutes(w, block.field("body"), scope) })
}

// rubyOption returns the value of a keyword argument of call n.
func rubyOption(n node, keys ...string) node {
	for _, argument := range n.field("arguments").children() {
		if slices.Contains(keys, strings.TrimPrefix(argument.field("key").text(), ":")) {
			return argument.field("value")
		}
	}
	return none
}

// rubyWord returns the text of a symbol, a string or a pattern, or else "".
func rubyWord(n node) string {
	switch n.kind() {
	case "simple_symbol":
		return strings.TrimPrefix(n.text(), ":")
	case "string":
		return n.unquoted()
	case "regex":
		return n.child().text()
	}
	return ""
}

// rubySingular undoes the regular plurals of English.
func rubySingular(plural string) string {
	if stem, ok := strings.CutSuffix(plural, "ies"); ok {
		return stem + "y"
	}
	if strings.HasSuffix(plural, "sses") {
		return strings.TrimSuffix(plural, "es")
	}
	return strings.TrimSuffix(plural, "s")
}
