package secret

// This file has the small steps by which all the rules read text.

import "strings"

// A class is a set of bytes.
type class uint8

const (
	lower class = 1 << iota
	upper
	digit
	underscore
	dash
	dot
	base64Sign
	blank

	letter    = lower | upper
	alnum     = letter | digit
	word      = alnum | underscore
	base64URL = word | dash
	base64    = alnum | base64Sign
	token68   = base64URL | base64 | dot // the credentials of an HTTP header
)

var classes = func() (table [256]class) {
	for k, members := range map[class]string{
		lower: "abcdefghijklmnopqrstuvwxyz", upper: "ABCDEFGHIJKLMNOPQRSTUVWXYZ", digit: "0123456789",
		underscore: "_", dash: "-", dot: ".", base64Sign: "+/=", blank: " \t",
	} {
		for _, c := range members {
			table[c] = k
		}
	}
	return table
}()

func (k class) has(c byte) bool { return classes[c]&k != 0 }

// all reports whether text has only bytes of the class.
func (k class) all(text string) bool { return k.skip(text, 0, len(text)) == len(text) }

// occurs reports whether text has a byte of the class.
func (k class) occurs(text string) bool {
	for i := range len(text) {
		if k.has(text[i]) {
			return true
		}
	}
	return false
}

// skip moves forward from i over at most limit bytes of the class.
func (k class) skip(text string, i, limit int) int {
	for end := min(len(text), i+limit); i < end && k.has(text[i]); {
		i++
	}
	return i
}

// back moves backward from i over at most limit bytes of the class.
func (k class) back(text string, i, limit int) int {
	for start := max(0, i-limit); i > start && k.has(text[i-1]); {
		i--
	}
	return i
}

func in(c byte, set string) bool { return strings.IndexByte(set, c) >= 0 }

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// hasPrefix, hasSuffix and contains ignore the case of text. The other
// argument is in lower case.
func hasPrefix(text, prefix string) bool {
	if len(text) < len(prefix) {
		return false
	}
	for i := range len(prefix) {
		if c := text[i]; c != prefix[i] && (!upper.has(c) || c|0x20 != prefix[i]) {
			return false
		}
	}
	return true
}

func hasSuffix(text string, suffixes ...string) bool {
	for _, suffix := range suffixes {
		if len(text) >= len(suffix) && hasPrefix(text[len(text)-len(suffix):], suffix) {
			return true
		}
	}
	return false
}

func contains(text string, parts ...string) bool {
	for _, part := range parts {
		for i := range len(text) - len(part) + 1 {
			if hasPrefix(text[i:], part) {
				return true
			}
		}
	}
	return false
}

// oneOf reports whether text is one of the words, in any case.
func oneOf(text string, words ...string) bool {
	for _, w := range words {
		if len(w) == len(text) && hasPrefix(text, w) {
			return true
		}
	}
	return false
}

// A wordSet holds words in lower case.
type wordSet map[string]bool

func setOf(words string) wordSet {
	set := wordSet{}
	for w := range strings.FieldsSeq(words) {
		set[w] = true
	}
	return set
}

// has ignores case. It is called too often to allocate.
func (set wordSet) has(word string) bool {
	var folded [24]byte
	if len(word) > len(folded) {
		return false
	}
	for i := range len(word) {
		folded[i] = word[i]
		if upper.has(word[i]) {
			folded[i] |= 0x20
		}
	}
	return set[string(folded[:len(word)])]
}

// at returns the byte at i, or a line end if i is outside the text.
func (s *scanner) at(i int) byte {
	if i < 0 || i >= len(s.text) {
		return '\n'
	}
	return s.text[i]
}

func (s *scanner) atAny(i int, set string) bool  { return in(s.at(i), set) }
func (s *scanner) hasAt(i int, text string) bool { return strings.HasPrefix(s.text[i:], text) }
func (s *scanner) isEscapedQuote(i int) bool     { return s.at(i) == '\\' && isQuote(s.at(i+1)) }
func (s *scanner) slice(at span) string          { return s.text[at.start:at.end] }

// clip returns as much of the text from start to end as there is.
func (s *scanner) clip(start, end int) string { return s.text[max(0, start):min(len(s.text), end)] }

// previous returns the last byte before i that is not a blank.
func (s *scanner) previous(i int) byte   { return s.at(s.backBlanks(i) - 1) }
func (s *scanner) startsLine(i int) bool { return s.previous(i) == '\n' }

// startsToken reports whether a word may start at i, as it may after \n or %20.
func (s *scanner) startsToken(i int) bool {
	return !alnum.has(s.at(i-1)) || s.at(i-2) == '\\' || s.at(i-3) == '%'
}

func (s *scanner) skipBlanks(i int) int { return blank.skip(s.text, i, maxName) }
func (s *scanner) backBlanks(i int) int { return blank.back(s.text, i, maxName) }

// skipSpace moves over blanks and at most one line end.
func (s *scanner) skipSpace(i int) int {
	i = s.skipBlanks(i)
	for _, end := range []string{"\n", "\r\n", "\\\n"} {
		if s.hasAt(i, end) {
			return s.skipBlanks(i + len(end))
		}
	}
	return i
}

// wordBefore returns the word that ends at i, or before the blanks that do.
func (s *scanner) wordBefore(i int) string {
	end := s.backBlanks(i)
	return s.text[word.back(s.text, end, maxName):end]
}

// A lineState says whether an offset is in a string or a comment, judging by its line alone.
type lineState struct {
	offset  int
	quote   byte // of the string that is open
	comment bool
}

// stateAt reads on from where it last stopped, so long lines are read once.
func (s *scanner) stateAt(offset int) lineState {
	l := &s.line
	if offset <= l.offset {
		return *l
	}
	if n := strings.LastIndexByte(s.text[l.offset:offset], '\n'); n >= 0 {
		*l = lineState{offset: l.offset + n + 1}
	}
	for ; l.offset < offset; l.offset++ {
		i := l.offset
		switch c := s.text[i]; {
		case c == '\\' && s.at(i+1) != '\n':
			l.offset++
		case l.quote != 0:
			if c == l.quote {
				l.quote = 0
			}
		case c == '\'' && s.isApostrophe(i):
		case isQuote(c):
			l.quote = c
		case c == '#' && !letter.has(s.at(i+1)), c == '/' && s.atAny(i+1, "/*"), c == '*' && s.at(i+1) == ' ' && s.startsLine(i):
			l.comment = true
		}
	}
	return *l
}

// isApostrophe reports whether the single quote at i is in a word or a Rust lifetime.
func (s *scanner) isApostrophe(i int) bool {
	return s.atAny(i-1, "&<") || letter.has(s.at(i-1)) && !oneOf(s.wordBefore(i), stringPrefixes...)
}
