// Package markdown puts text that came from anywhere into Markdown, as text.
//
// GitHub finds mentions, references and links after it has read backslash
// escapes, so whatever it might interpret goes into a code span instead. The
// results are one line long, and are for paragraphs, headings and list items:
// not for tables or raw HTML, where a code span protects nothing.
package markdown

import (
	"strings"

	"irisd/internal/render/terminal"
	"irisd/internal/text/lazy"
)

// Code returns text as one code span, with control characters spelt out.
func Code(text string) string {
	if text == "" {
		return ""
	}
	text = terminal.Safe(text)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if strings.Trim(text, "` ") != text && strings.Trim(text, " ") != "" {
		text = " " + text + " " // a parser takes one space from each end
	}
	return fence + text + fence
}

var (
	// special matches markup, entities, maths, emoji, mentions, references, links
	// and commits within a word.
	special = lazy.Regexp("(?i)[\\\\`*_~\\[\\]<>&|#@$^{}:]|www\\.|gh-\\d|[0-9a-f]{7}")
	// opener matches a word that would begin a list, a rule or an underline.
	opener = lazy.Regexp(`^([-+=]+|\d+[.)])$`)
)

// Text returns prose with its white space collapsed, and with each word that
// is not plain in a code span.
func Text(prose string) string {
	words := strings.Fields(prose)
	for i, word := range words {
		word = terminal.Safe(word)
		bare := strings.TrimRight(word, ".,;:!?")
		switch {
		case i == 0 && opener().MatchString(word), strings.EqualFold(bare, "www"):
			words[i] = Code(word)
		case special().MatchString(bare):
			words[i] = Code(bare) + word[len(bare):]
		default:
			words[i] = word
		}
	}
	return strings.Join(words, " ")
}
