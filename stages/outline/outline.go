// Package outline turns source into a shallow AST: its declarations, with
// their signatures, comments and references, and nothing of their bodies.
//
// Source with syntax errors outside bodies keeps what parses, and is marked partial.
// Grammars run in child processes, so one that crashes or hangs fails one file.
// This is the only package that imports tree-sitter.
//
// Parse takes these steps:
//
//	limits.go        refuses a text that is too extreme to parse
//	extract.go       reads its tokens, or parses it in a child process; abridge.go cuts out bodies first
//	tree_builder.go  makes the tree of an ordinary script without a child process
//	walker.go        collects what the language's lang_NAME.go finds in the tree
//	bodies.go        gets past the syntax errors that lie in bodies
//	recovery.go      tries other readings of a text with other errors
//	normalize.go     puts the declarations in order
//	signature.go, comments.go, units.go and uses.go complete each declaration
package outline

import (
	"cmp"
	"fmt"
	"slices"
	"sort"

	"irisd/internal/record"
	"irisd/internal/text/glob"
	"irisd/internal/text/lex"
)

// A File is parsed source.
type File struct {
	*record.Outline
	Text   string
	Tokens []lex.Token
	Index  lex.Lines

	language *Language
	// uncut says that signatures are kept whole, however long they are.
	uncut bool
}

// Traits returns the traits of the file's language.
func (f *File) Traits() Traits { return f.language.Traits }

// TokensFrom returns the tokens that begin at or after a byte offset.
func (f *File) TokensFrom(offset int) []lex.Token { return f.Tokens[f.tokenAt(offset):] }

// IsConventional reports whether a name, such as "__init__" in Python, has a
// meaning that every reader of the language knows.
func (f *File) IsConventional(name string) bool {
	return slices.ContainsFunc(f.language.conventional, func(pattern string) bool { return glob.MatchName(pattern, name) })
}

// Parse outlines text, which is UTF-8 with LF line ends. For text past one of
// the limits, the error is a record.Skip.
func (l *Language) Parse(text string) (*File, error) {
	f := l.newFile(text)
	found, err := f.bestReading()
	if err != nil {
		return nil, err
	}
	f.complete(found)
	return f, nil
}

// ParseUncut is Parse for callers that compare signatures: none is cut short, though
// a list of fields still may be.
func (l *Language) ParseUncut(text string) (*File, error) {
	f := l.newFile(text)
	found, err := f.bestReading()
	if err != nil {
		return nil, err
	}
	f.uncut = true
	f.complete(found)
	return f, nil
}

// bestReading finds the declarations, in other ways too if the first meets an error.
func (f *File) bestReading() (*rawFile, error) {
	if err := f.checkText(); err != nil {
		return nil, err
	}
	if f.language.assemble != nil {
		return f.assemble()
	}
	found, err := f.extract()
	if err != nil {
		return nil, err
	}
	if f.language.retry != nil && (found.Broken || found.Repaired) {
		if other := f.language.retry(f); other != nil && (found.Broken || other.definitions() > found.definitions()) {
			found = other
		}
	}
	if found.Broken {
		found = cmp.Or(f.extractWithoutStrayBackslashes(found), found)
	}
	return found, nil
}

func (l *Language) newFile(text string) *File {
	return &File{Text: text, Tokens: l.Tokens(text), Index: lex.SplitLines(text), language: l}
}

// complete makes the outline from what was found in the syntax tree.
func (f *File) complete(found *rawFile) {
	f.Outline = &record.Outline{Language: f.language.name, Lines: f.Index.Count(), Package: found.Package}
	if found.Broken {
		f.Partial = fmt.Sprintf("syntax error, or syntax newer than the parser, on line %d", max(1, f.Index.At(found.ErrorAt)))
	}
	f.Decls = make([]record.Decl, len(found.Decls))
	for i := range found.Decls {
		raw := &found.Decls[i]
		f.Decls[i] = f.locate(raw)
		d := &f.Decls[i]
		if sharesHead(found.Decls, i-maxSharers, i) {
			// Computing it again for each of very many names would take quadratic time.
			d.Signature = f.Decls[i-1].Signature
			d.Head = f.Decls[i-1].Head
		} else {
			d.Signature, d.Head = f.signature(raw)
		}
	}
	// A container must reach to its last member. In a broken file it may not yet,
	// because the lexer has taken those members for a comment.
	for i, parent := range slices.Backward(f.Parents()) {
		if parent >= 0 {
			container := &f.Decls[parent]
			container.End = max(container.End, f.Decls[i].End)
			container.Bottom = container.End
		}
	}
	f.attachComments(found)
	f.numberUnits(found.Decls)
	f.resolveUses(found.Decls)
}

// locate turns a declaration's offsets into lines.
func (f *File) locate(raw *rawDecl) record.Decl {
	d := record.Decl{Kind: raw.Kind, Syntax: raw.Syntax, Name: raw.Name, Owner: raw.Owner, Depth: raw.Depth}
	d.Start, d.End = f.codeLines(raw.Whole)
	d.Line = min(max(f.Index.At(raw.NameAt), d.Start), d.End)
	d.Top = d.Start
	d.Bottom = d.End
	return d
}

// codeLines returns the first and last line of the code in s. Some grammars
// let a node run on over the blank lines and comments behind it.
func (f *File) codeLines(s span) (first, last int) {
	first = f.Index.At(s.Start)
	if i := f.lastCode(s); i >= 0 {
		return first, max(first, f.Index.At(min(int(f.Tokens[i].End), s.End)-1))
	}
	return first, first
}

// lastCode returns the index of the last token of code in s, or -1. A semicolon
// at the start of a line does not count, since it belongs to what follows it.
func (f *File) lastCode(s span) int {
	for i := f.tokenAt(s.End) - 1; i >= 0 && int(f.Tokens[i].End) > s.Start; i-- {
		if t := f.Tokens[i]; t.Kind != lex.Comment && (t.Text(f.Text) != ";" || !f.beginsLine(i)) {
			return i
		}
	}
	return -1
}

// tokenAt returns the index of the first token that begins at or after offset.
func (f *File) tokenAt(offset int) int {
	return sort.Search(len(f.Tokens), func(i int) bool { return int(f.Tokens[i].Start) >= offset })
}
