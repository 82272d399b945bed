package outline

// This file splits a component into its scripts, styles and template, and the
// template into tags, text and expressions. It takes any text, in linear time.

import (
	"strings"

	"irisd/internal/text/lex"
)

// A section is the code of one script, or else a part of the given syntax.
type section struct {
	span
	script *Language
	syntax string
}

type markupScanner struct {
	framework  framework
	expression *Language
	text       string
	at         int
	zones      []zone
	sections   []section

	templates int // how many of Vue's <template> tags are open
	// Failed searches are remembered, since repeating them would take quadratic time.
	lastBrace, lastBraces int
	unbalanced            bool
}

const markupSpace = " \t\n"

func scanMarkup(fw framework, text string) *markupScanner {
	s := &markupScanner{framework: fw, expression: named("typescript"), text: text}
	s.lastBrace = strings.LastIndex(text, "}")
	s.lastBraces = strings.LastIndex(text, "}}")
	for s.at < len(text) {
		start := s.at
		rest := text[start:]
		switch {
		case isOneOf(rest[0], markupSpace):
			s.at++
		case strings.HasPrefix(rest, "<!--"):
			s.take(min(s.index("-->", start+len("<!"))+len("-->"), len(text)), lex.Comment)
		case fw == astro && len(s.sections) == 0 && strings.HasPrefix(rest, "---"):
			s.frontmatter()
		case s.opensTag(start):
			s.element()
		default:
			if !s.interpolation() {
				s.take(s.textEnd(), lex.String)
			}
			s.extendTemplate(start)
		}
	}
	return s
}

