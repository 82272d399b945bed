package prompts

// This file decides whether a line is in an earlier version of its file, or in a prompt.

import (
	"slices"
	"strings"

	"irisd/internal/text/lex"
	"irisd/internal/text/linediff"
	"irisd/irindex"
	"irisd/stages/outline"
	"irisd/stages/question"
)

// A version is a file's masked source at one time.
type version struct {
	path, source string
	lines        []string
}

// counterparts returns the numbers that a line of a later version may have had in v.
// That is the number that a diff pairs it with. If the diff shows it as new, it is
// those of the lines that it may have been moved or edited from.
func (v *version) counterparts(later *version, line int) []int {
	if v == later {
		return []int{line}
	}
	before := squeezeAll(v.lines)
	after := squeezeAll(later.lines)
	at := line - 1
	shift := 0
	for _, hunk := range linediff.Edits(before, after) {
		if at < hunk.ReplStart {
			break
		}
		shift = hunk.End - hunk.ReplEnd
		if at >= hunk.ReplEnd {
			continue
		}
		var moved, edited []int
		for old, text := range before {
			if text == after[at] {
				moved = append(moved, old+1)
			} else if old >= hunk.Start && old < hunk.End && resembles(v.lines[old], later.lines[at]) {
				edited = append(edited, old+1)
			}
		}
		return append(moved, edited...)
	}
	return []int{line + shift}
}

// resembles reports whether half of the shorter line's words are in the other.
func resembles(a, b string) bool {
	few := question.Words(a)
	many := question.Words(b)
	if len(few) > len(many) {
		few, many = many, few
	}
	total := len(few)
	shared := len(slices.DeleteFunc(few, func(word string) bool { return !slices.Contains(many, word) }))
	return shared > 0 && 2*shared >= total
}

// sentOf returns what spans hold of a line, and whether that is all of it.
func (v *version) sentOf(line int, spans []irindex.Span) (text string, whole bool) {
	all := squeeze(v.lines[line-1])
	var parts []string
	for _, s := range spans {
		at := s.Location
		if all == "" || at == nil || at.Hash == "" || line < at.Line || line > at.EndLine {
			continue
		}
		// A value's range may have lines that it took nothing from: those of a comment
		// that have no word, and those inside a signature that are only a comment.
		switch s.Key {
		case "source":
		case "about", "comment":
			if len(question.Words(all)) == 0 {
				continue
			}
		default:
			if at.Line < line && line < at.EndLine && !v.hasCode(line) {
				continue
			}
		}
		if strings.Contains(squeeze(s.Text), all) {
			return strings.TrimSpace(v.lines[line-1]), true
		}
		if !slices.Contains(parts, s.Text) {
			parts = append(parts, s.Text)
		}
	}
	return strings.Join(parts, " … "), false
}

// hasCode reports whether a line holds more than comments. In an unknown
// language any line may.
func (v *version) hasCode(line int) bool {
	language := outline.Detect(v.path, func() string { return v.source })
	if language == nil {
		return true
	}
	index := lex.SplitLines(v.source)
	start, end := index.Start(line), index.Start(line+1)
	return slices.ContainsFunc(language.Tokens(v.source), func(t lex.Token) bool {
		return t.Kind != lex.Comment && int(t.Start) < end && int(t.End) > start
	})
}

// repeatsWords reports whether an intent has four words in a row of a line. Less is
// enough if the intent was worded from the line's own file: two words, or only the
// line's first if the intent ends with it.
func repeatsWords(intent, line string, fromFile bool) bool {
	said := question.Words(strings.ToLower(intent))
	words := question.Words(strings.ToLower(line))
	if len(said) == 0 || len(words) == 0 {
		return false
	}
	run := 4
	if fromFile {
		if words[0] == said[len(said)-1] {
			return true
		}
		run = min(2, len(words))
	}
	text := " " + strings.Join(said, " ") + " "
	for i := 0; i+run <= len(words); i++ {
		if strings.Contains(text, " "+strings.Join(words[i:i+run], " ")+" ") {
			return true
		}
	}
	return false
}

// squeeze removes all white space.
func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

func squeezeAll(lines []string) []string {
	squeezed := make([]string, len(lines))
	for i, line := range lines {
		squeezed[i] = squeeze(line)
	}
	return squeezed
}
