package kwic

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"sort"
	"strings"

	"irisd/internal/lex"
	"irisd/internal/record"
	"irisd/stages/outline"
)

// Kinds returns the names of the kinds of token.
func Kinds() []string {
	var names []string
	for kind := lex.Operator; kind <= lex.Comment; kind++ {
		names = append(names, kind.String())
	}
	return names
}

// A Query is a record.Query that has been checked and compiled.
type Query struct {
	record.Query
	pattern *regexp.Regexp // nil for a query of tokens
	// A file with a use has each of words as a whole run of word bytes, in some
	// case. It has each of pieces too, once it is lower-cased if folded is set.
	words, pieces []string
	folded        bool
}

// Compile checks a query.
func Compile(q record.Query) (*Query, error) {
	if strings.TrimSpace(q.Text) == "" {
		return nil, errors.New("the query is blank; give a token, such as a name")
	}
	if q.Context < 0 || q.Context > MaxContext {
		return nil, fmt.Errorf("the context cannot be %d tokens; give 0 to %d", q.Context, MaxContext)
	}
	for _, kind := range q.Kinds {
		if !slices.Contains(Kinds(), kind) {
			return nil, fmt.Errorf("no token is of the kind %q; the kinds are %s", kind, strings.Join(Kinds(), ", "))
		}
	}
	compiled := &Query{Query: q, folded: q.IgnoreCase}
	if !q.Regex {
		compiled.Text = strings.TrimSpace(q.Text)
		compiled.words = strings.FieldsFunc(q.Text, func(r rune) bool { return !isWordRune(r) })
		compiled.pieces = compiled.words
	} else if err := compiled.compilePattern(); err != nil {
		return nil, fmt.Errorf("%w; the syntax is RE2's, where a backslash quotes any of %s", err, `\.+*?()|[]{}^$`)
	}
	if compiled.folded {
		compiled.pieces = slices.Clone(compiled.pieces)
		for i, piece := range compiled.pieces {
			compiled.pieces[i] = strings.ToLower(piece)
		}
	}
	return compiled, nil
}

func (q *Query) compilePattern() error {
	flags, prefix := syntax.Perl&^syntax.OneLine, "(?m)"
	if q.IgnoreCase {
		flags, prefix = flags|syntax.FoldCase, "(?mi)"
	}
	parsed, err := syntax.Parse(q.Text, flags)
	if err != nil {
		return err
	}
	q.words, q.pieces, q.folded = required(parsed)
	q.pattern, err = regexp.Compile(prefix + q.Text)
	return err
}

// mayMatch is a quick test that every text with a use passes.
func (q *Query) mayMatch(text string) bool {
	if q.folded && len(q.pieces) > 0 {
		text = strings.ToLower(text)
	}
	return !slices.ContainsFunc(q.pieces, func(piece string) bool { return !strings.Contains(text, piece) })
}

// A use is the tokens from first to last, in which the match begins at the byte
// offset at.
type use struct{ first, last, at int }

// find returns the uses in text and, if there may be any, its tokens.
func (q *Query) find(language *outline.Language, text string) (uses []use, tokens []lex.Token) {
	switch {
	case !q.mayMatch(text):
	case q.pattern == nil:
		tokens = language.Tokens(text)
		uses = q.findSequence(q.split(language), text, tokens)
	default:
		if matches := q.pattern.FindAllStringIndex(text, -1); matches != nil {
			tokens = language.Tokens(text)
			uses = widen(matches, tokens)
		}
	}
	return slices.DeleteFunc(uses, func(u use) bool {
		return len(q.Kinds) > 0 && !slices.Contains(q.Kinds, tokens[u.first].Kind.String())
	}), tokens
}

// split returns the query's tokens in a language.
func (q *Query) split(language *outline.Language) []string {
	opening := ""
	if language.Name() == "php" {
		opening = "<?php " // without it, the query would be HTML
	}
	var sequence []string
	text := opening + q.Text
	for _, token := range language.Tokens(text) {
		if int(token.Start) >= len(opening) {
			sequence = append(sequence, token.Text(text))
		}
	}
	return sequence
}

func (q *Query) findSequence(sequence []string, text string, tokens []lex.Token) []use {
	same := func(token lex.Token, word string) bool {
		return token.Text(text) == word || q.IgnoreCase && strings.EqualFold(token.Text(text), word)
	}
	var uses []use
	for i, token := range tokens {
		switch end := i + len(sequence); {
		case same(token, q.Text): // some tokens are whole only in their context
			uses = append(uses, use{i, i, int(token.Start)})
		case len(sequence) > 1 && end <= len(tokens) && slices.EqualFunc(tokens[i:end], sequence, same):
			uses = append(uses, use{i, end - 1, int(token.Start)})
		}
	}
	return uses
}

// widen turns each match into the tokens that it touches. One that touches no
// token, or only those of the use before it, adds nothing.
func widen(matches [][]int, tokens []lex.Token) []use {
	var uses []use
	for _, match := range matches {
		first := sort.Search(len(tokens), func(i int) bool { return int(tokens[i].End) > match[0] })
		last := sort.Search(len(tokens), func(i int) bool { return int(tokens[i].Start) >= match[1] }) - 1
		if match[0] < match[1] && first <= last && (uses == nil || last > uses[len(uses)-1].last) {
			uses = append(uses, use{first, last, max(match[0], int(tokens[first].Start))})
		}
	}
	return uses
}