func isOneOf(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

// index returns the offset of the next mark, or else the end of the text.
func (s *markupScanner) index(mark string, from int) int {
	if n := strings.Index(s.text[from:], mark); n >= 0 {
		return from + n
	}
	return len(s.text)
}

// indexAny is like index, for any of some bytes.
func (s *markupScanner) indexAny(set string, from int) int {
	if n := strings.IndexAny(s.text[from:], set); n >= 0 {
		return from + n
	}
	return len(s.text)
}

// take makes a zone of the words from here up to end.
func (s *markupScanner) take(end int, kind lex.Kind) { s.takeZone(end, zone{kind: kind}) }

func (s *markupScanner) takeCode(end int, l *Language) { s.takeZone(end, zone{language: l}) }

func (s *markupScanner) takeZone(end int, r zone) {
	r.span = span{s.at, min(end, len(s.text))}
	if r.Start < r.End {
		s.zones = append(s.zones, r)
		s.at = r.End
	}
}

func (s *markupScanner) skipSpace() {
	for isOneOf(lex.ByteAt(s.text, s.at), markupSpace) {
		s.at++
	}
}

// extendTemplate adds what has been scanned since start to the template.
func (s *markupScanner) extendTemplate(start int) {
	if n := len(s.sections); n > 0 && s.sections[n-1].syntax == TemplateSyntax {
		s.sections[n-1].End = s.at
		return
	}
	s.sections = append(s.sections, section{span: span{start, s.at}, syntax: TemplateSyntax})
}

func (s *markupScanner) frontmatter() {
	s.take(s.at+len("---"), lex.Operator)
	// A line of dashes in a string or a comment does not end the code.
	code := span{s.at, len(s.text)}
	for _, t := range s.expression.Tokens(s.text[s.at:]) {
		at := s.at + int(t.Start)
		if t.Kind == lex.Operator && strings.HasPrefix(s.text[at:], "---") {
			code.End = at
			break
		}
	}
	if code.End == len(s.text) {
		code.End = s.index("\n---", s.at)
	}
	s.sections = append(s.sections, section{span: code, script: s.expression})
	s.takeCode(code.End, s.expression)
	s.skipSpace()
	s.take(s.at+len("---"), lex.Operator)
}

func (s *markupScanner) opensTag(at int) bool {
	next := lex.ByteAt(s.text, at+1)
	return s.text[at] == '<' && ('a' <= next|0x20 && next|0x20 <= 'z' || isOneOf(next, "/!>"))
}

// textEnd returns the end of the plain text that begins here.
func (s *markupScanner) textEnd() int {
	end := s.indexAny("<{\n", s.at+1)
	for end < len(s.text) && s.text[end] == '<' && !s.opensTag(end) {
		end = s.indexAny("<{\n", end+1)
	}
	return end
}

// element scans a tag and, if its content is not markup, all up to its closing tag.
func (s *markupScanner) element() {
	start := s.at
	name, attributes := s.tag()
	isEmpty := strings.HasSuffix(s.text[start:s.at], "/>")
	isOuter := s.templates == 0
	part := section{syntax: TemplateSyntax}
	isRaw := true
	switch {
	case name == "script" && isOuter:
		part = section{script: s.framework.scriptLanguage(attributes), syntax: CustomSyntax}
	case name == "style" && isOuter:
		part.syntax = StyleSyntax
	case s.framework != vue || isEmpty:
		isRaw = false
	case name == "template" && (!isOuter || attributes["lang"] == "" || attributes["lang"] == "html"):
		s.templates++
		isRaw = false
	case strings.HasPrefix(name, "/"):
		if name == "/template" && !isOuter {
			s.templates--
		}
		isRaw = false
	case !isOuter:
		isRaw = name == "script" || name == "style"
	case name != "template":
		part.syntax = CustomSyntax
	}

	part.span = span{s.at, s.at}
	if isRaw && !isEmpty {
		part.End = s.index("</"+name, s.at)
		if part.script != nil {
			s.takeCode(part.End, part.script)
		} else {
			s.take(part.End, lex.String)
		}
		if s.at < len(s.text) {
			s.tag()
		}
	}
	switch {
	case part.syntax == TemplateSyntax:
		s.extendTemplate(start)
	case part.script == nil:
		part.span = span{start, s.at}
		s.sections = append(s.sections, part)
	default:
		s.sections = append(s.sections, part)
	}
}

// tag scans from "<" to ">". The name of a closing tag begins with its slash.
func (s *markupScanner) tag() (name string, attributes map[string]string) {
	end := s.at + 1
	if lex.ByteAt(s.text, end) == '/' {
		end++
	}
	end = s.indexAny(markupSpace+"/<>{", end)
	name = s.text[s.at+1 : end]
	if name == strings.ToLower(name) {
		s.take(end, lex.Keyword)
	} else {
		s.take(end, lex.Identifier) // a component, which a script may declare
	}
	attributes = map[string]string{}
	for s.skipSpace(); s.at < len(s.text) && s.text[s.at] != '<'; s.skipSpace() {
		if s.text[s.at] == '>' {
			s.take(s.at+1, lex.Operator)
			break
		}
		if !s.interpolation() {
			key, value := s.attribute()
			attributes[key] = value
		}
	}
	return name, attributes
}

func (s *markupScanner) attribute() (name, value string) {
	name = s.text[s.at:s.indexAny(markupSpace+"=<>{", s.at+1)]
	if s.framework == svelte && strings.Contains(name, ":") {
		s.take(s.at+len(name), lex.Identifier) // A directive such as use:tooltip names a function.
	} else {
		s.take(s.at+len(name), lex.Keyword)
	}
	s.skipSpace()
	if lex.ByteAt(s.text, s.at) != '=' {
		return name, ""
	}
	s.take(s.at+1, lex.Operator)
	s.skipSpace()
	if s.framework != vue && s.interpolation() {
		return name, ""
	}

	ends := markupSpace + ">"
	isQuoted := isOneOf(lex.ByteAt(s.text, s.at), "\"'`")
	if isQuoted {
		ends = s.text[s.at : s.at+1]
		s.take(s.at+1, lex.Operator)
	}
	start := s.at
	switch {
	case s.framework == vue && (hasPrefix(name, "v-", ":", "@", "#", ".") || name == "ref"):
		s.takeCode(s.indexAny(ends, s.at), s.expression)
	case s.framework == svelte && name != "generics":
		for s.at < len(s.text) && !isOneOf(s.text[s.at], ends) {
			if !s.interpolation() {
				s.take(s.indexAny(ends+"{", s.at+1), lex.String)
			}
		}
	default:
		s.take(s.indexAny(ends, s.at), lex.String)
	}
	value = s.text[start:s.at]
	if isQuoted {
		s.take(s.at+1, lex.Operator)
	}
	return name, value
}

// interpolation scans an expression in braces, if one begins here.
func (s *markupScanner) interpolation() bool {
	var braces, end int
	switch rest := s.text[s.at:]; {
	case s.framework == vue && strings.HasPrefix(rest, "{{") && s.at < s.lastBraces:
		braces = 2
		end = s.index("}}", s.at)
	case s.framework != vue && strings.HasPrefix(rest, "{") && s.at < s.lastBrace:
		braces = 1
		end = s.closingBrace()
	default:
		return false
	}
	s.take(s.at+braces, lex.Operator)
	s.takeCode(end, s.expression)
	s.take(s.at+braces, lex.Operator)
	return true
}

// closingBrace returns the offset of the brace that closes the one here. Astro's
// expressions hold markup, so an apostrophe or a URL in them opens nothing.
func (s *markupScanner) closingBrace() int {
	depth := 0
	for i := s.at; i < len(s.text) && !s.unbalanced; i++ {
		switch c := s.text[i]; {
		case c == '{':
			depth++
		case c == '}':
			depth--
			if depth == 0 {
				return i
			}
		case c == '\\':
			i++
		case isOneOf(c, "\"'`") && !lex.IsWordByte(s.text[i-1]) && s.text[i-1] != '}':
			i = s.closingQuote(i)
		case c == '/' && isOneOf(s.text[i-1], markupSpace+"{("):
			if strings.HasPrefix(s.text[i:], "/*") {
				i = s.index("*/", i)
			} else if strings.HasPrefix(s.text[i:], "//") {
				i = lex.LineEnd(s.text, i)
			}
		}
	}
	s.unbalanced = true
	return s.index("}", s.at)
}

// closingQuote returns the offset of the quote that closes the one at open, or
// open itself if there is none nearby.
func (s *markupScanner) closingQuote(open int) int {
	const maxString = 4000
	quote := s.text[open]
	for i := open + 1; i < min(len(s.text), open+maxString); i++ {
		switch c := s.text[i]; {
		case c == quote:
			return i
		case c == '\\':
			i++
		case c == '\n' && quote == '\'':
			return open
		}
	}
	return open
}
