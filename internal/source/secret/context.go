package secret

// This file is the second net for what leaves the machine. A password that is a
// plain word shows only by what stands around it.

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// A phrase is a way to give a password without a name and an operator.
type phrase struct {
	hints   []string // of which the line has one, in lower case
	pattern *regexp.Regexp
	// loose marks a pattern that matches so much that words of the code are spared.
	loose bool
}

// phraseOf compiles a pattern in which § stands for the password.
func phraseOf(hints, pattern string) phrase {
	const password = `(?:\\?"([^"\\\n]+)\\?"|'([^'\n]+)'|([^\s"'\x60\\;|<>(),]+))` //nolint:gosec // it is a pattern
	return phrase{hints: strings.Fields(hints), pattern: regexp.MustCompile(strings.ReplaceAll(pattern, "§", password))}
}

// between is the blank between two arguments, in a command line or in a list.
const between = `(?: +|["'], *)`

var phrases = []phrase{
	phraseOf("identified", `(?i)identified (?:with \w+ )?(?:by|as) +§`),
	phraseOf("curl wget", ` (?:-u|-U|--user|--proxy-user|--auth)[ =]?["']?[^\s:"']*:§`),
	phraseOf("mysql maria 7z", `\b(?:mysql|maria|7z).*[ "']-p§`),
	phraseOf("login sshpass mongo security", `(?:login|sshpass|mongo|security).*?[ "']-[pw]`+between+`§`),
	phraseOf("sqlcmd zip mosq ipmitool", `(?:sqlcmd|zip|mosq|ipmitool).* -P *§`),
	phraseOf("redis", `redis-cli.*[ "']-a`+between+`§`),
	phraseOf("ldap", `ldap\w+ .*-w +§`),
	phraseOf("openssl", `openssl .*(?: -k +|pass:)§`),
	phraseOf("htpasswd", `htpasswd +-\w*b.* §\s*$`),
	phraseOf("smbclient", `-U *\w+%§`),
	phraseOf("pass secret token key", `(?:^|[ "'])--?[\w-]*(?:pass|passwd|password|passphrase|secret|token|api-?key)`+between+`§`),
	phraseOf("pass sudo login", `(?:echo|printf) +(?:-\w+ +|'%s\S*' +)?§ *\|.*(?:passw|passphrase|sudo -S|login)`),
	phraseOf("pass sudo login", `(?:passw|passphrase|sudo -S|login).*<<< *§`),
	phraseOf("bearer basic", `(?:Bearer|Basic) +["'] *[+.] *["']§`),
	phraseOf("bearer", `["' ]Bearer +§["']`),
	phraseOf("cookie sess", `(?i)(?:cookie["']?[:,] *["']?\w+|sess(?:ion)?_?(?:id)?)=§`),
	phraseOf("pass pwd secret", `(?i)(?:password|passwd|passphrase|pwd|secret)(?: is:? |: |=)§(?:\.?\s*$|["'<;&]| \*/)`),
	phraseOf("pass secret token", `(?i)\$\{[\w.-]*(?:password|secret|token)[\w.-]*:-?([^}]+)\}`),
	phraseOf("pass secret token", `(?i)\b(?:set|config|setx) +\S*(?:password|secret|token)\S* +§\s*$`),
	phraseOf("pass secret token", `(?i)(?:password|secret|token)\w*(?::| =>?) %q[(\[{]([^)\]}]+)`),
	// Any lone word in quotes, on a line that speaks of a password.
	{
		hints:   strings.Fields("passw pwd secret api_key api-key apikey credential btoa( wifi tochararray"),
		pattern: regexp.MustCompile(`["'](?:\w+:)?([A-Za-z][a-z]{5,})(?:\\[rn])?["'](?:$|[^:=\]]|= *=|\]\s*(?:$|[),;]))`),
		loose:   true,
	},
	phraseOf("pass", `(?:requirepass|login \S+ password) +§`),
}

var (
	// secretWords end the names that hold secrets, beyond those that gradeOf knows.
	secretWords = setOf("pw pin pincode otp psk salt pepper mnemonic sessionid cookie auth tokens")
	// keyWords end the names that hold one only if it is a list of bytes.
	keyWords = setOf("key iv nonce seed")
	// loginWords end the calls that take a password after a user or an address.
	loginWords = setOf("login signin authenticate connect connection bind mysqli pdo sign encrypt decrypt")
	// cipherWords are in the calls that may take a key as any argument.
	cipherWords = []string{"fernet", "hmac", "bcrypt", "hashpw", "checkpw", "pbkdf", "scrypt", "cipher", "secretkey", "passw", "credential"}
)

