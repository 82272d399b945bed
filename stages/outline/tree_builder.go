package outline

// This file makes syntax trees without tree-sitter. That is many times faster, and
// needs no process of its own. The language's visit function walks them as it
// does the grammar's, so they must agree in all that it looks at.

import (
	"slices"
	"strings"

	"irisd/internal/text/lex"
)

// No parent process watches this work, so these limits bound its memory and keep
// its time linear. A text that passes one is left to the grammar.
const (
	maxBuiltText    = 1 << 20
	rereadsPerToken = 4
	visitsPerToken  = 8
)

// A treeBuilder is a parser that makes nodes, from the leaves up.
type treeBuilder struct {
	tokenParser
	tree *tree
	// pending are the nodes that have no parent yet.
	pending []field
	// reread counts the tokens that lookAhead has gone back over.
	reread int
}

// A mark is the place where a node begins.
type mark struct{ token, pending int }

// walkBuiltTree does a job without the grammar, or returns nil.
func walkBuiltTree(l *Language, job parseJob) *rawFile {
	if l.build == nil || len(job.Text) > maxBuiltText || strings.Contains(job.Text, "\x00") {
		return nil
	}
	b := newTreeBuilder(l, job)
	l.build(b)
	if b.failed {
		return nil
	}
	w := &walker{language: l, root: b.last(), gaps: job.Gaps, maxVisits: visitsPerToken * (len(b.tokens) + 1)}
	w.each(w.root)
	if !w.withinLimits() {
		return nil
	}
	w.file.NeedsCuts = b.tree.enteredCut
	w.file.Decls = w.declarations()
	w.file.normalize(len(job.Text))
	return &w.file
}

func newTreeBuilder(l *Language, job parseJob) *treeBuilder {
	b := &treeBuilder{tree: &tree{text: job.Text, gaps: job.Gaps}}
	b.text = job.Text
	b.tokens = slices.DeleteFunc(l.Tokens(job.Text), func(t lex.Token) bool { return t.Kind == lex.Comment })
	return b
}

func (b *treeBuilder) open() mark { return mark{b.at, len(b.pending)} }

// close makes a node of what was read since m. The nodes made since then are its children.
func (b *treeBuilder) close(m mark, kind string) {
	if b.failed {
		return
	}
	data := &nodeData{tree: b.tree, knownKind: kind, knownFields: slices.Clone(b.pending[m.pending:])}
	if b.at > m.token {
		data.knownSpan = b.since(m.token)
	}
	b.pending = append(b.pending[:m.pending], field{child: node{data}})
}

// leaf makes a node of the next token.
func (b *treeBuilder) leaf(kind string) {
	m := b.open()
	b.take()
	b.close(m, kind)
}

// last returns the node that was made last.
func (b *treeBuilder) last() node {
	if b.failed {
		return none
	}
	return b.pending[len(b.pending)-1].child
}

// label puts the node that was made last in a field of its parent.
func (b *treeBuilder) label(name string) {
	if !b.failed {
		b.pending[len(b.pending)-1].name = name
	}
}

// field reads one node, and puts it in a field of its parent.
func (b *treeBuilder) field(name string, read func()) {
	read()
	b.label(name)
}

// discard reads what the outline never looks into, and keeps no node of it.
func (b *treeBuilder) discard(read func()) {
	before := len(b.pending)
	read()
	b.pending = b.pending[:before]
}

// nested runs read, unless the recursion is too deep. Each cycle of calls must pass through it.
func (b *treeBuilder) nested(read func()) {
	b.nesting++
	b.require(b.nesting < maxDepth)
	if !b.failed {
		read()
	}
	b.nesting--
}

// lookAhead reports whether read would succeed, and stays where it is.
func (b *treeBuilder) lookAhead(read func()) bool {
	if b.failed {
		return false
	}
	start := b.at
	b.discard(read)
	succeeded := !b.failed
	if succeeded {
		b.reread += b.at - start
	} else {
		b.reread += b.failedAt - start
	}
	b.failed = false
	b.moveTo(start)
	b.require(b.reread <= rereadsPerToken*len(b.tokens))
	return succeeded && !b.failed
}

// startsLine reports whether the next token is the first on its line.
func (b *treeBuilder) startsLine() bool { return b.beginsLine(b.at) }

// peek returns the token that is n places after the next one.
func (b *treeBuilder) peek(n int) string { return b.word(b.at + n) }
