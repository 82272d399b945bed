package schema

import (
	"encoding/json"
	"net/url"
	"slices"
	"strconv"
	"strings"
)

// A reader turns a document into nodes. It stops at its first error.
type reader struct {
	document any
	rootAt   string
	// oldDraft is set if the schema declares draft 7 or an earlier one. upgraded is
	// set if keywords were rewritten, so that $schema must name the newest draft.
	oldDraft, upgraded bool

	nodes      map[string]*node // by their pointers in the original
	named      map[string]*node // by the URLs of their ids and anchors
	references []reference
	warnings   []Warning
	err        error
}

// read returns the standard form of the document that was found at a pointer.
func read(document any, at string) (*node, []Warning, error) {
	r := &reader{document: document, rootAt: at, nodes: map[string]*node{}, named: map[string]*node{}}
	r.oldDraft = strings.Contains(as[string](as[*object](document).get("$schema")), "/draft-0")
	base := &url.URL{Scheme: "schema", Host: "irisd", Path: "/"}
	root := r.node(document, at, base)
	r.named[base.String()] = root
	r.link(root)
	if r.err != nil {
		return nil, nil, r.err
	}
	if r.upgraded && root.has("$schema") {
		root.set("$schema", "https://json-schema.org/draft/2020-12/schema")
	}
	return root, r.warnings, checkExpansion(root)
}

func (r *reader) fail(at, format string, args ...any) {
	if r.err == nil {
		r.err = errorAt(at, format, args...)
	}
}

func (r *reader) node(value any, at string, base *url.URL) *node {
	n := &node{at: at, originalName: map[string]string{}}
	r.nodes[at] = n
	if len(r.nodes) > maxSubschemas {
		r.fail(r.rootAt, "it has more than %d subschemas; make it smaller", maxSubschemas)
	}
	if len(at) > maxPointer {
		r.fail(at, "the path is longer than %d bytes; use shorter names", maxPointer)
	}
	if r.err != nil {
		return n
	}
	switch value := value.(type) {
	case bool:
		n.boolean = true
		n.isFalse = !value
	case *object:
		r.fill(n, value, base)
	default:
		r.fail(at, "a schema must be an object or a boolean, not %.40s", encode(value))
	}
	return n
}

// fill gives n the keywords of the object as it was written, in their standard form.
func (r *reader) fill(n *node, written *object, base *url.URL) {
	for name, value := range written.all() {
		standard := standardName(name)
		if value == nil && standard != "const" && standard != "default" {
			continue // SDKs write null for a field that is not set
		}
		if n.has(standard) {
			r.fail(childPointer(n.at, name), "%s is given twice; keep one spelling", standard)
		}
		n.set(standard, value)
		if standard != name {
			n.originalName[standard] = name
		}
	}
	r.upgrade(n)
	base = r.identify(n, base)
	for name, value := range n.all() {
		n.set(name, r.content(n, name, value, base))
	}
	if r.err != nil {
		return
	}
	r.readType(n)
	readOpenAPI(n)
	if as[bool](written.get("nullable")) {
		n = admitNull(n)
	}
	if n.has("$ref") {
		r.references = append(r.references, reference{n, base})
	}
}

// content checks the value of a keyword, and reads the subschemas in it.
func (r *reader) content(n *node, name string, value any, base *url.URL) any {
	at := n.pointer(name)
	holds := keywords[name].holds
	if digits, ok := value.(string); ok && holds == count {
		if i, err := strconv.ParseUint(digits, 10, 63); err == nil { // as protobuf writes an int64
			value = json.Number(strconv.FormatUint(i, 10))
		}
	}
	if want := holds.expected(value); want != "" {
		r.fail(at, "%s must be %s, not %.40s", name, want, encode(value))
		return value
	}
	switch holds {
	case oneSchema:
		return r.node(value, at, base)
	case schemaList:
		list := []any{}
		for i, member := range as[[]any](value) {
			list = append(list, r.node(member, childPointer(at, strconv.Itoa(i)), base))
		}
		return list
	case schemaMap:
		members := &object{}
		for key, member := range as[*object](value).all() {
			members.set(key, r.node(member, childPointer(at, key), base))
			n.size += len(key)
		}
		return members
	case texts:
		value = arrayOf(distinct(listOf[string](value)))
	}
	n.size += len(name) + len(encode(value))
	return value
}

// expected describes the kind of value that was needed, or returns "" if value is one.
func (c content) expected(value any) string {
	is := typeOf(value)
	list := as[[]any](value)
	switch {
	case c == text && is != "string":
		return "a string"
	case c == flag && is != "boolean":
		return "true or false"
	case c == number && is != "number" && is != "integer":
		return "a number"
	case c == count && (is != "integer" || rational(value).Sign() < 0):
		return "a whole number from 0 up"
	case c == values && is != "array":
		return "an array"
	case c == texts && (is != "array" || slices.ContainsFunc(list, func(v any) bool { return typeOf(v) != "string" })):
		return "an array of strings"
	case c == schemaList && len(list) == 0:
		return "an array of one schema or more"
	case c == schemaMap && is != "object":
		return "an object of schemas"
	}
	return ""
}

func (r *reader) readType(n *node) {
	if !n.has("type") {
		return
	}
	written, isList := n.get("type").([]any)
	if !isList {
		written = []any{n.get("type")}
	}
	var types []string
	for _, value := range written {
		name := strings.ToLower(as[string](value))
		if name == "type_unspecified" || name == "any" {
			n.remove("type")
			return
		}
		if !slices.Contains(allTypes, name) {
			r.fail(n.pointer("type"), "%.40s is not a type; use one of %s", encode(value), strings.Join(allTypes, ", "))
		}
		types = append(types, name)
	}
	if isList {
		n.set("type", arrayOf(distinct(types)))
	} else {
		n.set("type", types[0])
	}
}

// types returns what n's type keyword lists.
func (n *node) types() []string {
	if name, ok := n.get("type").(string); ok {
		return []string{name}
	}
	return listOf[string](n.get("type"))
}

// distinct returns list without its repeats.
func distinct[T comparable](list []T) []T {
	var kept []T
	seen := map[T]bool{}
	for _, member := range list {
		if !seen[member] {
			kept = append(kept, member)
			seen[member] = true
		}
	}
	return kept
}
