package secret

import "strings"

// block masks the lines of a private key, where i is at "PRIVATE KEY" in its
// first line. Whatever lies between them is left: quotes, operators, comment
// markers. Code that only mentions the first line has no such lines after it.
func (s *scanner) block(i int) {
	const maxGap = 240 // room for the headers of an encrypted key
	if !strings.HasPrefix(s.text[i:], "PRIVATE KEY") || !strings.Contains(s.text[max(0, i-24):i], "BEGIN ") {
		return
	}
	i = (dash | blank).skip(s.text, (upper|blank).skip(s.text, i, maxName), maxName)
	var last span // the latest line masked
	for limit := i + maxGap; i < min(limit, len(s.text)); {
		switch c := s.text[i]; {
		case c == '\\':
			i += 2
		case strings.HasPrefix(s.text[i:], "----"), strings.HasPrefix(s.text[i:], "PRIVATE KEY"):
			return
		case strings.HasPrefix(s.text[i:], "//"), !base64.has(c), c == '+' && isQuote(s.at(i-1)) && !s.inString(i):
			i++
		default:
			end := base64.skip(s.text, i, len(s.text))
			if s.keyLine(span{i, end}, last) {
				s.add(i, end)
				last, limit = span{i, end}, end+maxGap
			}
			i = end
		}
	}
}

// inString tells a "+" that starts a line of base 64 from one that joins strings.
func (s *scanner) inString(i int) bool {
	return !word.has(s.at(i-2)) && base64.skip(s.text, i, 40) == i+40
}

// keyLine reports whether a run of base 64 is part of a key.
func (s *scanner) keyLine(run, previous span) bool {
	text := s.text[run.start:run.end]
	if !alnum.occurs(text) || in(s.at(run.end), "(._:[") {
		return false
	}
	if len(text) >= 60 || len(text) >= 16 && (random(text) || strings.HasPrefix(text, "MII")) {
		return true
	}
	// The last line is short, and is set out like the one before.
	if previous.end == 0 || len(text)%4 != 0 && !strings.HasSuffix(text, "=") || s.at(run.start-1) != s.at(previous.start-1) {
		return false
	}
	after := s.text[run.end:min(len(s.text), run.end+maxName)]
	return strings.Contains(after, "---END") && (s.at(run.end) == s.at(previous.end) || strings.HasSuffix(text, "="))
}
