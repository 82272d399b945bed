package outline

// This file serves the formats that hold code of other languages, such as
// components and notebooks. Each stretch of code is lexed and parsed alone, so
// nothing around it can mislead the lexer or the grammar.

import (
	"fmt"

	"irisd/internal/record"
	"irisd/internal/source/secret"
	"irisd/internal/text/lex"
)

// A zone is a stretch of a file that has one set of rules for its tokens.
type zone struct {
	span
	// language is that of the code here. Without one, the zone is one comment,
	// or else it is split into words and signs, so that each can be searched for.
	language *Language
	// kind is that of the words, if there is no language.
	kind lex.Kind
}

var zoneLexer = lex.New(lex.Syntax{})

func (r zone) appendTokens(tokens []lex.Token, text string) []lex.Token {
	var found []lex.Token
	switch {
	case r.language != nil:
		found = r.language.Tokens(text[r.Start:r.End])
	case r.kind == lex.Comment:
		return append(tokens, r.asToken(lex.Comment))
	default:
		found = zoneLexer.Tokens(text[r.Start:r.End])
	}
	for _, t := range found {
		if r.language == nil && (r.kind == lex.String || t.Kind == lex.Identifier) {
			t.Kind = r.kind
		}
		t.Start += int32(r.Start)
		t.End += int32(r.Start)
		tokens = append(tokens, t)
	}
	return tokens
}

func (r zone) asToken(kind lex.Kind) lex.Token {
	return lex.Token{Start: int32(r.Start), End: int32(r.End), Kind: kind}
}

func tokensOfZones(text string, zones []zone) []lex.Token {
	var tokens []lex.Token
	for _, r := range zones {
		tokens = r.appendTokens(tokens, text)
	}
	return tokens
}

// tokensToMask is like Tokens, but keeps text and shell commands whole, as
// literals. A secret cannot be told from the words that it splits into.
func (l *Language) tokensToMask(text string) []lex.Token {
	if l.zones == nil {
		return l.Tokens(text)
	}
	var tokens []lex.Token
	for _, r := range l.zones(text) {
		if r.kind == lex.String || r.language != nil && r.language.masking == secret.Shell {
			tokens = append(tokens, r.asToken(lex.String))
		} else {
			tokens = r.appendTokens(tokens, text)
		}
	}
	return tokens
}

func (f *File) assemble() (*rawFile, error) {
	found, err := f.language.assemble(f.Text)
	if err != nil {
		return nil, err
	}
	found.normalize(len(f.Text))
	return found, nil
}

// addCode adds the declarations of code that begins at the given offset of the file.
func (f *rawFile) addCode(l *Language, code string, offset int) error {
	found, err := l.newFile(code).bestReading()
	if err != nil {
		return err
	}
	if found.Broken && !f.Broken {
		f.Broken = true
		f.ErrorAt = offset + found.ErrorAt
	}
	for _, d := range found.Decls {
		d.move(func(at int) int { return offset + at })
		f.Decls = append(f.Decls, d)
	}
	if len(f.Decls) > maxDeclarations {
		return record.Skip(fmt.Sprintf("has more declarations than the limit of %d", maxDeclarations))
	}
	return nil
}

// addOpaque makes one statement of a stretch that no grammar reads.
func (f *rawFile) addOpaque(syntax, text string, whole span) {
	head := span{whole.Start, lex.LineEnd(text[:whole.End], whole.Start)}
	f.Decls = append(f.Decls, rawDecl{Kind: record.Statement, Syntax: syntax, NameAt: whole.Start, Whole: whole, Head: head})
}
