package secret

import "strings"

// A binding is a name that may be given a secret.
type binding struct {
	span
	name  string
	grade grade
	lineState
}

// named masks the value given to the name that has a keyword at i.
func (s *scanner) named(i int) {
	if i < s.nameEnd || !startsKeyword(s.text[i:]) {
		return
	}
	end := base64URL.skip(s.text, i, maxName)
	s.nameEnd = end
	if in(s.at(end), ".;\n") {
		return
	}
	start := base64URL.back(s.text, i, maxName)
	if s.at(start-1) == '\\' && start < i {
		start++
	}
	b := binding{span: span{start, end}, name: s.text[start:end]}
	if b.grade = gradeOf(b.name); in(s.at(start-1), "?&;") && s.at(end) == '=' {
		if oneOf(b.name, "key", "sig") || hasSuffix(b.name, "signature") {
			b.grade = likely
		}
	}
	if b.grade == harmless {
		return
	}
	b.lineState = s.stateAt(start)

	next := end
	if s.at(next) == '\\' && isQuote(s.at(next+1)) {
		next++
	}
	if q := s.at(next); isQuote(q) {
		if s.at((word|dash|dot|blank).back(s.text, start, maxName)-1) != q {
			return
		}
		if next == end && b.quote == q {
			b.quote = 0
		}
		s.afterKey(b, next+1)
		return
	}
	s.afterName(b, end)
}

func startsKeyword(text string) bool {
	for _, k := range keywords {
		if text[0]|0x20 == k[0] && hasPrefix(text, k) {
			return true
		}
	}
	return false
}

// afterKey reads what follows a name in quotes.
func (s *scanner) afterKey(b binding, i int) {
	open := (word|dash|dot|blank).back(s.text, b.start, maxName) - 1
	lead := s.backBlanks(open)
	if s.at(lead-1) == '?' || s.wordBefore(open) == "case" {
		return
	}
	if i = s.skipBlanks(i); s.at(i) == ',' {
		for in(s.at(lead-1), "\r\n") && lead > max(0, open-maxName) {
			lead = s.backBlanks(lead - 1)
		}
		if !in(s.at(lead-1), "({") {
			return
		}
		callee := s.wordBefore(lead - 1)
		if !contains(callee, "env", "set", "get", "put", "add", "define", "fetch", "header", "property", "config") {
			b.grade = min(b.grade, likely)
			if callee == "" && gradeOf(s.text[s.skipSpace(i+1):base64URL.skip(s.text, min(len(s.text), s.skipSpace(i+1)+1), maxName)]) > harmless {
				return // A list of such names.
			}
		}
		s.value(b, i+1)
		return
	}
	if in(s.at(i), "])") {
		i = s.skipBlanks(i + 1)
	}
	if n := s.operator(i); n > 0 {
		s.value(b, i+n)
	}
}

// afterName reads what follows a name without quotes.
func (s *scanner) afterName(b binding, end int) {
	if s.at(end) == '(' {
		if hasSuffix(b.name, "basicauth") {
			s.value(b, s.second(end+1))
		} else if hasPrefix(b.name, "set") || hasPrefix(b.name, "with") || s.at(b.start-1) == '.' && oneOf(b.name, "password", "apikey", "api_key") {
			s.value(b, end+1)
		}
		return
	}
	if s.at(end) == '>' && s.at(b.start-1) == '<' {
		if stop := s.bareEnd(end+1, ""); strings.HasPrefix(s.text[stop:], "</") {
			s.judge(b, end+1, stop)
		}
		return
	}
	if s.at(b.start-1) == '{' && s.at(b.start-2) == '$' && s.at(end) == ':' && in(s.at(end+1), "-=") {
		if !s.value(b, end+2) {
			s.judge(b, end+2, s.bareEnd(end+2, ""))
		}
		return
	}
	i := s.skipBlanks(end)
	if i > end && (s.wordBefore(b.start) == "define" || hasPrefix(b.name, "--") || b.name == "PASSWORD") && s.value(b, i) {
		return
	}
	if n := s.operator(i); n > 0 {
		if s.at(i) == ':' && n == 1 && s.at(s.backBlanks(b.start)-1) == '?' || s.wordBefore(b.start) == "case" && s.at(i) == ':' {
			return
		}
		if s.at(i+n-1) == '=' && s.secondOnLine(b.start) && s.value(b, s.second(s.skipBlanks(i+n))) {
			return
		}
		if s.value(b, i+n) || n == 1 && s.bare(b, i) || s.at(i) != ':' {
			return
		}
	}
	if i = s.skipType(i); s.at(i) == '=' && s.at(i+1) != '=' {
		s.value(b, i+1)
	}
}

// secondOnLine reports whether one word and a comma are all that precede i on
// its line, as in: user, password = "a", "b".
func (s *scanner) secondOnLine(i int) bool {
	comma := s.backBlanks(i) - 1
	return s.at(comma) == ',' && s.at(s.backBlanks(word.back(s.text, comma, maxName))-1) == '\n'
}

var operators = []string{"===", "!==", "||=", "??=", "==", "!=", ":=", "=>", "?:", "??", "||", "=", ":", "or ", "to "}

// operator returns the length of the operator at i, if it can bind a value.
func (s *scanner) operator(i int) int {
	if in(s.at(i), "=!|?:ot") && !strings.HasPrefix(s.text[i:], "::") {
		for _, op := range operators {
			if strings.HasPrefix(s.text[i:], op) {
				return len(op)
			}
		}
	}
	return 0
}

// skipType moves over what can stand between a declared name and its "=".
func (s *scanner) skipType(i int) int {
	if s.at(i) == '?' {
		i++
	}
	switch rest := s.text[i:min(len(s.text), i+maxName)]; {
	case hasPrefix(rest, "string"):
		return s.skipBlanks(i + len("string"))
	case hasPrefix(rest, "{ get;"):
		return s.skipBlanks(i + strings.IndexByte(rest, '}') + 1)
	case hasPrefix(rest, "["), hasPrefix(rest, ":"):
		n := 1
		for n < len(rest) && ((word | dot | blank).has(rest[n]) || in(rest[n], "[]<>?!|&*") || rest[n] == '\'' && rest[n-1] == '&') {
			n++
		}
		if rest[0] == ':' || !letter.occurs(strings.TrimSuffix(rest[:n], "byte ")) || !lower.occurs(rest[:n]) {
			return i + n
		}
	}
	return i
}

// skipSpace moves over blanks and at most one line end.
func (s *scanner) skipSpace(i int) int {
	i = s.skipBlanks(i)
	for _, end := range []string{"\n", "\r\n", "\\\n"} {
		if strings.HasPrefix(s.text[i:], end) {
			return s.skipBlanks(i + len(end))
		}
	}
	return i
}

func (s *scanner) judge(b binding, start, end int) bool {
	value := s.text[start:end]
	if strings.Contains(value, "*/") && b.comment || !secretive(b.name, b.grade, value) {
		return false
	}
	s.add(start, end)
	return true
}
