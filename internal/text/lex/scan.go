package lex

import (
	"slices"
	"strings"
	"sync"
)

// maxHoleDepth bounds the recursion into strings inside strings.
const maxHoleDepth = 32

// Tokens splits src, which must be under 2 GiB. Code inside a string's holes
// is split too, with the pieces of the string around it.
func (l *Lexer) Tokens(src string) []Token {
	buffer := buffers.Get().(*[]Token)
	defer buffers.Put(buffer)
	s := scanner{Lexer: l, whole: src, src: src, tokens: (*buffer)[:0]}
	s.code(nil)
	*buffer = s.tokens
	return slices.Clone(s.tokens)
}

// buffers gather tokens, whose number the length of a text tells too poorly.
var buffers = sync.Pool{New: func() any { return new([]Token) }}

type scanner struct {
	*Lexer
	whole  string
	src    string // whole, or up to the end of the heredoc being scanned
	at     int
	tokens []Token
	depth  int
	// A quote that its line does not close is an apostrophe in prose, as in JSX.
	// The failed search is remembered, or a line full of them would take quadratic time.
	strayQuote string
	strayUntil int

	heredocs []Delimiters   // opened on this line
	lastLine map[string]int // the last offset of each distinct line; made at the first heredoc
}

func (s *scanner) emit(start, end int, kind Kind) {
	if start < end {
		s.tokens = append(s.tokens, Token{Start: int32(start), End: int32(end), Kind: kind})
	}
	s.at = end
}

// code scans to the end of the source or, inside a string, to the bracket that
// closes the hole.
func (s *scanner) code(inside *opener) {
	var opening, closing byte
	if inside != nil {
		opening, closing = '{', '}'
		if strings.HasSuffix(inside.Hole, "(") {
			opening, closing = '(', ')'
		}
	}
	for brackets := 0; s.at < len(s.src); {
		c := s.src[s.at]
		if c <= ' ' {
			if c == '\n' && inside != nil && !inside.Multiline {
				return
			}
			s.at++
			if c == '\n' && len(s.heredocs) > 0 {
				s.heredocBodies()
			}
			continue
		}
		switch c {
		case opening:
			brackets++
		case closing:
			brackets--
			if brackets < 0 {
				return
			}
		}
		s.token(c, inside)
	}
}

// token scans one token that begins with c. Inside is the string around it, if any.
func (s *scanner) token(c byte, inside *opener) {
	start := s.at
	if s.special[c] && s.specialToken() {
		return
	}
	for i := range s.openers[c] {
		o := &s.openers[c][i]
		// The last byte rules out most, such as Python's many prefixes of strings.
		if ByteAt(s.src, start+len(o.Open)-1) != o.Open[len(o.Open)-1] || !strings.HasPrefix(s.src[start:], o.Open) {
			continue
		}
		// In a hole, "#" is more often a format, as in {n:#x}, than a comment.
		if o.kind == Comment && (inside == nil || o.Open != "#") {
			s.emit(start, commentEnd(s.src, start, o), Comment)
			return
		}
		if o.kind == String && s.quoted(o) {
			return
		}
	}
	switch {
	case isDigit(c):
		s.emit(start, numberEnd(s.src, start), Number)
	case s.word[c]:
		end := start + 1
		for end < len(s.src) && s.word[s.src[end]] {
			end++
		}
		if s.syntax.WordEnd != nil {
			end = s.syntax.WordEnd(s.src, start, end)
		}
		kind := Identifier
		if slices.Contains(s.keywords[c], s.src[start:end]) && !s.afterDot() {
			kind = Keyword
		}
		s.emit(start, end, kind)
	default:
		s.emit(start, start+operatorLength(s.src[start:]), Operator)
	}
}

// specialToken scans what the language's own functions recognise, if anything.
func (s *scanner) specialToken() bool {
	if s.syntax.Special != nil {
		if end, kind := s.syntax.Special(s.src, s.at, s.tokens); end > s.at {
			s.emit(s.at, end, kind)
			return true
		}
	}
	if s.syntax.Literal == nil {
		return false
	}
	switch form := s.syntax.Literal(s.src, s.at, s.tokens); {
	case form.Open == "":
		return false
	case form.Heredoc:
		return s.openHeredoc(form)
	default:
		return s.quoted(&opener{form, String})
	}
}

