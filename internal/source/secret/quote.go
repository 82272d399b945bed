package secret

// This file masks pieces that were quoted from a file. A piece alone may not show
// that it holds a secret, so it is searched for the secrets found in the whole file.

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/text/lex"
)

// A File is source masked as by MaskSource, together with the words that were hidden.
type File struct {
	lex.Lines
	hidden map[int][]string // by line
}

// MaskFile masks the text of the named file.
func MaskFile(name, text string) *File {
	f := &File{hidden: map[int][]string{}}
	f.Lines = lex.SplitLines(untilStable(text, func(s scanner) string {
		s.findInSource(name)
		if len(s.found) == 0 {
			return s.text
		}
		lines := lex.SplitLines(s.text)
		for _, found := range s.found {
			line := lines.At(found.start)
			// MaskQuote searches for whole words, so the p of -pSECRET is kept with it.
			text := s.text[alnum.back(s.text, found.start, maxName):alnum.skip(s.text, found.end, maxName)]
			f.hidden[line] = append(f.hidden[line], strings.Fields(text)...)
		}
		return s.masked()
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
		s.findQuoted(secret)
	}
	return s.masked()
}

// findQuoted finds a secret wherever it stands as a word, whole or cut short.
func (s *scanner) findQuoted(secret string) {
	for i := range len(s.text) {
		if s.text[i] != secret[0] || alnum.has(secret[0]) && !s.startsToken(i) {
			continue
		}
		rest, _, cut := strings.Cut(s.text[i:], cutMark)
		switch end := i + len(secret); {
		case s.hasAt(i, secret) && (!alnum.has(s.at(end)) || !alnum.has(s.at(end-1))):
			s.add(i, end)
		case cut && strings.HasPrefix(secret, rest):
			s.add(i, i+len(rest))
		}
	}
}
