package outline

import (
	"strings"

	sitter "github.com/smacker/go-tree-sitter"
)

// hasKeyword reports whether one of n's children, named or not, is the word.
func (n node) hasKeyword(word string) bool {
	return len(n.collect(func(c *sitter.TreeCursor) bool { return node{c.CurrentNode(), n.tree}.text() == word })) > 0
}

// skipLeading begins d's signature after the annotations, of the given kinds,
// that the list of modifiers opens with.
func (d *rawDecl) skipLeading(modifiers node, kinds ...string) {
	for _, c := range modifiers.collect(func(*sitter.TreeCursor) bool { return true }) {
		switch {
		case c.is(kinds...):
			d.Head.Start = c.span().End
		case !strings.HasSuffix(c.kind(), "comment"):
			return
		}
	}
}
