package secret

// This file finds the values that are assigned to names such as password, in the
// syntax of any language. It does not parse: it reads outward from the name.

import "strings"

// A binding is a name that may be assigned a secret, and the state of its line.
type binding struct {
	span
	lineState
	name  string
	grade grade
}

// findBinding finds the value of the name that has a keyword at i.
func (s *scanner) findBinding(i int) {
	if i < s.nameEnd || !startsKeyword(s.text[i:]) {
		return
	}
	end := base64URL.skip(s.text, i, maxName)
	s.nameEnd = end
	if s.atAny(end, ".;\n") {
		return
	}
	start := base64URL.back(s.text, i, maxName)
	if s.at(start-1) == '\\' && start < i {
		start++ // The n of "\npassword" belongs to the escape.
	}
	name := s.text[start:end]
	b := binding{span: span{start, end}, name: name, grade: gradeOf(name)}
	isURLParameter := s.atAny(start-1, "?&;") && s.at(end) == '='
	if isURLParameter && (oneOf(name, "key", "sig") || hasSuffix(name, "signature")) {
		b.grade = likely
	}
	if b.grade == harmless {
		return
	}
	b.lineState = s.stateAt(start)

	closing := end
	if s.isEscapedQuote(closing) {
		closing++
	}
	quote := s.at(closing)
	if !isQuote(quote) {
		s.findAfterName(b)
		return
	}
	opening := (word|dash|dot|blank).back(s.text, start, maxName) - 1
	if s.at(opening) != quote {
		return
	}
	if closing == end && b.quote == quote {
		b.quote = 0 // The open string was only the name's own.
	}
	s.findAfterQuotedName(b, opening, closing)
}

func startsKeyword(text string) bool {
	for _, k := range keywords {
		if text[0]|0x20 == k[0] && hasPrefix(text, k) {
			return true
		}
	}
	return false
}

// findAfterQuotedName reads "password": "x", m["password"] = "x" and the like.
func (s *scanner) findAfterQuotedName(b binding, opening, closing int) {
	if s.isBranch(opening) {
		return
	}
	i := s.skipBlanks(closing + 1)
	if s.at(i) == ',' {
		s.findSecondItem(b, opening, i+1)
		return
	}
	if s.atAny(i, "])") {
		i = s.skipBlanks(i + 1)
	}
	if operator := s.operatorAt(i); operator != "" {
		s.findLiteral(b, i+len(operator))
	}
}

// isBranch reports whether i follows "?" or "case", where a colon assigns nothing.
func (s *scanner) isBranch(i int) bool { return s.previous(i) == '?' || s.wordBefore(i) == "case" }

// findSecondItem reads the value at i in setenv("PASSWORD", "x") or {"password", "x"}.
func (s *scanner) findSecondItem(b binding, opening, i int) {
	bracket := s.backBlanks(opening) - 1
	for s.atAny(bracket, "\r\n") && bracket >= max(0, opening-maxName) {
		bracket = s.backBlanks(bracket) - 1
	}
	if !s.atAny(bracket, "({") {
		return
	}
	callee := s.wordBefore(bracket)
	if !contains(callee, "env", "set", "get", "put", "add", "define", "fetch", "header", "property", "config") {
		b.grade = min(b.grade, likely)
	}
	if callee == "" {
		start := s.skipSpace(i)
		end := base64URL.skip(s.text, min(len(s.text), start+1), maxName)
		if gradeOf(s.text[start:end]) > harmless {
			return // This is a list of such names.
		}
	}
	s.findLiteral(b, i)
}

