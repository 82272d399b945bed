package secret

// This file masks whatever is not plainly harmless in text that is not code. It
// judges a chunk at a time: what stands between blanks, quotes and escapes.

import (
	"strings"
	"unicode/utf8"
)

// A place is where text stands. Prose is full of names and numbers, so it gets
// more of the benefit of the doubt than a literal does.
type place int

const (
	inProse place = iota
	inLiteral
)

// plainDigits is the length up to which any number is harmless.
func (p place) plainDigits() int {
	if p == inProse {
		return 5
	}
	return 3
}

const (
	brackets   = "()[]{}<>"
	separators = "=:/,;&?@|." // between the parts of a path, an address or a setting
	symbols    = "!@#$%^&*~?+"
	// minByteEscapes in a row spell data, and not a character or two.
	minByteEscapes = 6
)

// inRun reports whether a byte is of a digit or a letter. Characters of two bytes
// count as letters. Those of more, such as Chinese, end a chunk.
func inRun(c byte) bool { return alnum.has(c) || c >= utf8.RuneSelf }

// chunks judges the text from start to end.
func (s *scanner) chunks(start, end int, p place) {
	for i := start; i < end; {
		switch c := s.text[i]; {
		case c <= ' ' || isQuote(c):
			i++
		case c >= 0xE0:
			_, size := utf8.DecodeRuneInString(s.text[i:])
			i += size
		case c == '\\':
			i = s.escapes(i, end)
		default:
			first := i
			for i < end && s.text[i] > ' ' && s.text[i] < 0xE0 && s.text[i] != '\\' && !isQuote(s.text[i]) {
				i++
			}
			if i-first > 3 {
				s.chunk(span{first, i}, p)
			}
		}
	}
}

