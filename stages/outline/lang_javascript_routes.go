package outline

// This file finds routes: the calls of Express and its kin, and tables of objects.

import (
	"slices"
	"strings"
	"sync"

	"irisd/internal/record"
)

var (
	jsRouteMethods = strings.Fields("get post put patch delete del head options all ws use")
	// The clients of HTTP have the same methods as its servers.
	jsClients = strings.Fields("$ jQuery $http axios http https request superagent supertest agent client cy fetchMock nock")
	// An object with a path is a route if it has one of these keys too.
	jsRouteTargets = strings.Fields("handler component components Component element lazy loader loadChildren loadComponent redirect redirectTo")
)

// jsRoutes records the routes in a chain of calls, such as app.get("/a", f) or
// app.route("/a").get(f).put(g), and reports whether there were any. The first
// and last reach to the ends of whole.
func jsRoutes(w *walker, whole, chain node) bool {
	calls := jsChain(chain)
	if len(calls) == 0 {
		return false
	}
	callee := calls[0].field("function")
	receiver := callee.field("object").or(callee)
	receiver = receiver.field("property").or(receiver)
	if slices.Contains(jsClients, receiver.text()) {
		return false
	}
	standsAlone := whole.child().span() == chain.span() && !w.inside(record.Function, record.Statement)

	var routes []*rawDecl
	var shared []string // the paths given to route()
	isRouter := sync.OnceValue(func() bool { return jsMakesRouter(calls[:1]) || jsIsRouter(w, receiver.text()) })
	for _, call := range calls {
		method := call.field("function").field("property")
		arguments := call.field("arguments").children()
		if method.text() == "route" && len(arguments) == 1 {
			shared = jsRoutePaths(w, arguments[0])
		}
		if len(arguments) == 0 || !slices.Contains(jsRouteMethods, method.text()) {
			continue
		}
		paths := shared
		if len(arguments) > 1 {
			if own := jsRoutePaths(w, arguments[0]); len(own) > 0 {
				paths = own
			}
		}
		if len(paths) == 0 {
			continue
		}
		last := arguments[len(arguments)-1]
		if jsIsLiteral(last) && !last.is("array") && !jsHasMethods(last) {
			continue
		}
		// By its form alone, api.post("/a", b) may as well be a request as a route.
		isRoute := jsIsFunction(last) || isRouter() ||
			standsAlone && (len(shared) > 0 || method.text() == "use" || jsIsHandler(w, last))
		if !isRoute {
			continue
		}
		body := jsHandlerIn(call).field("body")
		beginsAtMethod := len(routes) > 0 || whole == chain
		for _, path := range paths {
			d := w.addRoute(call, body, jsRouteMethod(method.text()), path)
			d.NameAt = method.span().Start
			if beginsAtMethod {
				d.Whole.Start = d.NameAt
				d.Head.Start = d.NameAt
			}
			routes = append(routes, d)
		}
	}
	if whole != chain {
		stretch(routes, whole)
	}
	return len(routes) > 0
}

func jsRouteMethod(name string) string {
	if name == "del" {
		return "DELETE"
	}
	return strings.ToUpper(name)
}

// jsRoutePaths returns the path that n spells or names, or those in a list.
func jsRoutePaths(w *walker, n node) []string {
	const maxPaths = 32 // Each is repeated for every method of a chain.
	elements := []node{n}
	if n.is("array") {
		elements = n.children()
	}
	var paths []string
	for _, element := range elements[:min(len(elements), maxPaths)] {
		path := jsRoutePath(element)
		if element.is("identifier") {
			path = jsBindingOf(w, element.text()).path
		}
		if path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// jsRoutePath returns the path that n spells, or "". A sum is written as a
// template would be, so BASE + "/a" gives "${BASE}/a".
func jsRoutePath(n node) string {
	if n.is("regex") || n.is("string", "template_string") && hasPrefix(n.unquoted(), "/", "*", "${") {
		return n.unquoted()
	}
	var terms []node
	for ; n.is("binary_expression") && n.field("operator").text() == "+"; n = n.field("left") {
		terms = append(terms, n.field("right"))
	}
	var path strings.Builder
	hasSlash := false
	for _, term := range slices.Backward(append(terms, n)) {
		if term.is("string", "template_string") {
			path.WriteString(term.unquoted())
			hasSlash = hasSlash || strings.HasPrefix(term.unquoted(), "/")
		} else if len(terms) > 0 {
			path.WriteString("${" + singleSpaced(term.text()) + "}")
		}
	}
	if !hasSlash || !hasPrefix(path.String(), "/", "${") {
		return ""
	}
	return shorten(path.String(), maxName, false)
}

// jsBody records the members of function d. Routes are listed however few they are.
func jsBody(w *walker, d *rawDecl, body node) {
	if body.isCut() {
		return // jsCuts has seen that it has none.
	}
	if found := w.during(func() { w.factoryMembers(d, body) }); len(found) > 0 || d.Kind == record.Statement && d.Depth > 0 {
		return
	}
	w.within(d, func() {
		for _, statement := range body.children() {
			if !statement.is("expression_statement") {
				continue
			}
			call := statement.child()
			if table := call.field("arguments").child(); jsIsRouteTable(table) {
				jsRouteTable(w, table, "")
			} else {
				jsRoutes(w, statement, call)
			}
		}
	})
}

// jsProperty returns the value of a key in an object literal.
func jsProperty(object node, keys ...string) node {
	for _, property := range object.children() {
		key := property.field("key").or(property.field("name")).or(property)
		if slices.Contains(keys, key.unquoted()) {
			return jsUnwrap(property.field("value").or(property))
		}
	}
	return none
}

// jsIsRouteTable reports whether n is an object that describes a route, or an array with one.
func jsIsRouteTable(n node) bool {
	if n.is("array") {
		return slices.ContainsFunc(n.children(), jsIsRouteTable)
	}
	if !n.is("object") || !jsProperty(n, "path", "url").is("string", "template_string") {
		return false
	}
	return jsProperty(n, jsRouteTargets...).exists() || jsIsRouteTable(jsProperty(n, "children"))
}

func jsRouteTable(w *walker, n node, prefix string) {
	if n.is("array") {
		for _, element := range n.children() {
			if jsIsRouteTable(element) {
				jsRouteTable(w, element, prefix)
			}
		}
		return
	}
	path := jsProperty(n, "path", "url").unquoted()
	if !strings.HasPrefix(path, "/") {
		path = joinRoute(prefix, path)
	}
	var methods []string
	for _, method := range jsProperty(n, "method").find("string") {
		methods = append(methods, strings.ToUpper(method.unquoted()))
	}
	children := jsProperty(n, "children")
	d := w.addRoute(n, children.or(jsProperty(n, "handler").field("body")), strings.Join(methods, ","), path)
	if children.is("array") {
		w.within(d, func() { jsRouteTable(w, children, path) })
	}
}
