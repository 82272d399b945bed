package secret

import "strings"

var stringPrefixes = []string{"b", "r", "u", "f", "l", "br", "rb", "u8"}

// value masks the literal at i, and reports whether there is one.
func (s *scanner) value(b binding, i int) bool {
	// A colon at the end of a line opens a block.
	if s.at(i-1) == ':' {
		i = s.skipBlanks(i)
	} else {
		i = s.skipSpace(i)
	}
	body, end, ok := s.literal(s.unwrap(i), b.quote)
	if !ok {
		return false
	}
	if !s.judge(b, body.start, body.end) {
		return true
	}
	for { // The rest of a value written in pieces.
		i = s.skipSpace(end)
		if s.at(i) == '+' {
			i = s.skipSpace(i + 1)
		} else if s.at(s.backBlanks(body.start-1)-1) != '\n' {
			return true
		}
		if body, end, ok = s.literal(i, b.quote); !ok || !token68.all(s.text[body.start:body.end]) || s.at(end) == ':' {
			return true
		}
		s.add(body.start, body.end)
		s.nameEnd = max(s.nameEnd, end)
	}
}

// unwrap moves into a conversion such as []byte(…) or String::from(…), or on
// to the default of a look-up in the environment.
func (s *scanner) unwrap(i int) int {
	open := i
	if hasPrefix(s.text[i:], "new ") {
		open += len("new ")
	}
	for open < i+maxName && ((word | dot).has(s.at(open)) || in(s.at(open), ":[]")) {
		open++
	}
	if s.at(open) != '(' {
		return i
	}
	callee := s.wordBefore(open)
	if callee == "" {
		return s.second(s.skipSpace(open + 1)) // of a user and a password
	}
	if oneOf(callee, "byte", "some", "from", "string", "secret", "secretstr", "text", "_t") {
		return s.skipSpace(open + 1)
	}
	if contains(s.text[i:open], "env") {
		if next := s.second(open + 1); next > open+1 {
			return next
		}
	}
	return i
}

// second moves over a literal and a comma, if they are at i.
func (s *scanner) second(i int) int {
	if _, end, ok := s.literal(i, 0); ok && s.at(end) == ',' {
		return s.skipSpace(end + 1)
	}
	return i
}

// literal reads the string at i. A quote equal to outer does not open one: it
// closes the string that the name is in.
func (s *scanner) literal(i int, outer byte) (body span, end int, ok bool) {
	if hasPrefix(s.text[i:], "default=") {
		i += len("default=")
	}
	if n := alnum.skip(s.text, i, 2); oneOf(s.text[i:n], stringPrefixes...) {
		i = n
	}
	if in(s.at(i), "@#") {
		i++
	}
	q, width := s.at(i), 1
	switch {
	case q == '\\' && isQuote(s.at(i+1)):
		width = 2
	case !isQuote(q) || q == outer:
		return span{}, 0, false
	case s.at(i+1) == q && s.at(i+2) == q:
		width = 3
	}
	closer, start := s.text[i:i+width], i+width
	for j := start; j < min(len(s.text), start+maxLiteral); j++ {
		switch c := s.text[j]; {
		case c == q && strings.HasPrefix(s.text[j:], closer):
			// Code between two strings is followed by the text of the second.
			code := in(s.at(start), "+,;)") && !random(s.text[start:j]) || alnum.has(s.at(j+width))
			return span{start, j}, j + width, !code
		case c == '\\':
			j++
		case c == '\n', c == outer:
			return span{}, 0, false
		}
	}
	return span{}, 0, false
}

// bareEnd returns the end of a value that has no quotes.
func (s *scanner) bareEnd(i int, stops string) int {
	for limit := i + maxBare; i < limit; i++ {
		if c := s.at(i); c <= ' ' || in(c, "\"'`\\;,()[]{}<>|") || in(c, stops) || c == '*' && s.at(i+1) == '/' || c == '&' && s.at(i+1) == '&' {
			break
		}
	}
	return i
}

// bare masks a value without quotes after the "=" or ":" at op. The same bytes
// could be an expression, so it takes a sign that they are not code.
func (s *scanner) bare(b binding, op int) bool {
	before := s.at(b.start - 1)
	start, stops := s.skipBlanks(op+1), ""
	if in(before, "?&") || isQuote(before) {
		stops = "&#"
	}
	end := dot.back(s.text, s.bareEnd(start, stops), maxBare)
	if end <= start || in(s.at(end), "([{<") || in(s.at(start), "$&*!-~=@:#/") || s.at(end-1) == '$' {
		return false
	}
	value := s.text[start:end]
	path := (word | dot).all(value) && dot.occurs(value)
	tight := op == b.end && start == op+1 && s.at(op) == '='
	alone := s.at(s.backBlanks(b.start)-1) == '\n'
	last := in(s.at(s.skipBlanks(end)), "\r\n#")

	var data bool
	switch {
	case path && !random(value), oneOf(value, "new", "await", "not", "lambda", "function", "async", "if", "try", "typeof"):
	case tight && (in(before, "?&") || before == ';' && (b.quote != 0 || upper.has(b.name[0])) || hasPrefix(b.name, "-")):
		data = true // a query, a connection string or a flag
	case tight && b.quote != 0:
		data = isQuote(before) || s.followsPair(b.start) || !lower.occurs(b.name) || mixed(value)
	case tight && oneOf(s.wordBefore(b.start), "export", "local", "readonly", "env", "set"):
		data = true
	case tight && in(s.at(end), " \t\r\n") && (before == '\n' || !lower.occurs(b.name) && (alone || blank.has(before))):
		data = !digit.all(value) || len(value) >= 6
	case b.comment || b.quote != 0:
		data = len(value) >= 6 && mixed(value) && !typeName(value) && value[1] != '*' // not a rule of a grammar
	case alone && last && (tight || s.at(op) == ':'):
		data = len(value) >= 6 && mixed(value) && (random(value) || !upper.has(value[0]) && !typeName(value) && gradeOf(value) == harmless)
	}
	return data && s.judge(b, start, end)
}

// followsPair reports whether key=value and a space come before i.
func (s *scanner) followsPair(i int) bool {
	return s.at(i-1) == ' ' && s.at((base64URL|dot).back(s.text, i-1, maxName)-1) == '='
}

func typeName(value string) bool {
	return contains(value, "int", "float", "base64", "utf", "sha", "bytes")
}
