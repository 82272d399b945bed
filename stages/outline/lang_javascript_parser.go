package outline

// This file starts the parser of JavaScript and TypeScript, and reads its names and lists.
// The parser gives up on syntax that is wrong or rare, and on any that the grammars
// read in a way of their own.

import (
	"slices"
	"strings"

	"irisd/internal/text/lex"
)

// A jsParser builds a tree with the kinds and the fields of tree-sitter's grammars.
type jsParser struct {
	*treeBuilder
	hasTypes, hasJSX bool
	closers          []int
}

func buildJS(b *treeBuilder)  { (&jsParser{treeBuilder: b, hasJSX: true}).program() }
func buildTS(b *treeBuilder)  { (&jsParser{treeBuilder: b, hasTypes: true}).program() }
func buildTSX(b *treeBuilder) { (&jsParser{treeBuilder: b, hasTypes: true, hasJSX: true}).program() }

func (p *jsParser) program() {
	p.tokens = splitAngles(p.text, p.tokens)
	p.closers = p.closingBrackets()
	p.moveTo(0)
	m := p.open()
	for p.next != "" {
		p.statement()
	}
	p.close(m, "program")
}

// splitAngles makes a token of each byte of ">>" and the like, which may close type arguments.
func splitAngles(text string, tokens []lex.Token) []lex.Token {
	split := make([]lex.Token, 0, len(tokens)+len(tokens)/16)
	for _, t := range tokens {
		for text[t.Start] == '>' && t.End > t.Start+1 {
			split = append(split, lex.Token{Start: t.Start, End: t.Start + 1})
			t.Start++
		}
		split = append(split, t)
	}
	return split
}

// closer returns the index of the bracket that closes token i, or 0.
func (p *jsParser) closer(i int) int {
	if i >= len(p.closers) {
		return 0
	}
	return p.closers[i]
}

// bracketed reads a list of items in brackets, and makes a node of it.
func (p *jsParser) bracketed(kind, opener, closer string, item func()) {
	m := p.open()
	p.expect(opener)
	p.list(closer, item)
	p.close(m, kind)
}

// jsSoftKeywords are the lexer's keywords that may be names too.
var jsSoftKeywords = strings.Fields("async of as declare abstract namespace satisfies readonly")

// isName reports whether token i may name a variable.
func (p *jsParser) isName(i int) bool {
	return p.isKind(i, lex.Identifier) || p.isKind(i, lex.Keyword) && slices.Contains(jsSoftKeywords, p.word(i))
}

// isWord reports whether token i may name a property.
func (p *jsParser) isWord(i int) bool { return p.isKind(i, lex.Identifier) || p.isKind(i, lex.Keyword) }

// isString reports whether token i is a string in quotes.
func (p *jsParser) isString(i int) bool {
	return p.isKind(i, lex.String) && hasPrefix(p.word(i), `"`, "'")
}

func (p *jsParser) identifier() {
	p.require(p.isName(p.at) && p.next[0] != '#')
	p.wordAs("identifier")
}

func (p *jsParser) property() {
	if strings.HasPrefix(p.next, "#") {
		p.wordAs("private_property_identifier")
	} else {
		p.wordAs("property_identifier")
	}
}

func (p *jsParser) wordAs(kind string) {
	p.require(p.isWord(p.at) && isASCII(p.next))
	p.leaf(kind)
}