// A hint is what a text must hold for a rule in this file to apply.
type hint struct {
	text   string  // in lower case, and as long as a trigger at least
	phrase *phrase // nil for a part of a telling name
}

// hints are indexed by their first byte.
var hints = func() (table [256][]hint) {
	add := func(p *phrase, texts ...string) {
		for _, text := range texts {
			table[text[0]] = append(table[text[0]], hint{(text + " ")[:max(3, len(text))], p})
		}
	}
	add(nil, slices.Concat(keywords, cipherWords, []string{"pw=", "pw:", `pw"`, "pw'"})...)
	for _, set := range []wordSet{secretWords, keyWords, loginWords} {
		add(nil, slices.Collect(maps.Keys(set))...)
	}
	for i := range phrases {
		add(&phrases[i], phrases[i].hints...)
	}
	return table
}()

// hinted applies the rules whose hint starts at i.
func (s *scanner) hinted(i int) {
	for _, h := range hints[s.text[i]|0x20] {
		switch {
		case !hasPrefix(s.text[i:], h.text):
		case h.phrase != nil:
			s.phrase(h.phrase, i)
		case i >= s.hintEnd:
			name := span{word.back(s.text, i, maxName), word.skip(s.text, i, maxName)}
			s.hintEnd = max(name.end, s.arguments(name))
		}
	}
}

// phrase looks for a phrase on the line that holds i, and on any that it
// continues on.
func (s *scanner) phrase(p *phrase, i int) {
	if i < s.phraseEnds[p] {
		return
	}
	start := max(0, i-maxBare)
	start += strings.LastIndexByte(s.text[start:i], '\n') + 1
	end := i
	for end < min(len(s.text), i+4*maxBare) && (s.text[end] != '\n' || s.at(end-1) == '\\') {
		end++
	}
	if s.phraseEnds == nil {
		s.phraseEnds = map[*phrase]int{}
	}
	// On a line too long to take at once, the stretches overlap.
	s.phraseEnds[p] = min(end, i+3*maxBare)
	line := strings.ReplaceAll(s.text[start:end], "\\\n", "  ")
	for _, match := range p.pattern.FindAllStringSubmatchIndex(line, -1) {
		for group := range slices.Chunk(match[2:], 2) {
			if group[0] < 0 {
				continue
			}
			value := line[group[0]:group[1]]
			if couldBePassword("password", value) && (!p.loose || !s.isOrdinary(value)) {
				s.add(start+group[0], start+group[1])
			}
		}
	}
}

// fieldWords stand beside "password" in forms and in lists of fields.
var fieldWords = setOf("username account address hostname database domain confirm current submit change forgot hidden")

// isOrdinary reports whether a word is one that code uses, here or everywhere.
func (s *scanner) isOrdinary(word string) bool {
	return counted.has(word) || fieldWords.has(word) || gradeOf(word) > harmless || s.isName != nil && s.isName(word)
}

