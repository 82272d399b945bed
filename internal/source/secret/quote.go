package secret

// This file masks what was quoted from a file. A piece alone may not show that
// it is in a literal, so it is masked by what the whole file showed.

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/text/lex"
)

// A File is source that is masked as by MaskSource, and that remembers what it
// hid.
type File struct {
	lex.Lines
	hidden map[int][]string // by line, with no blanks in them
}

// MaskFile masks the text of the named file.
func MaskFile(name, text string) *File {
	f := &File{hidden: map[int][]string{}}
	f.Lines = lex.SplitLines(settle(text, func(s scanner) string {
		s.source(name)
		if len(s.found) == 0 {
			return s.text
		}
		lines := lex.SplitLines(s.text)
		for _, found := range s.found {
			line := lines.At(found.start)
			// The p of -pSECRET is part of the word by which a quote is searched.
			text := s.text[alnum.back(s.text, found.start, maxName):alnum.skip(s.text, found.end, maxName)]
			f.hidden[line] = append(f.hidden[line], strings.Fields(text)...)
		}
		return s.replace()
	}))
	return f
}

// cutMark ends a value that an outline has cut short.
const cutMark = "…"

// MaskQuote masks a text that was taken from the lines first to last, and that
// may have been respaced, trimmed or cut short since.
func (f *File) MaskQuote(text string, first, last int) string {
	var secrets []string
	for line := first; line <= last; line++ {
		for _, hidden := range f.hidden[line] {
			secrets = append(secrets, hidden)
			secrets = append(secrets, strings.FieldsFunc(hidden, func(r rune) bool { return r < 0x80 && !alnum.has(byte(r)) })...)
		}
	}
	slices.SortFunc(secrets, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	s := scanner{text: text}
	for _, secret := range slices.Compact(secrets) {
		s.quoted(secret)
	}
	return s.replace()
}

// quoted finds a secret wherever it stands as a word, whole or cut short.
func (s *scanner) quoted(secret string) {
	for i := range len(s.text) {
		if s.text[i] != secret[0] || alnum.has(secret[0]) && !s.startsToken(i) {
			continue
		}
		rest, _, cut := strings.Cut(s.text[i:], cutMark)
		switch end := i + len(secret); {
		case strings.HasPrefix(s.text[i:], secret) && (!alnum.has(s.at(end)) || !alnum.has(s.at(end-1))):
			s.add(i, end)
		case cut && strings.HasPrefix(secret, rest):
			s.add(i, i+len(rest))
		}
	}
}
