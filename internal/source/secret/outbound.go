package secret

// This file masks text for its way off the machine. It finds the literals and
// comments, for chunk.go to judge.

import (
	"encoding/json"
	"regexp"
	"strings"

	"irisd/internal/text/lex"
)

// A Tokenizer splits a file by the rules of its language, which it names. For a
// file in no language that it knows, the name is empty.
type Tokenizer func(name, text string) (language string, tokens []lex.Token)

var tokenize Tokenizer = func(_, _ string) (string, []lex.Token) { return "", nil }

// RegisterTokenizer is for the package that knows the languages to call from its
// init function. Without one, MaskSource treats all files as MaskText would.
func RegisterTokenizer(t Tokenizer) { tokenize = t }

// MaskSource masks a whole file for its way off the machine. Beyond what Mask
// does, it masks all in literals, comments and shell words that is not plainly
// harmless. The file's name tells its language. Lines keep their numbers, and
// masking twice is the same as masking once.
func MaskSource(name, text string) string {
	return settle(text, func(s scanner) string {
		s.source(name)
		return s.replace()
	})
}

// MaskText masks prose, or a piece of a prompt or an answer, for its way off the
// machine. It judges what is in quotes as a literal, and the rest as a comment.
// A JSON object or array stays valid.
func MaskText(text string, known ...string) string {
	masked := settle(Mask(text, known...), func(s scanner) string {
		s.scan(onSecret | onHint)
		s.prose()
		return s.replace()
	})
	if masked == text || !in(strings.TrimSpace(text)[0], "{[") || !json.Valid([]byte(text)) {
		return masked
	}
	return stringOrMaskedNumber.ReplaceAllStringFunc(masked, func(value string) string {
		if value[0] == '"' {
			return value
		}
		return `"` + redacted + `"`
	})
}

var stringOrMaskedNumber = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[-+\w.]*` + redacted + `[-+\w.]*`)

func (s *scanner) source(name string) {
	language, tokens := tokenize(name, s.text)
	switch language {
	case "":
		s.prose()
	case "bash":
		s.shell(tokens)
	case "javascript", "typescript":
		s.elements()
		s.code(tokens)
	default:
		s.code(tokens)
	}
	s.scan(onSecret | onHint)
}

// prose reads quotes a line at a time. One that is left open was cut short.
func (s *scanner) prose() {
	done := 0
	for i := 0; i < len(s.text); i++ {
		q := s.text[i]
		if q != '"' && (q != '\'' || s.isApostrophe(i)) {
			continue
		}
		end := i + 1
		for end < len(s.text) && s.text[end] != '\n' && (s.text[end] != q || s.text[end-1] == '\\') {
			end++
		}
		s.chunks(done, i, inProse)
		s.chunks(i, end, inLiteral)
		done = end
		i = end
	}
	s.chunks(done, len(s.text), inProse)
	s.concatenations()
}

// shell takes every word outside the comments for a literal.
func (s *scanner) shell(tokens []lex.Token) {
	done := 0
	for _, t := range tokens {
		if t.Kind == lex.Comment {
			s.chunks(done, int(t.Start), inLiteral)
			s.comment(t)
			done = int(t.End)
		}
	}
	s.chunks(done, len(s.text), inLiteral)
}

func (s *scanner) code(tokens []lex.Token) {
	// A name that the code shows anyway is no secret in a comment or a literal.
	var names map[string]bool
	s.isName = func(run string) bool {
		if names == nil {
			names = s.namesIn(tokens)
		}
		return names[run]
	}
	for _, t := range tokens {
		switch t.Kind {
		case lex.Comment:
			s.comment(t)
		case lex.String:
			s.chunks(int(t.Start), int(t.End), inLiteral)
		}
	}
	s.concatenations()
}

func (s *scanner) namesIn(tokens []lex.Token) map[string]bool {
	names := map[string]bool{}
	for _, t := range tokens {
		if t.Kind == lex.Identifier {
			for part := range strings.SplitSeq(t.Text(s.text), "_") {
				names[part] = true
			}
		}
	}
	return names
}

func (s *scanner) comment(t lex.Token) {
	body := strings.TrimLeft(t.Text(s.text), "/*#!")
	s.chunks(int(t.End)-len(body), int(t.End), inProse)
}

// elements judges the text of JSX elements, which a lexer takes for code.
func (s *scanner) elements() {
	if !strings.Contains(s.text, "</") {
		return
	}
	for open := 0; ; {
		n := strings.IndexAny(s.text[open+1:], "<>{}")
		if n < 0 {
			return
		}
		end := open + 1 + n
		afterTag := s.text[open] == '>' && !in(s.at(open-1), "=-") && (s.at(open-1) != ' ' || s.at(s.backBlanks(open)-1) == '\n')
		beforeTag := s.text[end] == '<' && (s.at(end+1) == '/' || letter.has(s.at(end+1)) && !word.has(s.at(end-1)))
		if afterTag && (beforeTag || s.text[end] == '{' && !in(s.at(s.backBlanks(end)-1), ")=")) || s.text[open] == '}' && beforeTag && s.at(end+1) == '/' {
			s.chunks(open+1, end, inProse)
		}
		open = end
	}
}

// concatenations judges literals such as "hun" + "ter2" as the one that they make.
func (s *scanner) concatenations() {
	for i := 0; i < len(s.text); i++ {
		var pieces []span
		for q := s.text[i]; (q == '"' || q == '\'') && s.at(i) == q; {
			end := i + 1
			for end < i+maxBare && s.at(end) > ' ' && !in(s.at(end), "\"'`\\") {
				end++
			}
			// What starts with an operator is the code between two literals.
			if s.at(end) != q || !alnum.occurs(s.text[i+1:end]) || in(s.text[i+1], ".,)") {
				break
			}
			pieces = append(pieces, span{i + 1, end})
			i = s.skipSpace(end + 1)
			before := s.text[:pieces[0].start-1]
			if in(s.at(i), "+.") || s.at(i) == ',' && (hasSuffix(before, "join([") || hasSuffix(before, "concat(")) {
				i = s.skipSpace(i + 1)
			}
		}
		if len(pieces) > 0 {
			i = pieces[len(pieces)-1].end
		}
		if len(pieces) < 2 {
			continue
		}
		var whole scanner
		for _, piece := range pieces {
			whole.text += s.text[piece.start:piece.end]
		}
		whole.chunks(0, len(whole.text), inLiteral)
		if len(whole.found) > 0 {
			s.found = append(s.found, pieces...)
		}
	}
}