func couldBePassword(name, value string) bool {
	if len(value) < 3 || placeholder(value) || locator(value) || in(value[0], `-\`) || hasSuffix(value, ":") || strings.HasPrefix(value, redacted) {
		return false
	}
	if strings.ContainsAny(value, " \t") {
		return !prose(value) && !strings.Contains(value, "%")
	}
	return !label(name, value) && !stateWords.has(value)
}

// stateWords follow "password" in messages and declarations.
var stateWords = setOf("empty missing invalid incorrect wrong set correct valid weak expired unknown needed bytes utf-8 utf8 ascii hex")

// A use says which of the values after a name may be secrets.
type use int

const (
	noValues use = iota
	byteValues
	laterValues // all but the first
	allValues
)

func useOf(name string, called bool) use {
	_, last := lastWord(name)
	switch {
	case gradeOf(name) >= likely, secretWords.has(last), gradeOf(strings.TrimRight(name, "sS")) == certain,
		called && contains(name, cipherWords...):
		return allValues
	case called && loginWords.has(last):
		return laterValues
	case keyWords.has(last) && !called:
		return byteValues
	}
	return noValues
}

// arguments masks the values in the expression that a telling name is given or
// called with. It returns the end of the last one.
func (s *scanner) arguments(name span) (last int) {
	i := name.end
	if s.at(i) == '.' && contains(s.text[name.start:i], cipherWords...) {
		i = word.skip(s.text, i+1, maxName) // hmac.new
	}
	text := s.text[name.start:name.end]
	u := useOf(text, s.at(i) == '(')
	if u == noValues {
		return 0
	}
	outer := s.stateAt(name.start).quote
	bound := false // whether what follows is given to the name
	if isQuote(s.at(i)) && s.at((word|dash|dot).back(s.text, name.start, maxName)-1) == s.at(i) {
		if s.at(i) == outer {
			outer = 0
		}
		i++
		if s.at(i) == ',' && s.at((word|dash|dot).back(s.text, name.start, maxName)-2) == '(' {
			bound = true
			i++
		} else if in(s.at(i), "])") {
			i++
		}
	} else if s.at(i) == ' ' && isQuote(s.at(i+1)) {
		bound = true
	}

	var numbers []span
	depth, commas := 0, 0
expression:
	for limit := min(len(s.text), i+maxLiteral/4); i < limit; i++ {
		c, previous := s.text[i], s.at(s.backBlanks(i)-1)
		switch {
		case c == outer, c == ';' && depth == 0, c == '#' && s.at(i+1) == ' ', c == '/' && s.at(i+1) == '/' && depth == 0:
			break expression
		case isQuote(c), c == '\\' && isQuote(s.at(i+1)):
			body, end, ok := s.literal(i, outer)
			if !ok || !bound {
				break expression
			}
			if (u == allValues || u == laterValues && commas > 0) && s.isValue(i, end, u) && couldBePassword(text, s.text[body.start:body.end]) {
				s.add(body.start, body.end)
				last = end
			}
			i = end - 1
		case word.has(c):
			end := word.skip(s.text, i, maxName)
			if digit.has(c) && bound {
				numbers = append(numbers, span{i, end})
			} else if oneOf(s.text[i:end], "func", "function", "lambda", "and", "then") {
				break expression
			}
			i = end - 1
		case c == '{' && depth == 0 && s.at(i-1) == ' ' && !in(previous, "=:>"), c == '>' && previous == '=' && s.at(i-3) == ')':
			break expression // A block begins.
		case in(c, "([{"):
			bound = bound || c != '['
			depth++
		case in(c, ")]}"):
			depth--
			if depth < 0 {
				break expression
			}
		case c == ',':
			commas++
			if depth == 0 {
				break expression
			}
		case c == '\n' && depth == 0 && !in(previous, "=+\\"), c == '&' && previous == '&':
			break expression
		case c == '=', c == ':':
			bound = true
		}
	}
	if u == allValues && bound {
		s.lineBelow(text, name.end)
	}
	s.numbers(numbers, u)
	return last
}

// isValue reports whether the literal from start to end is not the key of an
// entry or a look-up, or the value of some other setting.
func (s *scanner) isValue(start, end int, u use) bool {
	before, after := s.backBlanks(start)-1, s.skipBlanks(end)
	switch {
	case s.at(after) == ':' && s.at(before) != '?' && s.at(after+1) != '\n', hasPrefix(s.text[after:], "=>"):
		return false
	case s.at(before) == '[':
		return !word.has(s.at(before-1)) || s.at(before-2) == '%' || s.at(after) != ']'
	case s.at(before) == '(':
		callee := s.wordBefore(before)
		return !contains(callee, "env") && !hasPrefix(callee, "get") && !oneOf(callee, "fetch", "require", "input", "prompt", "pop")
	}
	return u == allValues || !in(s.at(before), "=:>")
}

// lineBelow masks a lone word in a heredoc or a long string that opens after i.
func (s *scanner) lineBelow(name string, i int) {
	opening, rest, _ := strings.Cut(s.text[i:min(len(s.text), i+maxBare)], "\n")
	if !strings.Contains(opening, "<<") && !hasSuffix(opening, `"""`) && !hasSuffix(opening, "'''") && !hasSuffix(opening, "= `") {
		return
	}
	start := s.skipBlanks(i + len(opening) + 1)
	line, _, _ := strings.Cut(rest, "\n")
	if value := strings.Trim(line, " \t\"'`;"); value != "" && strings.HasPrefix(s.text[start:], value) && couldBePassword(name, value) {
		s.add(start, start+len(value))
	}
}

// numbers masks a PIN, or a key that is written as a list of bytes.
func (s *scanner) numbers(numbers []span, u use) {
	const minBytes = 8
	for _, n := range numbers {
		text := s.text[n.start:n.end]
		if len(numbers) >= minBytes && u != laterValues || u == allValues && len(numbers) == 1 && len(text) >= 4 && !plainNumber(text, 3) {
			s.add(n.start, n.end)
		}
	}
}
