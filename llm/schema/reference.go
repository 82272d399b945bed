package schema

// This file resolves references, and rejects those that cycle or expand too far.

import (
	"net/url"
	"strconv"
	"strings"
)

// A reference is a $ref, with the URL that it is relative to.
type reference struct {
	from *node
	base *url.URL
}

// identify records the $id and anchors by which n can be referred to, and returns
// the base URL of the references inside it. It removes those keywords, because
// link rewrites every reference as a JSON pointer.
func (r *reader) identify(n *node, base *url.URL) *url.URL {
	name := func(u *url.URL) {
		if other := r.named[u.String()]; other != nil && other != n && u.Fragment != "" {
			r.fail(n.at, "the anchor %.80q is used twice; rename one", u.Fragment)
		}
		r.named[u.String()] = n
	}
	if written := as[string](n.get("$id")); written != "" {
		if id, err := base.Parse(written); err == nil && !strings.HasPrefix(id.Fragment, "/") {
			name(id)
			base = withFragment(id, "")
		}
	}
	for _, keyword := range []string{"$anchor", "$dynamicAnchor"} {
		if anchor := as[string](n.get(keyword)); anchor != "" {
			name(withFragment(base, anchor))
		}
		n.remove(keyword)
	}
	if n.at != r.rootAt {
		n.remove("$id")
		n.remove("$schema")
	}
	return base
}

func withFragment(u *url.URL, fragment string) *url.URL {
	changed := *u
	changed.Fragment = fragment
	changed.RawFragment = ""
	return &changed
}

// link finds the target of each reference, and rewrites the reference as a
// pointer into the standard form.
func (r *reader) link(root *node) {
	for i := 0; i < len(r.references) && r.err == nil; i++ { // the list may grow
		r.references[i].from.target = r.resolve(r.references[i], root)
	}
	if r.err != nil {
		return
	}
	root.setPaths("")
	for _, ref := range r.references {
		ref.from.set("$ref", fragment(ref.from.target.path))
	}
}

func (r *reader) resolve(ref reference, root *node) *node {
	written := as[string](ref.from.get("$ref"))
	at := ref.from.pointer("$ref")
	address, pointer, _ := strings.Cut(written, "#")
	if unescaped, err := url.PathUnescape(pointer); err == nil {
		pointer = unescaped
	}
	u, err := ref.base.Parse(address)
	if err != nil || r.named[u.String()] == nil {
		r.fail(at, "%.200q is outside the schema, and is never loaded; copy it into $defs", written)
		return nil
	}
	var target *node
	if pointer == "" || pointer[0] == '/' {
		target = r.nodeAt(r.named[u.String()].at+pointer, root, u)
	} else {
		target = r.named[withFragment(u, pointer).String()]
	}
	if target == nil {
		r.fail(at, "%.200q names nothing in the schema; correct it, or add the definition", written)
	}
	return target
}

// nodeAt returns the subschema at a pointer into the original. If it lies outside
// the known keywords, as an OpenAPI component does, it is read and added to $defs.
func (r *reader) nodeAt(at string, root *node, base *url.URL) *node {
	if n := r.nodes[at]; n != nil {
		return n
	}
	value := lookUp(r.document, strings.TrimPrefix(at, r.rootAt))
	if value == nil {
		return nil
	}
	if !root.has("$defs") {
		root.set("$defs", &object{})
	}
	n := r.node(value, at, base)
	definitions := as[*object](root.get("$defs"))
	definitions.set(freeName(definitions, at), n)
	return n
}

// freeName returns an unused name for a definition, made from the end of a
// pointer. The name needs no escaping.
func freeName(definitions *object, pointer string) string {
	stem := strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '-' {
			return r
		}
		return '_'
	}, pointer[strings.LastIndex(pointer, "/")+1:])
	if stem == "" {
		stem = "root"
	}
	name := stem
	for i := len(definitions.names); definitions.has(name); i++ {
		name = stem + "_" + strconv.Itoa(i)
	}
	return name
}

func fragment(pointer string) string {
	return "#" + (&url.URL{Fragment: pointer}).EscapedFragment()
}

// setPaths sets the paths of n and of its subschemas.
func (n *node) setPaths(path string) {
	n.path = path
	for _, keyword := range n.names {
		for rest, sub := range n.subschemasOf(keyword) {
			sub.setPaths(childPointer(path, keyword) + rest)
		}
	}
}

// checkExpansion refuses a schema under which checking one value would never
// end, or take too long. It also marks the nodes that lead to recursion.
func checkExpansion(root *node) error {
	counts := map[*node]int{}
	open := map[*node]bool{}
	var visit func(*node) error
	visit = func(n *node) error {
		if _, seen := open[n]; seen {
			return nil
		}
		open[n] = true
		if err := countInPlace(n, counts, 0); err != nil {
			return err
		}
		inPlace, parts := n.applied()
		for _, sub := range append(inPlace, parts...) {
			if err := visit(sub); err != nil {
				return err
			}
			n.recursive = n.recursive || open[sub] || sub.recursive
		}
		open[n] = false
		return nil
	}
	return visit(root)
}

// countInPlace sets n.inPlace, and counts the subschemas that apply to the same
// value as n, directly or not. A count of 0 marks a node whose count is under way,
// so meeting it again shows a cycle.
func countInPlace(n *node, counts map[*node]int, depth int) error {
	if counts[n] > 0 {
		return nil
	}
	if _, underWay := counts[n]; underWay {
		return errorAt(n.at, "its references form a cycle that passes through no property or item; break the cycle")
	}
	if depth > maxNesting {
		return errorAt(n.at, "it ends a chain of more than %d references; shorten the chain", maxNesting)
	}
	counts[n] = 0
	total := 1
	n.inPlace, _ = n.applied()
	for _, sub := range n.inPlace {
		if err := countInPlace(sub, counts, depth+1); err != nil {
			return err
		}
		total += counts[sub]
	}
	counts[n] = total
	if total > maxSubschemas {
		return errorAt(n.at, "its references expand to more than %d subschemas; simplify it", maxSubschemas)
	}
	return nil
}
