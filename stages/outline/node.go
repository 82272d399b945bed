package outline

import (
	"slices"
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
)

// A span is the bytes from Start up to End.
type span struct{ Start, End int }

func (s span) holds(inner span) bool { return s.Start <= inner.Start && inner.End <= s.End }

// A node is a syntax node that may be absent. An absent node has no kind, text
// or children, so a language can follow a path without checking each step.
type node struct{ *nodeData }

// none is the absent node.
var none node

// nodeData keeps what has been learnt of a node. Languages ask the same many times
// over, and each question to tree-sitter is a call into C. A node from a treeBuilder
// has no ts: its kind and span are known, and all its children are in knownFields.
type nodeData struct {
	ts   *sitter.Node
	tree *tree

	// Each of these is zero until it is asked for.
	knownKind     string
	knownSpan     span
	knownChildren []node
	knownFields   []field
	knownPrevious node
}

type field struct {
	name  string
	child node
}

type tree struct {
	text   string
	gaps   gaps
	cursor *sitter.TreeCursor
	nodes  map[*sitter.Node]*nodeData
	kinds  map[sitter.Symbol]string
	// enteredCut says that the children of a node were asked for, but had been cut out.
	enteredCut bool
}

// node returns the one node that stands for ts, which may be nil.
func (t *tree) node(ts *sitter.Node) node {
	if ts == nil {
		return none
	}
	data := t.nodes[ts]
	if data == nil {
		data = &nodeData{ts: ts, tree: t}
		t.nodes[ts] = data
	}
	return node{data}
}

func (n node) exists() bool { return n != none }

func (n node) kind() string {
	if n == none {
		return ""
	}
	if n.knownKind == "" {
		// The binding would copy the name out of C for each node.
		symbol := n.ts.Symbol()
		if n.tree.kinds[symbol] == "" {
			n.tree.kinds[symbol] = n.ts.Type()
		}
		n.knownKind = n.tree.kinds[symbol]
	}
	return n.knownKind
}

func (n node) is(kinds ...string) bool { return slices.Contains(kinds, n.kind()) }

func (n node) span() span {
	if n == none {
		return span{}
	}
	if n.knownSpan == (span{}) && n.ts != nil {
		n.knownSpan = span{int(n.ts.StartByte()), int(n.ts.EndByte())}
	}
	return n.knownSpan
}

func (n node) text() string {
	if n == none {
		return ""
	}
	s := n.span()
	return n.tree.text[s.Start:s.End]
}

// next returns the named sibling after a node that exists.
func (n node) next() node { return n.tree.node(n.ts.NextNamedSibling()) }

// previous returns the named sibling before a node that exists. tree-sitter searches for
// it from the root, so it is noted when the parent's children are listed.
func (n node) previous() node {
	if n.knownPrevious.exists() {
		return n.knownPrevious
	}
	return n.tree.node(n.ts.PrevNamedSibling())
}

// lines counts the lines that n has in the file, with any that were cut out.
func (n node) lines() int {
	if n == none {
		return 0
	}
	return strings.Count(n.text(), "\n") + 1 + n.tree.gaps.linesIn(n.span())
}

func (n node) field(name string) node {
	if n == none {
		return none
	}
	for _, known := range n.knownFields {
		if known.name == name {
			return known.child
		}
	}
	if n.ts == nil {
		return none
	}
	child := n.tree.node(n.ts.ChildByFieldName(name))
	n.knownFields = append(n.knownFields, field{name, child})
	return child
}

// isCut reports whether n is a pair of braces whose contents were cut out.
func (n node) isCut() bool {
	return strings.HasPrefix(n.text(), "{"+cutMark) && n.childCount() == 0
}

func (n node) childCount() int {
	if n.ts == nil {
		return len(n.knownFields)
	}
	return int(n.ts.NamedChildCount())
}

// children returns the named children, comments aside. The caller may change the slice.
func (n node) children() []node {
	if n == none {
		return nil
	}
	if n.knownChildren == nil {
		named := n.namedChildren()
		for i := 1; i < len(named); i++ {
			named[i].knownPrevious = named[i-1]
		}
		n.knownChildren = slices.DeleteFunc(named, func(child node) bool { return strings.HasSuffix(child.kind(), "comment") })
	}
	return slices.Clone(n.knownChildren)
}

