// Package markdown puts text that came from anywhere into Markdown, as text.
//
// GitHub finds mentions, references and links after it has read backslash
// escapes, so whatever could come alive goes into a code span instead. The
// results are one line long, and are for paragraphs, headings and list items:
// not for tables or raw HTML, where a code span protects nothing.
package markdown

import (
	"regexp"
	"strings"

	"irisd/internal/render/terminal"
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
	// alive matches markup, entities, maths, emoji, mentions, references, links
	// and commits within a word.
	alive = regexp.MustCompile("(?i)[\\\\`*_~\\[\\]<>&|#@$^{}:]|www\\.|gh-\\d|[0-9a-f]{7}")
	// opener matches a word that would begin a list, a rule or an underline.
	opener = regexp.MustCompile(`^([-+=]+|\d+[.)])$`)
)

// Text returns prose with its white space collapsed, and with each word that
// is not plain in a code span.
func Text(prose string) string {
	words := strings.Fields(prose)
	for i, word := range words {
		word = terminal.Safe(word)
		bare := strings.TrimRight(word, ".,;:!?")
		switch {
		case i == 0 && opener.MatchString(word), strings.EqualFold(bare, "www"):
			words[i] = Code(word)
		case alive.MatchString(bare):
			words[i] = Code(bare) + word[len(bare):]
		default:
			words[i] = word
		}
	}
	return strings.Join(words, " ")
}

// Clip shortens text to at most a number of characters, the last an ellipsis.
// Clip first and escape afterwards, or a code span may be cut open.
func Clip(text string, most int) string {
	count, cut := 0, 0
	for i := range text {
		if count++; count == most {
			cut = i
		} else if count > most {
			return text[:cut] + "…"
		}
	}
	return text
}