// escapes moves over the escape at start, or over a row of those that spell bytes.
func (s *scanner) escapes(start, end int) int {
	i, count := start, 0
	for ; i+4 <= end && s.text[i] == '\\' && in(s.text[i+1], "x0123") && alnum.all(s.text[i+2:i+4]); i += 4 {
		count++
	}
	switch next := s.at(start + 1); {
	case count >= minByteEscapes:
		s.add(start, i)
		return i
	case count > 0:
		return i
	case next == 'u' && digit.occurs(s.text[start:min(end, start+6)]):
		return alnum.skip(s.text, start+2, 4)
	case next == 'U' && s.at(start+2) == '0':
		return alnum.skip(s.text, start+2, 8)
	case in(next, `nrt\`), !alnum.has(s.at(start+2)) && next < utf8.RuneSelf:
		return start + 2
	}
	return start + 1
}

// A run is a stretch of letters and digits in a chunk.
type run struct {
	span
	odd bool
}

// chunk masks the odd runs of a chunk, with whatever clings to them.
func (s *scanner) chunk(c span, p place) {
	runs := s.runs[:0]
	for i := c.start; i < c.end; i++ {
		if s.text[i] == '%' {
			i = s.verbEnd(i, c.end) - 1
		} else if inRun(s.text[i]) {
			r := run{span: span{i, i}}
			for r.end < c.end && inRun(s.text[r.end]) {
				r.end++
			}
			r.odd = s.oddRun(r.span, p) || len(runs) > 0 && s.oddJoint(runs[len(runs)-1].span, r.span, p)
			runs = append(runs, r)
			i = r.end - 1
		}
	}
	s.runs = runs
	if len(runs) > 1 && strings.ContainsAny(s.text[c.start:c.end], symbols) {
		s.jumbles(c, runs, p)
	}
	for i := 0; i < len(runs); i++ {
		if !runs[i].odd {
			continue
		}
		first := i
		for first > 0 && s.clings(runs[first-1], runs[first-1].end, runs[first].start) {
			first--
		}
		for i+1 < len(runs) && s.clings(runs[i+1], runs[i].end, runs[i+1].start) {
			i++
		}
		start, end := runs[first].start, runs[i].end
		if first == 0 {
			start = s.reachBack(start, c.start)
		}
		if i == len(runs)-1 {
			end = s.reachOn(end, c.end)
		}
		s.add(start, end)
	}
}

// verbEnd moves over a verb such as %-8.2f or an escape such as %2F, if one is at i.
func (s *scanner) verbEnd(i, end int) int {
	next := i + 1
	for next < min(end, i+6) && in(s.text[next], "0123456789.-+#") {
		next++
	}
	switch {
	case next < end && letter.has(s.text[next]):
		return next + 1
	case next == i+3:
		return next
	}
	return i + 1
}

func (s *scanner) oddRun(r span, p place) bool {
	text := s.text[r.start:r.end]
	before, after := s.at(r.start-1), s.at(r.end)
	if plainRun(text, p, before == '_' || after == '_') || text == redacted {
		return false
	}
	switch {
	case digit.all(text) && len(text) == 4 && oneOf(s.wordBefore(r.start), "rfc", "pep", "iso"):
		return false
	case digit.all(text):
		return before != '.' || !digit.has(s.at(r.start-2)) // not a fraction
	case before == '#' && len(text) == 6 && strings.Trim(text, hexDigits+"ABCDEF") == "" && !alnum.has(s.at(r.start-2)):
		return false // a colour
	case s.isName != nil:
		return !s.isName(text)
	case random(text):
		return true
	}
	// With no code to go by, a name is what is called, assigned or expanded.
	assigned := after == '=' && s.at(r.end+1) > ' ' && !in(s.at(r.end+1), "=\"'") || hasPrefix(s.text[r.end:], " = ")
	return after != '(' && !assigned && (!in(before, "${") || alnum.has(s.at(r.start-2)))
}

// oddJoint reports whether two plain runs join as in p@ssword or Welcome#1.
func (s *scanner) oddJoint(left, right span, p place) bool {
	stem, gap, rest := s.text[left.start:left.end], s.text[left.end:right.start], s.text[right.start:right.end]
	if len(gap) > 2 || digit.all(stem) || s.at(left.start-1) == '$' {
		return false
	}
	if digit.all(rest) {
		joins := strings.Trim(gap, "!@#$") == "" || p == inLiteral && strings.Trim(gap, symbols+"_-.") == ""
		last := !in(s.at(right.end), ".-_") || !alnum.has(s.at(right.end+1))
		numbered := standards.has(stem) || len(rest) <= 2 && counted.has(stem) || len(rest) == 1 && in(gap[0], "_-.+*")
		return joins && last && len(stem) >= 4 && letter.all(stem) && !numbered
	}
	// An address and a template have more to them.
	marks := "!@$"
	if p == inLiteral {
		marks = "!@$#^*~"
	}
	return strings.Trim(gap, marks) == "" && !oneOf(rest, "localhost", "host", "latest", "version") &&
		(!in(s.at(right.end), ".:(") || !alnum.has(s.at(right.end+1)))
}

// jumbles masks a chunk that is jumbled, or else each such part of a path or a
// setting.
func (s *scanner) jumbles(c span, runs []run, p place) {
	try := func(runs []run) {
		part := span{s.reachBack(runs[0].start, c.start), s.reachOn(runs[len(runs)-1].end, c.end)}
		if len(runs) > 1 && s.jumbled(part, runs, p) {
			s.add(part.start, part.end)
		}
	}
	try(runs)
	first := 0
	for i := 1; i < len(runs); i++ {
		if strings.ContainsAny(s.text[runs[i-1].end:runs[i].start], brackets+"/=:") {
			try(runs[first:i])
			first = i
		}
	}
	if first > 0 {
		try(runs[first:])
	}
}

// jumbled reports whether a text is scraps of letters and digits among symbols,
// as a password generator makes them.
func (s *scanner) jumbled(c span, runs []run, p place) bool {
	text := s.text[c.start:c.end]
	if len(text) < 6 || contains(text, "a-z", "0-9", "${", "$(", "#{") {
		return false
	}
	var kinds class
	var scraps, inWords, marks int
	for i, r := range runs {
		if s.isWord(r) || !r.odd && r.end-r.start >= 8 && letter.all(s.text[r.start:r.end]) {
			inWords += r.end - r.start
			continue
		}
		scraps += r.end - r.start
		for j := r.start; j < r.end; j++ {
			kinds |= classes[s.text[j]]
		}
		if i > 0 && strings.ContainsAny(s.text[runs[i-1].end:r.start], "!@#$^&*~?+") || in(s.at(r.end), "!@#$^&~") ||
			s.at(r.end) == '%' && r.end-r.start > 1 {
			marks++
		}
	}
	if p == inProse {
		return marks > 0 && scraps >= 5 && inWords == 0 && kinds == alnum && strings.ContainsAny(text, "!@#$%~?")
	}
	return marks > 0 && scraps >= 4 && scraps > 2*inWords && kinds&(kinds-1) != 0
}

// isWord reports whether a run is more than a scrap that is plain by chance.
func (s *scanner) isWord(r run) bool {
	text := s.text[r.start:r.end]
	return !r.odd && len(text) >= 3 && (lower.all(text[1:]) || upper.all(text)) && rareTrigrams(text) <= len(text)-3
}

// clings reports whether a run, across a gap, may be part of the same secret.
func (s *scanner) clings(r run, gapStart, gapEnd int) bool {
	gap := s.text[gapStart:gapEnd]
	return !strings.ContainsAny(gap, brackets) && (!strings.ContainsAny(gap, separators) || !s.isWord(r))
}

// reachBack and reachOn move to the edge of a chunk over symbols, but leave what
// closes a comment or opens code in a string.
func (s *scanner) reachBack(i, edge int) int {
	for i > edge && in(s.text[i-1], symbols+"_") && s.at(i-2) != '/' {
		i--
	}
	return i
}

func (s *scanner) reachOn(i, edge int) int {
	for i < edge && in(s.text[i], symbols+"_-=") && !in(s.at(i+1), "/{(>") {
		i++
	}
	return i
}
