package outline

// This file outlines prose by its headings, whatever its markup.

import (
	"strings"
	"unicode"

	"irisd/internal/record"
	"irisd/internal/text/prose"
)

// maxHeadingDepth bounds the nesting of sections.
const maxHeadingDepth = 6

// sections collects a document's sections. Each is a named statement, since it
// declares nothing, and its docstring is its first paragraph of prose.
type sections struct {
	*File
	decls  []rawDecl
	open   []int // the sections around the current line
	levels []int // their headings' levels
}

// addHeading opens a section. The heading covers whole, and its words are at title.
func (s *sections) addHeading(level int, whole, title span) {
	for len(s.open) > 0 && (s.levels[len(s.open)-1] >= level || len(s.open) == maxHeadingDepth) {
		s.open = s.open[:len(s.open)-1]
	}
	s.decls = append(s.decls, rawDecl{
		Kind: record.Statement, Syntax: "section", Name: prose.Strip(oneLine(s.Text[title.Start:title.End], maxName)),
		Depth: len(s.open), NameAt: title.Start, Whole: whole, Head: span{max(whole.Start, s.Index.Start(s.Index.At(title.Start))), title.End},
	})
	s.levels = append(s.levels[:len(s.open)], level)
	s.open = append(s.open, len(s.decls)-1)
	s.addText(whole)
}

// addText extends the open sections. Text before the first heading is a preamble.
func (s *sections) addText(text span) {
	if len(s.decls) == 0 {
		firstLine := span{text.Start, min(text.End, s.Index.Start(s.Index.At(text.Start)+1))}
		s.decls = append(s.decls, rawDecl{Kind: record.Statement, Syntax: "preamble", Whole: text, Head: firstLine})
	}
	s.decls[len(s.decls)-1].Whole.End = text.End
	for _, i := range s.open {
		s.decls[i].Whole.End = text.End
	}
}

// addParagraph adds text that may be the first prose of its section.
func (s *sections) addParagraph(paragraph span) {
	s.addText(paragraph)
	section := &s.decls[len(s.decls)-1]
	if section.Docstring != (span{}) {
		return
	}
	paragraph.End = paragraph.Start + len(strings.TrimSuffix(shorten(s.Text[paragraph.Start:paragraph.End], maxName, false), "…"))
	if isProse(s.Text[paragraph.Start:paragraph.End]) {
		section.Docstring = paragraph
	}
}

// isProse tells sentences from badges, rows of links, dates and notices of a licence.
func isProse(paragraph string) bool {
	text := prose.Strip(paragraph)
	if isLicence(text) || isByline(text) || hasPrefix(text, "Last updated") || strings.Contains(text, " | ") {
		return false
	}
	words := 0
	for word := range strings.FieldsSeq(prose.Strip(prose.WithoutLinks(paragraph))) {
		if strings.ContainsFunc(word, unicode.IsLetter) {
			words++
		}
	}
	return words >= 3 || strings.Contains(text, "。")
}

// isRule reports whether text repeats one of the given marks.
func isRule(text, marks string) bool {
	return text != "" && strings.Contains(marks, text[:1]) && strings.Trim(text, text[:1]) == ""
}
