package secret

// This file finds passwords that are plain words, in text that leaves the machine.
// Only their surroundings give them away. A hint is a word that makes it worth
// looking for a phrase (phrase.go) or at the expression after a name.

import (
	"maps"
	"slices"
	"strings"
)

var (
	// secretWords end the names that hold secrets, beyond those that gradeOf knows.
	secretWords = setOf("pw pin pincode otp psk salt pepper mnemonic sessionid cookie auth tokens")
	// byteWords end the names that hold a secret only if it is a list of bytes.
	byteWords = setOf("key iv nonce seed")
	// loginWords end the calls that take a password after a user or an address.
	loginWords = setOf("login signin authenticate connect connection bind mysqli pdo sign encrypt decrypt")
	// cipherWords are in the calls that may take a key as any argument.
	cipherWords = strings.Fields("fernet hmac bcrypt hashpw checkpw pbkdf scrypt cipher secretkey passw credential")
	// stateWords follow "password" in messages and declarations.
	stateWords = setOf("empty missing invalid incorrect wrong set correct valid weak expired unknown needed bytes utf-8 utf8 ascii hex the its")
)

type hint struct {
	text   string  // in lower case, and padded to the three bytes that scan needs
	phrase *phrase // nil if the text is part of a name
}

// hints are indexed by their first byte.
var hints = func() (table [256][]hint) {
	add := func(p *phrase, texts ...string) {
		for _, text := range texts {
			padded := (text + " ")[:max(3, len(text))]
			table[text[0]] = append(table[text[0]], hint{padded, p})
		}
	}
	add(nil, slices.Concat(keywords, cipherWords, []string{"pw=", "pw:", `pw"`, "pw'"})...)
	for _, set := range []wordSet{secretWords, byteWords, loginWords} {
		add(nil, slices.Collect(maps.Keys(set))...)
	}
	for _, p := range phrases {
		add(p, p.hints...)
	}
	return table
}()

// findHinted follows up the hints that start at i.
func (s *scanner) findHinted(i int) {
	for _, h := range hints[s.text[i]|0x20] {
		switch {
		case !hasPrefix(s.text[i:], h.text):
		case h.phrase != nil:
			s.findPhrase(h.phrase, i)
		case i >= s.hintEnd:
			name := span{word.back(s.text, i, maxName), word.skip(s.text, i, maxName)}
			s.hintEnd = name.end
			s.findInExpression(name)
		}
	}
}

