package kwic

import (
	"errors"
	"fmt"
	"regexp"
	"regexp/syntax"
	"slices"
	"sort"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/lex"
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

// A Query is a record.ConcordanceQuery that has been checked and compiled.
type Query struct {
	record.ConcordanceQuery
	// Outbound has each file searched as secret.MaskSource gives it, for lines
	// that will leave the machine. What is masked there cannot be found.
	Outbound bool
	// Reserve, if set, is told the size of a large concordance before its lines
	// are made. It may wait for room, or refuse.
	Reserve func(lines int) error

	pattern *regexp.Regexp // nil for a query of tokens
	// A file with a use has each of words as a whole run of word bytes, in some
	// case. It has each of pieces too, once it is lower-cased if folded is set.
	words, pieces []string
	folded        bool
}

// Compile checks a query.
func Compile(q record.ConcordanceQuery) (*Query, error) {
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
	compiled := &Query{ConcordanceQuery: q, folded: q.IgnoreCase}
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
		eachMatch(q.pattern, text, func(start, end int) {
			if tokens == nil {
				tokens = language.Tokens(text)
			}
			uses = appendWidened(uses, tokens, start, end)
		})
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

// eachMatch visits the bounds of a pattern's matches without keeping them, since
// there may be one for every byte. Of regexp's methods only those that replace
// can do that. They pass a slice of the text, whose capacity tells its start.
func eachMatch(pattern *regexp.Regexp, text string, visit func(start, end int)) {
	data := []byte(text)
	pattern.ReplaceAllFunc(data, func(match []byte) []byte {
		start := cap(data) - cap(match)
		visit(start, start+len(match))
		return nil
	})
}

// appendWidened adds a match as the tokens that it touches. One that touches no
// token, or only those of the use before it, adds nothing.
func appendWidened(uses []use, tokens []lex.Token, start, end int) []use {
	first := sort.Search(len(tokens), func(i int) bool { return int(tokens[i].End) > start })
	last := sort.Search(len(tokens), func(i int) bool { return int(tokens[i].Start) >= end }) - 1
	if start < end && first <= last && (uses == nil || last > uses[len(uses)-1].last) {
		return append(uses, use{first, last, max(start, int(tokens[first].Start))})
	}
	return uses
}
