// Package glob matches paths against patterns in git's dialect, which the glob
// libraries do not speak: it matches bytes, and has POSIX classes. No pattern
// takes more time than its length times that of the path.
package glob

import "strings"

// A Glob is a parsed pattern.
type Glob []segment

// A segment matches one name of a path or, if deep, any number of them.
type segment struct {
	deep  bool
	atoms []atom
}

// An atom matches one byte or, if it is a star, any number of them.
type atom struct {
	star    bool
	literal byte
	set     *byteSet // if not nil, stands in for literal
}

type byteSet [256]bool

var anyName = segment{atoms: []atom{{star: true}}}

// Matches reports whether the path with these names fits the pattern.
func (g Glob) Matches(names []string) bool {
	if len(g) == 1 && len(names) == 1 {
		return g[0].matches(names[0])
	}
	return wildcard(len(g), len(names),
		func(p int) bool { return g[p].deep },
		func(p, t int) bool { return g[p].matches(names[t]) })
}

// MatchName reports whether a declaration's name fits a pattern. A malformed
// pattern fits none.
func MatchName(pattern, name string) bool {
	if !strings.ContainsAny(pattern, `*?[\`) {
		return pattern == name
	}
	g, ok := Parse(pattern, false)
	return ok && g.Matches(strings.Split(name, "/"))
}

func (s segment) matches(name string) bool {
	return wildcard(len(s.atoms), len(name),
		func(p int) bool { return s.atoms[p].star },
		func(p, t int) bool { return s.atoms[p].matches(name[t]) })
}

func (a atom) matches(c byte) bool {
	if a.set != nil {
		return a.set[c]
	}
	return a.literal == c
}

// wildcard matches a pattern against a text, given their lengths. It only ever
// goes back to the latest star, so no pattern takes exponential time.
func wildcard(patternLen, textLen int, isStar func(p int) bool, fits func(p, t int) bool) bool {
	var p, t int // the places in the pattern and in the text
	star := -1   // the place of the latest star
	resume := 0  // where in the text that star stopped matching
	for t < textLen {
		switch {
		case p < patternLen && isStar(p):
			star = p
			resume = t
			p++
		case p < patternLen && fits(p, t):
			p++
			t++
		case star >= 0:
			resume++
			p = star + 1
			t = resume
		default:
			return false
		}
	}
	for p < patternLen && isStar(p) {
		p++
	}
	return p == patternLen
}

// Parse fails for a malformed pattern, which in git matches nothing. With
// ignoreCase, the glob expects names in lower case.
func Parse(pattern string, ignoreCase bool) (g Glob, ok bool) {
	for {
		var s segment
		s, pattern, ok = cutSegment(pattern, ignoreCase)
		if !ok {
			return nil, false
		}
		// Only before a plain slash may "**" stand for no name at all.
		if s.deep && !strings.HasPrefix(pattern, "/") {
			g = append(g, anyName)
		}
		g = append(g, s)
		if pattern == "" {
			return g, true
		}
		_, pattern, _ = strings.Cut(pattern, "/")
	}
}

// cutSegment parses pattern up to its first slash outside brackets.
func cutSegment(pattern string, ignoreCase bool) (s segment, rest string, ok bool) {
	stars := 0
	for rest = pattern; rest != "" && rest[0] != '/' && !strings.HasPrefix(rest, `\/`); {
		var a atom
		ok = true
		switch rest[0] {
		case '*':
			a.star = true
			rest = rest[1:]
			stars++
		case '?':
			a.set = new(byteSet)
			rest = rest[1:]
			a.set.add(0, 0xFF)
		case '[':
			a.set, rest, ok = cutSet(rest[1:], ignoreCase)
		default:
			a.literal, rest, ok = cutLiteral(rest)
			if ignoreCase {
				a.literal = Lower(a.literal)
			}
		}
		if !ok {
			return s, "", false
		}
		s.atoms = append(s.atoms, a)
	}
	s.deep = stars > 1 && stars == len(s.atoms)
	return s, rest, true
}

// cutLiteral parses one byte, which may be escaped.
func cutLiteral(pattern string) (c byte, rest string, ok bool) {
	pattern = strings.TrimPrefix(pattern, `\`)
	if pattern == "" {
		return 0, "", false
	}
	return pattern[0], pattern[1:], true
}

// cutSet parses what follows an opening bracket.
func cutSet(pattern string, ignoreCase bool) (set *byteSet, rest string, ok bool) {
	set = new(byteSet)
	rest = pattern
	negated := rest != "" && (rest[0] == '!' || rest[0] == '^')
	if negated {
		rest = rest[1:]
	}
	for first := true; first || !strings.HasPrefix(rest, "]"); first = false {
		rest, ok = set.cutMember(rest)
		if !ok {
			return nil, "", false
		}
	}
	if ignoreCase {
		for c := byte('A'); c <= 'Z'; c++ {
			set[Lower(c)] = set[Lower(c)] || set[c]
		}
	}
	for c := range set {
		set[c] = set[c] != negated
	}
	return set, rest[1:], true
}

// cutMember adds the byte, range or class at the start of pattern.
func (set *byteSet) cutMember(pattern string) (rest string, ok bool) {
	if body, isClass := strings.CutPrefix(pattern, "[:"); isClass {
		name, rest, closed := strings.Cut(body, "]")
		name, isClass = strings.CutSuffix(name, ":")
		if isClass && closed {
			bounds := classes[name]
			for i := 0; i < len(bounds); i += 2 {
				set.add(bounds[i], bounds[i+1])
			}
			return rest, bounds != ""
		}
	}
	low, rest, ok := cutLiteral(pattern)
	set[low] = true
	if len(rest) > 1 && rest[0] == '-' && rest[1] != ']' {
		var high byte
		high, rest, ok = cutLiteral(rest[1:])
		set.add(low, high)
	}
	return rest, ok
}

func (set *byteSet) add(low, high byte) {
	for c := int(low); c <= int(high); c++ {
		set[c] = true
	}
}

// classes gives each POSIX class as pairs of inclusive bounds.
var classes = map[string]string{
	"alnum": "09AZaz", "alpha": "AZaz", "blank": "\t\t  ", "cntrl": "\x00\x1f\x7f\x7f",
	"digit": "09", "graph": "!~", "lower": "az", "print": " ~",
	"punct": "!/:@[`{~", "space": "\t\n\r\r  ", "upper": "AZ", "xdigit": "09AFaf",
}

// Lower folds ASCII only, as git does.
func Lower(c byte) byte {
	if 'A' <= c && c <= 'Z' {
		return c + 'a' - 'A'
	}
	return c
}