// couldBePassword is isSecret for a value that a hint points to. It lets more pass.
func couldBePassword(name, value string) bool {
	if len(value) < 3 || isPlaceholder(value) || isLocation(value) || in(value[0], `-\`) || hasSuffix(value, ":") || strings.HasPrefix(value, redacted) {
		return false
	}
	if blank.occurs(value) {
		return !isMessage(value) && !strings.Contains(value, "%")
	}
	return !isLabel(name, value) && !stateWords.has(value)
}

// suspects says which of the values after a name may be secrets.
type suspects int

const (
	noValues    suspects = iota
	byteLists            // only a long list of numbers
	laterValues          // all but the first
	allValues
)

func suspectsAfter(name string, called bool) suspects {
	_, last := cutLastWord(name)
	switch {
	case gradeOf(name) >= likely, secretWords.has(last), gradeOf(strings.TrimRight(name, "sS")) == certain,
		called && contains(name, cipherWords...):
		return allValues
	case called && loginWords.has(last):
		return laterValues
	case !called && byteWords.has(last):
		return byteLists
	}
	return noValues
}

// An expression is the state of reading what a name is assigned or called with.
type expression struct {
	name     string
	suspects suspects
	outer    byte // the quote of the string that the name is in
	bound    bool // an operator or a bracket has tied what follows to the name
	depth    int
	commas   int
	numbers  []span
}

// findInExpression finds the secrets among the literals and numbers after a name.
func (s *scanner) findInExpression(name span) {
	e := expression{name: s.slice(name)}
	i := name.end
	if s.at(i) == '.' && contains(e.name, cipherWords...) {
		i = word.skip(s.text, i+1, maxName) // hmac.new
	}
	e.suspects = suspectsAfter(e.name, s.at(i) == '(')
	if e.suspects == noValues {
		return
	}
	e.outer = s.stateAt(name.start).quote
	opening := (word|dash|dot).back(s.text, name.start, maxName) - 1
	if quote := s.at(i); isQuote(quote) && s.at(opening) == quote {
		// The name is in quotes, as in set("pin", x) or m["pin"] = x.
		if quote == e.outer {
			e.outer = 0
		}
		i++
		e.bound = s.at(i) == ',' && s.at(opening-1) == '('
		if e.bound || s.atAny(i, "])") {
			i++
		}
	} else {
		e.bound = s.at(i) == ' ' && isQuote(s.at(i+1))
	}
	for limit := min(len(s.text), i+maxLiteral/4); i < limit; {
		i = s.readToken(&e, i)
	}
	if e.suspects == allValues && e.bound {
		s.findInHeredoc(e.name, name.end)
	}
	for _, n := range e.numbers {
		isByteList := len(e.numbers) >= 8 && e.suspects != laterValues
		isPIN := len(e.numbers) == 1 && e.suspects == allValues && !isPlainNumber(s.slice(n), 3)
		if isByteList || isPIN {
			s.add(n.start, n.end)
		}
	}
}

// readToken reads the token at i and returns its end. Where the expression ends, it
// returns the end of the text.
func (s *scanner) readToken(e *expression, i int) int {
	stop := len(s.text)
	switch c := s.text[i]; {
	case c == e.outer, s.endsStatement(i, e.depth):
		return stop
	case isQuote(c), s.isEscapedQuote(i):
		body, end, ok := s.readLiteral(i, e.outer)
		if !ok || !e.bound {
			return stop
		}
		suspected := e.suspects == allValues || e.suspects == laterValues && e.commas > 0
		if suspected && s.isValue(span{i, end}, e.suspects) && couldBePassword(e.name, s.slice(body)) && !s.keeps(e.name, body) {
			s.add(body.start, body.end)
			s.hintEnd = end
		}
		return end
	case word.has(c):
		end := word.skip(s.text, i, maxName)
		if digit.has(c) && e.bound {
			e.numbers = append(e.numbers, span{i, end})
		} else if oneOf(s.text[i:end], "func", "function", "lambda", "and", "then") {
			return stop
		}
		return end
	case in(c, "([{"):
		e.bound = e.bound || c != '['
		e.depth++
	case in(c, ")]},") && e.depth == 0:
		return stop
	case in(c, ")]}"):
		e.depth--
	case c == ',':
		e.commas++
	case c == '=', c == ':':
		e.bound = true
	}
	return i + 1
}

// endsStatement reports whether a statement ends at i, or a comment or a block begins.
func (s *scanner) endsStatement(i, depth int) bool {
	switch s.text[i] {
	case ';':
		return depth == 0
	case '\n':
		return depth == 0 && !in(s.previous(i), `=+\`)
	case '&':
		return s.previous(i) == '&'
	case '#':
		return s.at(i+1) == ' '
	case '/':
		return depth == 0 && s.at(i+1) == '/'
	case '{':
		return depth == 0 && s.at(i-1) == ' ' && !in(s.previous(i), "=:>")
	case '>': // (x) => …
		return s.previous(i) == '=' && s.at(i-3) == ')'
	}
	return false
}

// isValue tells a value from the key of an entry or of a look-up, and from the value
// of some other setting.
func (s *scanner) isValue(literal span, which suspects) bool {
	before, after := s.backBlanks(literal.start)-1, s.skipBlanks(literal.end)
	switch {
	case s.at(after) == ':' && s.at(before) != '?' && s.at(after+1) != '\n', s.hasAt(after, "=>"):
		return false
	case s.at(before) == '[': // m["key"] is a look-up, but Ruby's %w["a"] is a list.
		return !word.has(s.at(before-1)) || s.at(before-2) == '%' || s.at(after) != ']'
	case s.at(before) == '(':
		callee := s.wordBefore(before)
		return !contains(callee, "env") && !hasPrefix(callee, "get") && !oneOf(callee, "fetch", "require", "input", "prompt", "pop")
	}
	return which == allValues || !s.atAny(before, "=:>")
}

// findInHeredoc finds a password on the first line of a heredoc or a long string
// that opens after i.
func (s *scanner) findInHeredoc(name string, i int) {
	opening, rest, _ := strings.Cut(s.clip(i, i+maxBare), "\n")
	if !strings.Contains(opening, "<<") && !hasSuffix(opening, `"""`, "'''", "= `") {
		return
	}
	start := s.skipBlanks(i + len(opening) + 1)
	line, _, _ := strings.Cut(rest, "\n")
	if value := strings.Trim(line, " \t\"'`;"); value != "" && s.hasAt(start, value) && couldBePassword(name, value) {
		s.add(start, start+len(value))
	}
}