// findAfterName reads what follows a name without quotes.
func (s *scanner) findAfterName(b binding) {
	switch next := b.end + 1; {
	case s.at(b.end) == '(' && hasSuffix(b.name, "basicauth"):
		s.findLiteral(b, s.skipFirstItem(next))
	case s.at(b.end) == '(':
		isSetter := hasPrefix(b.name, "set") || hasPrefix(b.name, "with")
		if isSetter || s.at(b.start-1) == '.' && oneOf(b.name, "password", "apikey", "api_key") {
			s.findLiteral(b, next)
		}
	case s.at(b.end) == '>' && s.at(b.start-1) == '<': // <password>x</password>
		if end := s.bareEnd(next, ""); s.hasAt(end, "</") {
			s.addIfSecret(b, span{next, end})
		}
	case s.at(b.end) == ':' && s.atAny(next, "-=") && s.clip(b.start-2, b.start) == "${": // ${PASSWORD:-x}
		if !s.findLiteral(b, next+1) {
			s.addIfSecret(b, span{next + 1, s.bareEnd(next+1, "")})
		}
	default:
		s.findAssigned(b)
	}
}

// findAssigned reads the value after a name and an operator, or a type and an "=".
func (s *scanner) findAssigned(b binding) {
	i := s.skipBlanks(b.end)
	needsNoOperator := i > b.end && (s.wordBefore(b.start) == "define" || hasPrefix(b.name, "--") || b.name == "PASSWORD")
	if needsNoOperator && s.findLiteral(b, i) {
		return
	}
	if operator := s.operatorAt(i); operator != "" {
		if operator == ":" && s.isBranch(b.start) || operator == ":=" && s.wordBefore(b.start) == "case" {
			return
		}
		value := i + len(operator)
		isSecondOfTwo := s.at(value-1) == '=' && s.isSecondOnLine(b.start)
		found := isSecondOfTwo && s.findLiteral(b, s.skipFirstItem(s.skipBlanks(value))) ||
			s.findLiteral(b, value) ||
			len(operator) == 1 && s.findBare(b, i)
		// A colon with no value after it may introduce a type.
		if found || operator[0] != ':' {
			return
		}
	}
	i = s.skipType(i)
	if s.at(i) == '=' && s.at(i+1) != '=' {
		s.findLiteral(b, i+1)
	}
}

// isSecondOnLine reports whether one word and a comma are all that precede i on
// its line, as in: user, password = "a", "b".
func (s *scanner) isSecondOnLine(i int) bool {
	comma := s.backBlanks(i) - 1
	return s.at(comma) == ',' && s.startsLine(word.back(s.text, comma, maxName))
}

var operators = []string{"===", "!==", "||=", "??=", "==", "!=", ":=", "=>", "?:", "??", "||", "=", ":", "or ", "to "}

// operatorAt returns the operator at i if it can tie a value to a name, or else "".
func (s *scanner) operatorAt(i int) string {
	if s.atAny(i, "=!|?:ot") && !s.hasAt(i, "::") {
		for _, operator := range operators {
			if s.hasAt(i, operator) {
				return operator
			}
		}
	}
	return ""
}

// skipType moves over what can stand between a declared name and its "=".
func (s *scanner) skipType(i int) int {
	if s.at(i) == '?' {
		i++
	}
	switch rest := s.clip(i, i+maxName); {
	case hasPrefix(rest, "string"):
		return s.skipBlanks(i + len("string"))
	case hasPrefix(rest, "{ get;"):
		return s.skipBlanks(i + strings.IndexByte(rest, '}') + 1)
	case s.atAny(i, "[:"):
		n := 1
		for n < len(rest) && ((word | dot | blank).has(rest[n]) || in(rest[n], "[]<>?!|&*") || rest[n-1:n+1] == "&'") {
			n++
		}
		// In password[i] = "x" the brackets hold an index, and not a size.
		isIndex := rest[0] == '[' && letter.occurs(strings.TrimSuffix(rest[:n], "byte ")) && lower.occurs(rest[:n])
		if !isIndex {
			return i + n
		}
	}
	return i
}

// addIfSecret reports whether it added the value.
func (s *scanner) addIfSecret(b binding, at span) bool {
	value := s.slice(at)
	if b.comment && strings.Contains(value, "*/") || !isSecret(b.name, b.grade, value) || s.keeps(b.name, at) {
		return false
	}
	s.add(at.start, at.end)
	return true
}
