package secret

// This file knows what documents, settings and markup are full of, and what would
// look odd in a literal of code: colours, pinned versions, anchors and products' names.

import "strings"

// isFamiliar reports whether a run that is not plainly a word is harmless where it stands.
func (s *scanner) isFamiliar(r span) bool {
	text := s.slice(r)
	before := s.clip(r.start-len("/commits/"), r.start)
	isHex := strings.Trim(text, hexDigits+"ABCDEF") == ""
	switch {
	case isHex && s.at(r.start-1) == '#' && !alnum.has(s.at(r.start-2)):
		return len(text) <= len("rrggbbaa") // a colour, or the number of an issue
	case isHex && hasSuffix(before, "commit ", "/commit/", "/commits/", "/blob/", "/tree/", "/issues/", "/pull/", "comment-", "rev: ", "sha256:"):
		return true
	case isHex && s.at(r.start-1) == '@':
		return len(text) == 40 // the commit that an action is pinned to
	case hasSuffix(before, "&#"):
		return len(text) <= len("x10ffff")
	case looksRandom(text):
		return false
	case hasSuffix(before, "<", "</") && letter.all(text):
		return true // a tag
	case !s.style.isText():
		return false
	case letter.all(text):
		return len(text) <= 9 || len(text) <= 14 && isPronounceable(text) // a product, or a foreign word
	}
	stem := text[:digit.back(text, len(text), 2)]
	isAcronym := upper.all(stem) && len(stem) <= 6 // PCRE2
	return isAcronym || strings.HasPrefix(text, "lib") && lower.all(stem) || s.isKey(r)
}

// isKey reports whether a run is in the name of an entry that leads its line.
func (s *scanner) isKey(r span) bool {
	end := s.skipAny(base64URL.skip(s.text, r.end, maxName), `"'`)
	return s.at(end) == ':' && s.atAny(end+1, " \r\n") && s.leadsLine(base64URL.back(s.text, r.start, maxName))
}

// isFamiliarPair knows checkout@v4, page#anchor, gray-500 and debian-13.
func (s *scanner) isFamiliarPair(left, right span) bool {
	rest := s.slice(right)
	switch s.text[left.end:right.start] {
	case "@":
		isVersion := rest[0] == 'v' && digit.all(rest[1:])
		return isVersion || oneOf(rest, "main", "master", "stable", "nightly", "next") || len(rest) == 40
	case "#":
		return s.atAny(base64URL.back(s.text, left.start, maxName)-1, "/.") || hasPrefix(rest, "issuecomment")
	case "-":
		return lower.all(s.slice(left)) && (len(rest) == 3 && hasSuffix(rest, "00", "50") || len(rest) <= 2 && s.style.isText())
	}
	return false
}
