package prompts

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"irisd/internal/text/lex"
	"irisd/irindex"
	"irisd/stages/outline"
	"irisd/stages/question"
)

// A version is a file's masked source at one time.
type version struct {
	path, source string
	lines        []string
}

func newVersion(path, source string) *version {
	return &version{path: path, source: source, lines: strings.Split(strings.TrimSuffix(source, "\n"), "\n")}
}

// counterparts returns the lines of v that a line of another version may be.
// That is the one that a diff pairs it with, or else any that it may have been
// moved from or edited from.
func (v *version) counterparts(other *version, line int) []int {
	if v == other {
		return []int{line}
	}
	return mapLine(squeezeAll(v.lines), squeezeAll(other.lines), line-1, func(old int) bool {
		return resembles(v.lines[old], other.lines[line-1])
	})
}

// mapLine takes an index into after, and returns numbers of lines in before.
func mapLine(before, after []string, at int, resembles func(old int) bool) []int {
	shift := 0
	for _, hunk := range lcs.DiffLines(before, after) {
		if at < hunk.ReplStart {
			break
		}
		if shift = hunk.End - hunk.ReplEnd; at >= hunk.ReplEnd {
			continue
		}
		moved, edited := []int{}, []int{}
		for old, text := range before {
			if text == after[at] {
				moved = append(moved, old+1)
			} else if old >= hunk.Start && old < hunk.End && resembles(old) {
				edited = append(edited, old+1)
			}
		}
		return append(moved, edited...)
	}
	return []int{at + shift + 1}
}

// resembles reports whether half of the shorter line's words are in the other.
func resembles(a, b string) bool {
	few, many := question.Words(a), question.Words(b)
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
		// A range may hold lines that gave nothing to the value.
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

// hasCode reports whether a line holds more than comments, or may.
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

// echoes reports whether an intent repeats words of a line. Less is evidence
// if the intent is known to have been worded from the line's file.
func echoes(intent, line string, own bool) bool {
	said, words := question.Words(strings.ToLower(intent)), question.Words(strings.ToLower(line))
	if len(said) == 0 || len(words) == 0 {
		return false
	}
	run := 4
	if own {
		if run = min(2, len(words)); words[0] == said[len(said)-1] {
			return true
		}
	}
	text := " " + strings.Join(said, " ") + " "
	for i := 0; i+run <= len(words); i++ {
		if strings.Contains(text, " "+strings.Join(words[i:i+run], " ")+" ") {
			return true
		}
	}
	return false
}

func squeeze(text string) string { return strings.Join(strings.Fields(text), "") }

func squeezeAll(lines []string) []string {
	squeezed := make([]string, len(lines))
	for i, line := range lines {
		squeezed[i] = squeeze(line)
	}
	return squeezed
}
