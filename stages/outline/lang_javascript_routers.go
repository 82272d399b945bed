package outline

// This file tells routers from the clients of HTTP, which have the same methods,
// by their names and by where a file gets them from.

import (
	"regexp"
	"slices"
	"strings"
)

var (
	jsRouterName = regexp.MustCompile(`(?i)route|^(app|server|fastify|instance)$`)
	// jsRouterSource matches a function, a class or a module that gives a router.
	jsRouterSource = regexp.MustCompile(`(?i)(router|routes|express|hono|fastify|koa|polka|elysia|server|app)(\.[cm]?[jt]s)?$`)
	jsHandlerName  = regexp.MustCompile(`(?i)handle|controller|ctr?l\b|middleware`)
)

// A jsBinding is what the declaration of a name says about its value.
type jsBinding struct {
	isRouter, isClient, isFunction bool
	path                           string
}

// jsBindingOf looks a name up among the file's outer declarations.
func jsBindingOf(w *walker, name string) jsBinding {
	if w.jsBindings == nil {
		w.jsBindings = jsBindingsIn(w.root)
	}
	return w.jsBindings[name]
}

func jsBindingsIn(root node) map[string]jsBinding {
	bindings := map[string]jsBinding{}
	for _, n := range root.find("import_statement", "function_declaration", "variable_declarator") {
		switch n.kind() {
		case "import_statement":
			imported := jsBinding{isRouter: jsRouterSource.MatchString(n.field("source").unquoted())}
			for _, name := range n.find("identifier") {
				bindings[name.text()] = imported
			}
		case "function_declaration":
			bindings[n.field("name").text()] = jsBinding{isFunction: true}
		default:
			value := jsUnwrap(n.field("value"))
			for value.is("assignment_expression") {
				value = jsUnwrap(value.field("right"))
			}
			bindings[n.field("name").text()] = jsBinding{
				isRouter:   jsMakesRouter(jsChain(value)),
				isClient:   value.field("function").text() == "axios.create",
				isFunction: jsFunctionIn(value).exists(),
				path:       jsRoutePath(value),
			}
		}
	}
	return bindings
}

// jsMakesRouter reports whether one of the calls is such as express() or new Router().
func jsMakesRouter(calls []node) bool {
	return slices.ContainsFunc(calls, func(call node) bool {
		callee := call.field("function").or(call.field("constructor"))
		name := callee.field("property").or(callee)
		if name.text() == "require" {
			return jsRouterSource.MatchString(jsRequired(call))
		}
		return strings.HasSuffix(name.kind(), "identifier") && jsRouterSource.MatchString(name.text())
	})
}

func jsIsRouter(w *walker, name string) bool {
	binding := jsBindingOf(w, name)
	return binding.isRouter || jsRouterName.MatchString(name) && !binding.isClient
}

// jsIsHandler reports whether an argument wraps a function, or names one.
func jsIsHandler(w *walker, argument node) bool {
	name := argument.field("function").or(argument)
	return jsHandlerIn(argument).exists() || jsBindingOf(w, argument.text()).isFunction ||
		name.is("identifier", "member_expression") && jsHandlerName.MatchString(name.text())
}
