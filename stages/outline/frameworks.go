package outline

import (
	"strings"

	"irisd/internal/record"
)

// These are the Syntax of declarations that frameworks make out of calls.
const (
	// A route's name is its method, if it has one, and its path, as in "GET /parcels".
	RouteSyntax = "route"
	// Suites, tests and their hooks are statements. A title follows the first word.
	SuiteSyntax = "test_suite"
	TestSyntax  = "test_case"
	HookSyntax  = "test_hook"
)

// addRoute records n as a route. Its signature ends where body begins.
func (w *walker) addRoute(n, body node, method, path string) *rawDecl {
	d := w.add(record.Function, n, none, body)
	d.Syntax = RouteSyntax
	d.Name = strings.TrimSpace(method + " " + path)
	d.Owner = ""
	return d
}

// joinRoute puts the path of a route after that of the routes around it.
func joinRoute(prefix, path string) string {
	joined := strings.TrimSuffix(prefix, "/") + "/" + strings.TrimPrefix(path, "/")
	return shorten("/"+strings.Trim(joined, "/"), maxName, false)
}
