package lex

import "strings"

// maxQuotedWord bounds the search for the quote that ends a heredoc's word.
const maxQuotedWord = 1000

// openHeredoc scans the opening of a heredoc, unless no later line closes it:
// then "<<" is more likely a shift, and must not swallow the rest of the file.
func (s *scanner) openHeredoc(form Delimiters) bool {
	if s.lastLine == nil {
		s.lastLine = map[string]int{}
		at := 0
		for line := range strings.Lines(s.whole) {
			s.lastLine[strings.TrimSpace(line)] = at
			at += len(line)
		}
	}
	if s.lastLine[form.Close] <= s.at {
		return false
	}
	s.heredocs = append(s.heredocs, form)
	s.emit(s.at, s.at+len(form.Open), String)
	return true
}

// heredocBodies scans the text of each heredoc that the last line opened.
func (s *scanner) heredocBodies() {
	src := s.src
	forms := s.heredocs
	for i, form := range forms {
		if i > 0 {
			s.at = min(s.at+1, len(src))
		}
		// Scan the body as a string with no delimiters, by ending the source where it ends.
		s.src = src[:heredocEnd(src, s.at, form.Close)]
		s.heredocs = nil
		form.Open = ""
		form.Close = ""
		form.Multiline = true
		s.quoted(&opener{form, String})
	}
	s.src = src
	s.heredocs = nil
}

// heredocEnd returns the end of the first line from at that holds only word.
func heredocEnd(src string, at int, word string) int {
	for {
		end := LineEnd(src, at)
		if end == len(src) || strings.TrimSpace(src[at:end]) == word {
			return end
		}
		at = end + 1
	}
}

// HeredocAt describes the heredoc that rest opens, for a Syntax's Literal. Its
// closing word begins at start, and is quoted or made of bytes that isBare accepts.
func HeredocAt(rest string, start int, isBare func(byte) bool) Delimiters {
	quote := ByteAt(rest, start)
	end := start
	if quote == '"' || quote == '\'' || quote == '`' {
		word, _, closed := strings.Cut(rest[start+1:min(len(rest), start+maxQuotedWord)], rest[start:start+1])
		if !closed || word == "" {
			return Delimiters{}
		}
		return Delimiters{Open: rest[:start+len(word)+2], Close: strings.TrimSpace(word), Heredoc: true}
	}
	for end < len(rest) && isBare(rest[end]) {
		end++
	}
	if end == start {
		return Delimiters{}
	}
	return Delimiters{Open: rest[:end], Close: rest[start:end], Heredoc: true}
}
