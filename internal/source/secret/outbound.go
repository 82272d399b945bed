package secret

// This file masks text for its way off the machine. It finds the literals and
// comments, which chunk.go then searches.

import (
	"encoding/json"
	"regexp"
	"strings"

	"irisd/internal/text/lex"
)

// A Style says where the files of a language can hold secrets.
type Style int

// The styles.
const (
	Code        Style = iota // in literals and comments
	CodeWithJSX              // also in the text of elements
	Shell                    // in any word
	Prose                    // anywhere in a document, and in its commands and examples
	Settings                 // in any value, with quotes or without
	PlainSource              // anywhere in code whose syntax is unknown
)

// isCode reports whether the style's tokens tell its literals from its names.
func (style Style) isCode() bool { return style == Code || style == CodeWithJSX || style == Shell }

// isText reports whether the style is that of documents or settings, and of no source.
func (style Style) isText() bool { return style == Settings || style == Prose }

// A Tokenizer splits a file by the rules of its language, and gives that language's style.
type Tokenizer func(name, text string) (Style, []lex.Token)

var tokenize Tokenizer = func(_, _ string) (Style, []lex.Token) { return Prose, nil }

// RegisterTokenizer is called from the init function of the package that knows the
// languages. Without a tokenizer, MaskSource treats all files as prose.
func RegisterTokenizer(t Tokenizer) { tokenize = t }

// MaskSource masks a whole file for its way off the machine. Beyond what Mask
// does, it masks all in literals, comments and shell words that is not plainly
// harmless. The file's name tells its language. Lines keep their numbers, and
// masking twice is the same as masking once.
func MaskSource(name, text string) string {
	return untilStable(text, func(s scanner) string {
		s.findInSource(name)
		return s.masked()
	})
}

// MaskText masks prose, or a piece of a prompt or an answer, for its way off the
// machine. It judges what is in quotes as a literal, and the rest as a comment.
// A JSON object or array stays valid.
func MaskText(text string, known ...string) string { return maskText(text, known, nil) }

// MaskTextOf is MaskText for prose about a path. A word of the path, such as pcre2, leaves
// the machine with the path anyway, so it is not masked for looking odd. Neither are the
// harmless words, which are in lower case.
func MaskTextOf(path, text string, harmless ...string) string {
	names := strings.FieldsFunc(strings.ToLower(Mask(path)), func(r rune) bool { return strings.ContainsRune("/._-", r) })
	return maskText(text, nil, append(names, harmless...))
}

// HasKey reports whether a text holds a key that can be told by its own form.
func HasKey(text string) bool {
	s := scanner{text: text}
	s.scan(shapeRule | twilioRule | entraRule)
	return len(s.found) > 0
}

func maskText(text string, known, pathWords []string) string {
	masked := untilStable(Mask(text, known...), func(s scanner) string {
		s.pathWords = pathWords
		s.scan(outboundRules)
		s.findInProse()
		s.findRewordedPhrases()
		return s.masked()
	})
	if masked == text || !in(strings.TrimSpace(text)[0], "{[") || !json.Valid([]byte(text)) {
		return masked
	}
	// A masked number has become a bare word, which JSON needs quotes around.
	return stringOrMaskedNumber.ReplaceAllStringFunc(masked, func(value string) string {
		if value[0] == '"' {
			return value
		}
		return `"` + redacted + `"`
	})
}

var stringOrMaskedNumber = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[-+\w.]*` + redacted + `[-+\w.]*`)

var identifier = regexp.MustCompile(`^[\pL_$#@~][\pL\pN_$#@~.:?!]*$`)

// MaskName masks a declared name for its way off the machine. An identifier is
// code, which MaskSource keeps however odd it looks. Any other name, such as the
// title of a test, was taken from a literal.
func MaskName(name string) string {
	if identifier.MatchString(name) {
		return Mask(name)
	}
	return MaskText(name)
}

func (s *scanner) findInSource(name string) {
	style, tokens := tokenize(name, s.text)
	s.style = style
	switch style {
	case Prose:
		s.findInDocument()
		s.findInSettings()
	case Settings:
		s.findInChunks(0, len(s.text), inSetting)
		s.findInSettings()
	case PlainSource:
		// Any part of it may be a literal that runs over several lines.
		s.findInChunks(0, len(s.text), inLiteral)
		s.findInConcatenations()
		s.findInSettings()
	case Shell:
		s.findInShell(tokens)
	case CodeWithJSX:
		s.findInJSX()
		s.findInCode(tokens)
	default:
		s.findInCode(tokens)
	}
	s.scan(outboundRules)
}

// findInProse takes what is in quotes for a literal. A quote left open ends with its line.
func (s *scanner) findInProse() {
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
		s.findInChunks(done, i, inProse)
		s.findInChunks(i, end, inLiteral)
		done = end
		i = end
	}
	s.findInChunks(done, len(s.text), inProse)
	s.findInConcatenations()
}

