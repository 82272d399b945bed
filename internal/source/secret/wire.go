package secret

import "strings"

// scheme masks the credentials in the value of an Authorization header.
func (s *scanner) scheme(i int) {
	gap := letter.skip(s.text, i, len("bearer"))
	if s.at(gap) != ' ' || !oneOf(s.text[i:gap], "bearer", "basic", "token") || !s.startsToken(i) {
		return
	}
	end := dot.back(s.text, token68.skip(s.text, gap+1, maxLiteral), maxName)
	value := s.text[gap+1 : end]
	if len(value) < 6 || placeholder(value) || in(s.at(end), "([{$") || s.at(end-1) == '/' && s.at(end) == '*' {
		return
	}
	header := contains(s.text[max(0, i-24):i], "authorization")
	alone := isQuote(s.at(i-1)) && s.at(end) == s.at(i-1)
	switch {
	case hasPrefix(s.text[i:], "basic") && userAndPassword(value),
		len(value) >= 16 && random(value) && (header || alone || hasPrefix(s.text[i:], "bearer")),
		header && (mixed(value) || alone),
		alone && hasPrefix(s.text[i:], "bearer") && (mixed(value) || dash.occurs(value)):
		s.add(gap+1, end)
	}
}

// userAndPassword reports whether value is printable text with a colon in it,
// in base 64.
func userAndPassword(value string) bool {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	bits, count, colon := 0, 0, false
	for _, c := range strings.TrimRight(value, "=") {
		n := strings.IndexRune(alphabet, c)
		if n < 0 {
			return false
		}
		if bits, count = bits<<6|n, count+6; count >= 8 {
			count -= 8
			b := byte(bits >> count)
			if b < ' ' || b > '~' {
				return false
			}
			colon = colon || b == ':'
		}
	}
	return colon
}

// url masks the password of scheme://user:password@host, where i is at "://".
func (s *scanner) url(i int) {
	if !strings.HasPrefix(s.text[i:], "://") {
		return
	}
	start, colon, end := i+3, 0, 0
	for j := start; j < start+maxBare; j++ {
		c := s.at(j)
		if c <= ' ' || isQuote(c) || in(c, `\<>`) || in(c, "/?#,") && colon == 0 || in(c, "/?,") && end > 0 {
			break
		}
		if in(c, "/?#,") && (digit.all(s.text[colon+1:j]) || s.at(start) == '[') {
			break // That was a port.
		}
		if c == ':' && colon == 0 {
			colon = j
		} else if c == '@' && (colon > 0 || end == 0) {
			end = j
		}
	}
	switch {
	case colon > 0 && end > colon:
		s.addPassword(colon+1, end)
	case end-start >= 20 && random(s.text[start:end]): // A token in place of the user.
		s.addPassword(start, end)
	}
}

// dsn masks the password of user:password@tcp(host), where i is at "@".
func (s *scanner) dsn(i int) {
	if !strings.HasPrefix(s.text[i:], "@tcp(") && !strings.HasPrefix(s.text[i:], "@unix(") {
		return
	}
	for j := i - 1; j > i-maxBare && s.at(j) > ' ' && !isQuote(s.at(j)); j-- {
		if s.text[j] == ':' {
			s.addPassword(j+1, i)
			return
		}
	}
}

func (s *scanner) addPassword(start, end int) {
	if value := s.text[start:end]; !placeholder(value) && !strings.Contains(value, "*/") && !strings.ContainsAny(value, "[]{}") {
		s.add(start, end)
	}
}