func (n node) namedChildren() []node {
	const few = 8 // up to here, an index is cheaper than a cursor
	count := n.childCount()
	if count > few && n.ts != nil {
		return n.collect(func(c *sitter.TreeCursor) bool { return c.CurrentNode().IsNamed() })
	}
	if count == 0 && n.isCut() {
		n.tree.enteredCut = true
	}
	named := make([]node, count)
	for i := range named {
		if n.ts == nil {
			named[i] = n.knownFields[i].child
		} else {
			named[i] = n.tree.node(n.ts.NamedChild(i))
		}
	}
	return named
}

// fields returns the named children in a field that can repeat.
func (n node) fields(name string) []node {
	if n != none && n.ts == nil {
		var found []node
		for _, known := range n.knownFields {
			if known.name == name {
				found = append(found, known.child)
			}
		}
		return found
	}
	return n.collect(func(c *sitter.TreeCursor) bool { return c.CurrentFieldName() == name && c.CurrentNode().IsNamed() })
}

// hasKeyword reports whether one of n's children, named or not, is the word.
func (n node) hasKeyword(word string) bool {
	return slices.ContainsFunc(n.allChildren(), func(child node) bool { return child.text() == word })
}

// allChildren returns the children with keywords, punctuation and comments.
func (n node) allChildren() []node {
	return n.collect(func(*sitter.TreeCursor) bool { return true })
}

// collect returns the children that keep accepts. It uses a cursor, because
// fetching children by index takes quadratic time.
func (n node) collect(keep func(*sitter.TreeCursor) bool) []node {
	if n == none {
		return nil
	}
	var kept []node
	c := n.tree.cursor
	c.Reset(n.ts)
	for more := c.GoToFirstChild(); more; more = c.GoToNextSibling() {
		if keep(c) {
			kept = append(kept, n.tree.node(c.CurrentNode()))
		}
	}
	return kept
}

// child returns the first named child of one of the kinds, or of any kind if
// none is given.
func (n node) child(kinds ...string) node {
	for _, c := range n.children() {
		if len(kinds) == 0 || c.is(kinds...) {
			return c
		}
	}
	return none
}

// find returns the outermost nodes of the kinds at or below n. It is meant for
// small subtrees, such as a list of names.
func (n node) find(kinds ...string) []node {
	var found []node
	for stack := []node{n}; len(stack) > 0; {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if top.is(kinds...) {
			found = append(found, top)
			continue
		}
		children := top.children()
		slices.Reverse(children)
		stack = append(stack, children...)
	}
	return found
}

// or returns n, or other if n is absent.
func (n node) or(other node) node {
	if n.exists() {
		return n
	}
	return other
}

// A syntaxError is code that the parser skipped, or the place of a missing token.
type syntaxError struct {
	span
	// places are the offsets at which the cause may lie. There is at least one.
	places []int
}

// syntaxErrors returns up to maxErrors errors at or below n, each before those inside it.
func (n node) syntaxErrors() []syntaxError {
	if !n.ts.HasError() {
		return nil
	}
	var found []syntaxError
	for stack := []node{n}; len(stack) > 0 && len(found) < maxErrors; {
		top := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		broken := top.collect(func(c *sitter.TreeCursor) bool {
			// For a stray character, IsError is true but HasError is not.
			return c.CurrentNode().HasError() || c.CurrentNode().IsError()
		})
		if s := top.span(); top.ts.IsError() {
			found = append(found, syntaxError{s, append(top.looseTokens(), s.Start, s.End)})
		} else if len(broken) == 0 { // A token is missing.
			found = append(found, syntaxError{s, []int{max(s.Start, s.End-1)}})
		}
		slices.Reverse(broken)
		stack = append(stack, broken...)
	}
	return found
}

// looseTokens returns the offsets of the keywords and punctuation in an error. An
// error may span the whole file. The constructs that were complete are nodes in
// it, and the tokens of those that were not lie loose.
func (n node) looseTokens() []int {
	var offsets []int
	for _, child := range n.allChildren() {
		if !child.ts.IsNamed() && strings.TrimSpace(child.text()) != "" {
			offsets = append(offsets, child.span().Start)
		}
	}
	return offsets
}

// firstError returns the place of the first error that has no other inside it.
func firstError(errors []syntaxError) int {
	i := 0
	for i+1 < len(errors) && errors[i].holds(errors[i+1].span) {
		i++
	}
	return errors[i].places[0]
}

func texts(nodes []node) []string {
	out := make([]string, len(nodes))
	for i, n := range nodes {
		out[i] = n.text()
	}
	return out
}

// unquoted returns the text of a string literal without its quotes.
func (n node) unquoted() string {
	if strings.HasPrefix(n.text(), "<") {
		return strings.Trim(n.text(), "<>")
	}
	return strings.Trim(n.text(), "\"'`")
}