// findInDocument judges fenced code as settings, and the rest as prose.
func (s *scanner) findInDocument() {
	start := 0
	fenced := false
	for line := range strings.Lines(s.text) {
		if text := strings.TrimSpace(line); hasPrefix(text, "```") || hasPrefix(text, "~~~") {
			fenced = !fenced
		}
		if fenced {
			s.findInChunks(start, start+len(line), inSetting)
		} else {
			s.findInChunks(start, start+len(line), inProse)
		}
		start += len(line)
	}
}

// findInShell takes every word outside the comments for a literal.
func (s *scanner) findInShell(tokens []lex.Token) {
	done := 0
	for _, t := range tokens {
		if t.Kind == lex.Comment {
			s.findInChunks(done, int(t.Start), inLiteral)
			s.findInComment(t)
			done = int(t.End)
		}
	}
	s.findInChunks(done, len(s.text), inLiteral)
}

func (s *scanner) findInCode(tokens []lex.Token) {
	// A name that the code shows anyway is no secret in a comment or a literal.
	var names map[string]bool
	s.isName = func(run string) bool {
		if names == nil {
			names = s.nameParts(tokens)
		}
		return names[run]
	}
	for _, t := range tokens {
		switch t.Kind {
		case lex.Comment:
			s.findInComment(t)
		case lex.String:
			s.findInChunks(int(t.Start), int(t.End), inLiteral)
		}
	}
	s.findInConcatenations()
}

// nameParts returns the identifiers among the tokens, split at underscores.
func (s *scanner) nameParts(tokens []lex.Token) map[string]bool {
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

func (s *scanner) findInComment(t lex.Token) {
	body := strings.TrimLeft(t.Text(s.text), "/*#!")
	s.findInChunks(int(t.End)-len(body), int(t.End), inProse)
}

// findInJSX searches the text of JSX elements, which a lexer takes for code.
func (s *scanner) findInJSX() {
	if !strings.Contains(s.text, "</") {
		return
	}
	for open := 0; ; {
		n := strings.IndexAny(s.text[open+1:], "<>{}")
		if n < 0 {
			return
		}
		end := open + 1 + n
		// The ">" of an arrow or of a comparison ends no tag.
		afterTag := s.text[open] == '>' && !s.atAny(open-1, "=-") && (s.at(open-1) != ' ' || s.startsLine(open))
		beforeOpeningTag := s.text[end] == '<' && letter.has(s.at(end+1)) && !word.has(s.at(end-1))
		beforeExpression := s.text[end] == '{' && !in(s.previous(end), ")=")
		beforeClosingTag := s.hasAt(end, "</")
		if afterTag && (beforeOpeningTag || beforeExpression) || (afterTag || s.text[open] == '}') && beforeClosingTag {
			s.findInChunks(open+1, end, inProse)
		}
		open = end
	}
}

// findInConcatenations judges literals such as "hun" + "ter2" as the one that they make.
func (s *scanner) findInConcatenations() {
	for i := 0; i < len(s.text); i++ {
		if s.text[i] != '"' && s.text[i] != '\'' {
			continue
		}
		pieces := s.readConcatenation(i)
		if len(pieces) > 0 {
			i = pieces[len(pieces)-1].end
		}
		if len(pieces) < 2 {
			continue
		}
		var whole scanner
		for _, piece := range pieces {
			whole.text += s.slice(piece)
		}
		whole.findInChunks(0, len(whole.text), inLiteral)
		if len(whole.found) > 0 && !s.inImportGroup(pieces[0].start) {
			s.found = append(s.found, pieces...)
		}
	}
}

// inImportGroup reports whether an offset is among Go's imports, whose literals
// follow each other without being joined.
func (s *scanner) inImportGroup(at int) bool {
	const maxGroup = 4096
	before := s.text[max(0, at-maxGroup):at]
	open := strings.LastIndex(before, "\nimport (\n")
	return open >= 0 && !strings.Contains(before[open:], ")")
}

// readConcatenation returns the contents of the one-word literals that are joined from i on.
func (s *scanner) readConcatenation(i int) (pieces []span) {
	before := s.text[:i]
	for quote := s.text[i]; s.at(i) == quote; {
		end := i + 1
		for end < i+maxBare && s.at(end) > ' ' && !s.atAny(end, "\"'`\\") {
			end++
		}
		// What starts with an operator is the code between two literals.
		if s.at(end) != quote || !alnum.occurs(s.text[i+1:end]) || s.atAny(i+1, ".,)") {
			break
		}
		pieces = append(pieces, span{i + 1, end})
		i = s.skipSpace(end + 1)
		if s.atAny(i, "+.") || s.at(i) == ',' && hasSuffix(before, "join([", "concat(") {
			i = s.skipSpace(i + 1)
		}
	}
	return pieces
}
