package outline

// This file steps through tokens, for the parsers that spare ordinary files a grammar.

import (
	"strings"
	"unicode/utf8"

	"irisd/internal/text/lex"
)

// A tokenParser reads a run of tokens without comments. Once it has failed, it
// finds only the end of the run, so that its callers need no checks of their own.
type tokenParser struct {
	editor
	at       int
	next     string // the token at that index, or "" at the end
	failed   bool
	failedAt int // the token at which it did
	nesting  int
}

func (p *tokenParser) moveTo(i int) {
	if p.failed {
		i = len(p.tokens)
	}
	p.at = i
	p.next = p.word(i)
}

func (p *tokenParser) require(ok bool) {
	if !ok && !p.failed {
		p.failed = true
		p.failedAt = p.at
		p.moveTo(len(p.tokens))
	}
}

func (p *tokenParser) take() string {
	word := p.next
	p.require(word != "")
	p.moveTo(p.at + 1)
	return word
}

func (p *tokenParser) accept(word string) bool {
	if p.next != word {
		return false
	}
	p.moveTo(p.at + 1)
	return true
}

func (p *tokenParser) expect(word string) { p.require(p.accept(word)) }

// acceptAttached is accept for the rest of a token that the lexer splits, such as "//".
func (p *tokenParser) acceptAttached(word string) bool {
	return p.next == word && p.gap(p.at) == "" && p.accept(word)
}

// offset returns where the next token begins.
func (p *tokenParser) offset() int {
	if p.next == "" {
		return 0
	}
	return p.start(p.at)
}

// since returns the span of what was read from token first on.
func (p *tokenParser) since(first int) span {
	if p.failed {
		return span{}
	}
	return span{p.start(first), p.end(p.at - 1)}
}

func (p *tokenParser) textSince(first int) string {
	s := p.since(first)
	return p.text[s.Start:s.End]
}

// separated reads one or more items with commas between them.
func (p *tokenParser) separated(item func()) {
	item()
	for p.accept(",") {
		item()
	}
}

// list reads any number of items, and the token that closes them.
func (p *tokenParser) list(closer string, item func()) {
	if !p.accept(closer) {
		item()
		p.restOfList(closer, item)
	}
}

func (p *tokenParser) restOfList(closer string, item func()) {
	for p.accept(",") && p.next != closer {
		item()
	}
	p.expect(closer)
}

// isASCII tells the names that are accepted, since the lexer takes all else for letters.
func isASCII(word string) bool {
	return !strings.ContainsFunc(word, func(r rune) bool { return r >= utf8.RuneSelf })
}

func (p *tokenParser) name() span {
	p.require(p.isKind(p.at, lex.Identifier) && isASCII(p.next))
	p.take()
	return p.since(p.at - 1)
}

func (p *tokenParser) dottedName() string {
	first := p.at
	p.name()
	for p.accept(".") {
		p.name()
	}
	return p.textSince(first)
}