// afterDot reports whether a member's name comes next, which may be any word.
func (s *scanner) afterDot() bool {
	if len(s.tokens) == 0 {
		return false
	}
	last := s.tokens[len(s.tokens)-1]
	return int(last.End) == s.at && last.Text(s.src) == "."
}

func commentEnd(src string, start int, o *opener) int {
	if o.Close == "" {
		return LineEnd(src, start)
	}
	depth := 1
	for i := start + len(o.Open); i < len(src); i++ {
		switch {
		case src[i] == o.Close[0] && strings.HasPrefix(src[i:], o.Close):
			i += len(o.Close) - 1
			depth--
			if depth == 0 {
				return i + 1
			}
		case o.Nests && strings.HasPrefix(src[i:], o.Open):
			i += len(o.Open) - 1
			depth++
		}
	}
	return len(src)
}

// quoted scans a string, unless its quote turns out to open none.
func (s *scanner) quoted(o *opener) bool {
	start := s.at
	if start < s.strayUntil && o.Open == s.strayQuote {
		return false
	}
	piece := start
	i := start + len(o.Open)
	nested := 0
	for i < len(s.src) && (o.Multiline || s.src[i] != '\n') {
		switch c := s.src[i]; {
		case o.Close != "" && c == o.Close[0] && strings.HasPrefix(s.src[i:], o.Close):
			i += len(o.Close)
			if nested == 0 {
				s.emit(piece, i, String)
				return true
			}
			nested--
		case o.Nests && c == o.Open[len(o.Open)-1]:
			i++
			nested++
		case o.Hole != "" && c == o.Hole[0] && strings.HasPrefix(s.src[i:], o.Hole) && s.depth < maxHoleDepth:
			i += len(o.Hole)
			if len(o.Hole) == 1 && strings.HasPrefix(s.src[i:], o.Hole) {
				i++
				continue
			}
			s.emit(piece, i, String)
			s.depth++
			s.code(o)
			s.depth--
			piece, i = s.at, s.at
			if o.Nests && i < len(s.src) {
				i++ // the hole's bracket is not the string's
			}
		case c == '$' && o.Variables:
			nameStart, nameEnd := variableAt(s.src, i)
			i++
			if nameStart < nameEnd {
				s.emit(piece, nameStart, String)
				s.emit(nameStart, nameEnd, Identifier)
				piece, i = s.at, s.at
			}
		case c == '\\' && !o.Raw && (len(o.Hole) != 1 || !strings.HasPrefix(s.src[i+1:], o.Hole)):
			i = min(i+2, len(s.src))
		default:
			i++
		}
	}
	if piece == start && !o.Multiline {
		s.strayQuote = o.Open
		s.strayUntil = i
		return false
	}
	s.emit(piece, i, String)
	return true
}

// variableAt returns the name, which may be empty, after the "$" at src[at].
func variableAt(src string, at int) (start, end int) {
	start = at + 1
	for _, prefix := range []string{"{#", "{!", "{"} {
		if strings.HasPrefix(src[start:], prefix) {
			start += len(prefix)
			break
		}
	}
	end = start
	for IsWordByte(ByteAt(src, end)) && !isDigit(src[start]) {
		end++
	}
	return start, end
}

func numberEnd(src string, start int) int {
	hex := strings.HasPrefix(src[start:], "0x") || strings.HasPrefix(src[start:], "0X")
	i := start + 1
	for ; i < len(src); i++ {
		c := src[i]
		if IsWordByte(c) {
			continue
		}
		exponent := (c == '+' || c == '-') && src[i-1]|0x20 == 'e' && !hex
		if c != '.' && !exponent || i+1 == len(src) || !isDigit(src[i+1]) {
			break
		}
	}
	return i
}

func operatorLength(rest string) int {
	if next := ByteAt(rest, 1); next <= ' ' || IsWordByte(next) {
		return 1
	}
	if len(rest) >= 3 {
		switch rest[:3] {
		case "...", "===", "!==", "<<=", ">>=", "**=", "&&=", "||=", "??=", "<=>":
			return 3
		}
	}
	switch rest[:2] {
	case "==", "!=", "<=", ">=", "&&", "||", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=",
		"<<", ">>", "->", "<-", "=>", ":=", "::", "?.", "??", "**", "..":
		return 2
	}
	return 1
}

// LineEnd returns the offset of the end of the line that holds src[at].
func LineEnd(src string, at int) int {
	if i := strings.IndexByte(src[at:], '\n'); i >= 0 {
		return at + i
	}
	return len(src)
}
