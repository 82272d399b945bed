package secret

// This file finds the credentials in HTTP headers, URLs and database addresses.

import "strings"

// findAuthorization finds the value after the "Bearer", "Basic" or "Token" at i.
func (s *scanner) findAuthorization(i int) {
	space := letter.skip(s.text, i, len("bearer"))
	scheme := s.text[i:space]
	if s.at(space) != ' ' || !oneOf(scheme, "bearer", "basic", "token") || !s.startsToken(i) {
		return
	}
	end := dot.back(s.text, token68.skip(s.text, space+1, maxLiteral), maxName)
	value := s.text[space+1 : end]
	if len(value) < 6 || isPlaceholder(value) || s.atAny(end, "([{$") || s.hasAt(end-1, "/*") {
		return
	}
	isBearer := oneOf(scheme, "bearer")
	inHeader := contains(s.clip(i-24, i), "authorization")
	fillsString := isQuote(s.at(i-1)) && s.at(end) == s.at(i-1)
	switch {
	case oneOf(scheme, "basic") && isUserAndPassword(value),
		len(value) >= 16 && looksRandom(value) && (inHeader || fillsString || isBearer),
		inHeader && (isMixed(value) || fillsString),
		fillsString && isBearer && (isMixed(value) || dash.occurs(value)):
		s.add(space+1, end)
	}
}

// isUserAndPassword reports whether value is base 64 for printable text with a colon
// in it. Unlike encoding/base64, it takes any length, and allocates nothing.
func isUserAndPassword(value string) bool {
	const alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"
	var bits, bitCount int
	hasColon := false
	for _, c := range strings.TrimRight(value, "=") {
		n := strings.IndexRune(alphabet, c)
		if n < 0 {
			return false
		}
		bits = bits<<6 | n
		bitCount += 6
		if bitCount >= 8 {
			bitCount -= 8
			b := byte(bits >> bitCount)
			if b < ' ' || b > '~' {
				return false
			}
			hasColon = hasColon || b == ':'
		}
	}
	return hasColon
}

// findURLPassword reads scheme://user:password@host, where i is at "://".
func (s *scanner) findURLPassword(i int) {
	if !s.hasAt(i, "://") {
		return
	}
	start := i + len("://")
	var colon, atSign int
	for j := start; j < start+maxBare; j++ {
		c := s.at(j)
		if c <= ' ' || in(c, "\"'`\\<>") {
			break
		}
		// These end the host, but may also stand in a password that nobody escaped.
		if in(c, "/?#,") {
			hasNoPassword := colon == 0 || digit.all(s.text[colon+1:j]) || s.at(start) == '['
			if hasNoPassword || atSign > 0 && c != '#' {
				break
			}
		}
		if c == ':' && colon == 0 {
			colon = j
		} else if c == '@' && (colon > 0 || atSign == 0) {
			atSign = j
		}
	}
	switch {
	case colon > 0 && atSign > colon:
		s.addPassword(colon+1, atSign)
	case atSign-start >= 20 && looksRandom(s.text[start:atSign]): // A token stands in place of the user.
		s.addPassword(start, atSign)
	}
}

// findDSNPassword reads user:password@tcp(host), where i is at "@".
func (s *scanner) findDSNPassword(i int) {
	if !s.hasAt(i, "@tcp(") && !s.hasAt(i, "@unix(") {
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
	if value := s.text[start:end]; !isPlaceholder(value) && !strings.Contains(value, "*/") && !strings.ContainsAny(value, "[]{}") {
		s.add(start, end)
	}
}
