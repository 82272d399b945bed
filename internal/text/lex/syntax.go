// Package lex splits source into tokens, given a small description of the
// language.
//
// It knows comments, strings and words, and no grammar. It accepts any input,
// in linear time, and every byte but white space ends up in exactly one token.
package lex

import (
	"cmp"
	"slices"
	"strings"
)

// A Kind classifies a token.
type Kind uint8

// The kinds of token. Operator includes brackets and other punctuation.
const (
	Operator Kind = iota
	Identifier
	Keyword
	Number
	String
	Comment
)

func (k Kind) String() string {
	return [...]string{"operator", "identifier", "keyword", "number", "string", "comment"}[k]
}

// A Token is the bytes from Start up to End.
type Token struct {
	Start, End int32
	Kind       Kind
}

// Text returns the token's part of src.
func (t Token) Text(src string) string { return src[t.Start:t.End] }

// A Syntax describes a language's tokens.
type Syntax struct {
	// Keywords are separated by white space.
	Keywords string
	// WordBytes may stand in a word, beside letters, digits and underscores.
	WordBytes string
	// WordEnd, if set, may lengthen a word, as Ruby's "empty?" needs.
	WordEnd  func(src string, start, end int) int
	Comments []Delimiters
	Strings  []Delimiters
	// Special recognises what the tables cannot describe. It is tried first,
	// wherever a token begins with one of SpecialBytes.
	Special      Matcher
	SpecialBytes string
	// Literal is tried after Special, at the same bytes. It is for strings whose
	// delimiters no table can list, such as heredocs. It describes the string that
	// begins at src[at], or returns an empty Open if none does.
	Literal func(src string, at int, before []Token) Delimiters
}

// A Matcher returns the end and the kind of the token that begins at src[at],
// or an end of 0 to leave it to the tables. It is given the tokens so far.
type Matcher func(src string, at int, before []Token) (end int, kind Kind)

// Delimiters describe one form of comment or string.
type Delimiters struct {
	// A comment without Close runs to the end of its line.
	Open, Close string
	// Nests lets a comment hold others of its form. It lets a string such as
	// %(a (b) c) hold pairs of the brackets that enclose it.
	Nests bool
	// Raw makes a backslash an ordinary character in a string.
	Raw bool
	// Multiline lets a string hold line ends.
	Multiline bool
	// Hole opens an interpolation, such as "${". The code in the hole runs up to
	// the matching bracket. A Hole of one character is plain text when doubled.
	Hole string
	// Variables makes an identifier of the name after "$" or "${" in a string.
	Variables bool
	// Heredoc says that a Literal's text begins on the next line, and ends with
	// a line that holds only Close. With no such line, Open opens nothing.
	Heredoc bool
}

// A Lexer is a compiled Syntax. It is safe for concurrent use.
type Lexer struct {
	syntax Syntax
	// These tables are indexed by a byte, which is the first of an opener or a keyword.
	word     [256]bool
	special  [256]bool
	openers  [256][]opener
	keywords [256][]string
}

type opener struct {
	Delimiters
	kind Kind
}

// New compiles a syntax.
func New(syntax Syntax) *Lexer {
	l := &Lexer{syntax: syntax}
	for c := range l.word {
		l.word[c] = IsWordByte(byte(c)) || strings.IndexByte(syntax.WordBytes, byte(c)) >= 0
		l.special[c] = strings.IndexByte(syntax.SpecialBytes, byte(c)) >= 0
	}
	for keyword := range strings.FieldsSeq(syntax.Keywords) {
		l.keywords[keyword[0]] = append(l.keywords[keyword[0]], keyword)
	}
	for _, d := range syntax.Comments {
		l.openers[d.Open[0]] = append(l.openers[d.Open[0]], opener{d, Comment})
	}
	for _, d := range syntax.Strings {
		l.openers[d.Open[0]] = append(l.openers[d.Open[0]], opener{d, String})
	}
	for _, openers := range l.openers {
		slices.SortStableFunc(openers, func(a, b opener) int { return cmp.Compare(len(b.Open), len(a.Open)) })
	}
	return l
}

// IsWordByte reports whether c may stand in a name in every language. All of
// Unicode beyond ASCII is taken for letters.
func IsWordByte(c byte) bool {
	return c == '_' || c >= 0x80 || isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z'
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// ByteAt returns src[at], or 0 outside src.
func ByteAt(src string, at int) byte {
	if at < 0 || at >= len(src) {
		return 0
	}
	return src[at]
}
