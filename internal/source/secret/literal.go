package secret

// This file reads the value of a binding, with quotes or without.

var stringPrefixes = []string{"b", "r", "u", "f", "l", "br", "rb", "u8"}

// findLiteral adds the literal at i if it is a secret. It reports whether there is
// a literal at all.
func (s *scanner) findLiteral(b binding, i int) bool {
	// A colon at the end of a line opens a block, so the next line is not its value.
	if s.at(i-1) == ':' {
		i = s.skipBlanks(i)
	} else {
		i = s.skipSpace(i)
	}
	body, end, ok := s.readLiteral(s.skipWrapper(i), b.quote)
	if !ok || !s.addIfSecret(b, body) {
		return ok
	}
	// The secret may go on in more literals, after a "+" or each on its own line.
	for {
		i = s.skipSpace(end)
		if s.at(i) == '+' {
			i = s.skipSpace(i + 1)
		} else if !s.startsLine(body.start - 1) {
			return true
		}
		body, end, ok = s.readLiteral(i, b.quote)
		if !ok || !token68.all(s.slice(body)) || s.at(end) == ':' {
			return true
		}
		s.add(body.start, body.end)
		s.nameEnd = max(s.nameEnd, end)
	}
}

// skipWrapper moves into a conversion such as []byte(…) or String::from(…), or on
// to the default of a look-up in the environment.
func (s *scanner) skipWrapper(i int) int {
	open := i
	if hasPrefix(s.text[i:], "new ") {
		open += len("new ")
	}
	for open < i+maxName && ((word | dot).has(s.at(open)) || s.atAny(open, ":[]")) {
		open++
	}
	if s.at(open) != '(' {
		return i
	}
	switch callee := s.wordBefore(open); {
	case callee == "": // ("user", "password")
		return s.skipFirstItem(s.skipSpace(open + 1))
	case oneOf(callee, "byte", "some", "from", "string", "secret", "secretstr", "text", "_t"):
		return s.skipSpace(open + 1)
	case contains(s.text[i:open], "env"):
		if next := s.skipFirstItem(open + 1); next > open+1 {
			return next
		}
	}
	return i
}

// skipFirstItem moves over a literal and a comma, if they are at i.
func (s *scanner) skipFirstItem(i int) int {
	if _, end, ok := s.readLiteral(i, 0); ok && s.at(end) == ',' {
		return s.skipSpace(end + 1)
	}
	return i
}

// readLiteral returns the content and the end of the string at i. A quote equal to
// outer does not open one: it closes the string that the name is in.
func (s *scanner) readLiteral(i int, outer byte) (body span, end int, ok bool) {
	if hasPrefix(s.text[i:], "default=") {
		i += len("default=")
	}
	if n := alnum.skip(s.text, i, 2); oneOf(s.text[i:n], stringPrefixes...) {
		i = n
	}
	if s.atAny(i, "@#") {
		i++
	}
	quote := s.at(i)
	start := i + 1
	switch {
	case s.isEscapedQuote(i):
		start = i + 2
	case !isQuote(quote) || quote == outer:
		return span{}, 0, false
	case s.at(i+1) == quote && s.at(i+2) == quote:
		start = i + 3
	}
	delimiter := s.text[i:start]
	for j := start; j < min(len(s.text), start+maxLiteral); j++ {
		switch c := s.text[j]; {
		case c == quote && s.hasAt(j, delimiter):
			end = j + len(delimiter)
			// In "a" + b + "c", the code between the strings has quotes around it too.
			isCode := s.atAny(start, "+,;)") && !looksRandom(s.text[start:j]) || alnum.has(s.at(end))
			return span{start, j}, end, !isCode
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
		if c := s.at(i); c <= ' ' || in(c, "\"'`\\;,()[]{}<>|") || in(c, stops) || s.hasAt(i, "*/") || s.hasAt(i, "&&") {
			break
		}
	}
	return i
}

// findBare adds a value without quotes after the "=" or ":" at operator, and reports
// whether it did.
func (s *scanner) findBare(b binding, operator int) bool {
	stops := ""
	if s.atAny(b.start-1, "?&\"'`") {
		stops = "&#" // The name may be a parameter of a URL.
	}
	start := s.skipBlanks(operator + 1)
	end := dot.back(s.text, s.bareEnd(start, stops), maxBare)
	if end <= start || s.atAny(end, "([{<") || s.atAny(start, "$&*!-~=@:#/") || s.at(end-1) == '$' {
		return false
	}
	return s.isData(b, operator, span{start, end}) && s.addIfSecret(b, span{start, end})
}

// isData looks for a sign that a value without quotes is not an expression.
func (s *scanner) isData(b binding, operator int, at span) bool {
	value := s.slice(at)
	isSelector := (word | dot).all(value) && dot.occurs(value) && !looksRandom(value)
	if isSelector || oneOf(value, "new", "await", "not", "lambda", "function", "async", "if", "try", "typeof") {
		return false
	}
	before := s.at(b.start - 1)
	inString := b.quote != 0
	inCapitals := !lower.occurs(b.name)
	tight := s.text[b.end:at.start] == "="
	if tight {
		switch {
		case in(before, "?&"), before == ';' && (inString || upper.has(b.name[0])), b.name[0] == '-':
			return true // a parameter of a URL, a part of a connection string, or a flag
		case inString:
			return isQuote(before) || s.followsPair(b.start) || inCapitals || isMixed(value)
		case oneOf(s.wordBefore(b.start), "export", "local", "readonly", "env", "set"):
			return true
		case s.atAny(at.end, " \t\r\n") && (before == '\n' || inCapitals && blank.has(before)):
			return !digit.all(value) || len(value) >= 6 // a variable in a shell script or an .env file
		}
	}
	if len(value) < 6 || !isMixed(value) {
		return false
	}
	isType := contains(value, "int", "float", "base64", "utf", "sha", "bytes")
	if b.comment || inString {
		return !isType && value[1] != '*' // "token = 1*tchar" is a rule of a grammar.
	}
	// What is left is a setting on a line of its own, as in YAML.
	fillsLine := s.startsLine(b.start) && s.atAny(s.skipBlanks(at.end), "\r\n#")
	isName := upper.has(value[0]) || isType || gradeOf(value) > harmless
	return fillsLine && (tight || s.at(operator) == ':') && (!isName || looksRandom(value))
}

// followsPair reports whether key=value and a space come before i.
func (s *scanner) followsPair(i int) bool {
	return s.at(i-1) == ' ' && s.at((base64URL|dot).back(s.text, i-1, maxName)-1) == '='
}
