package outline

import (
	"slices"
	"strings"

	"irisd/internal/text/lex"
)

// A parser spends most of its time in function bodies, which an outline does
// not need. Where the lexer can be sure of them, they are cut out first.
//
// The outline must be the same as without cuts, so the whole text is parsed
// after all if the bodies' ends are in doubt, or what is left has an error.

// A cut replaces a span of the text with a stand-in, which is never empty.
type cut struct {
	span
	with string
}

// An abridged text maps its offsets back to those of the whole.
type abridged struct {
	text string
	// Stand-in i ends at ends[i]. Adding shifts[i] to an offset between there and
	// the next stand-in gives the offset in the whole text.
	ends, shifts []int
}

func abridge(text string, cuts []cut) *abridged {
	a := &abridged{ends: make([]int, len(cuts)), shifts: make([]int, len(cuts))}
	var b strings.Builder
	at := 0
	for i, c := range cuts {
		b.WriteString(text[at:c.Start])
		b.WriteString(c.with)
		at = c.End
		a.ends[i] = b.Len()
		a.shifts[i] = c.End - b.Len()
	}
	b.WriteString(text[at:])
	a.text = b.String()
	return a
}

func (a *abridged) whole(offset int) int {
	if i, _ := slices.BinarySearch(a.ends, offset+1); i > 0 {
		return offset + a.shifts[i-1]
	}
	return offset
}

// extractAbridged finds the declarations in the text without its bodies. It
// returns nil if the whole text must be parsed.
func (f *File) extractAbridged() *rawFile {
	if f.language.cuts == nil || strings.Contains(f.Text, "\x00") {
		return nil
	}
	cuts, sure := f.language.cuts(f.Text, f.Tokens)
	if !sure {
		return nil
	}
	a := abridge(f.Text, cuts)
	found := f.parseSound(a.text)
	if found == nil {
		return nil
	}
	found.Docstring.move(a.whole)
	for i := range found.Decls {
		found.Decls[i].move(a.whole)
	}
	return found
}

// parseSound returns nil for a text with any error.
func (f *File) parseSound(text string) *rawFile {
	if f.language.quick != nil {
		return f.language.quick(text)
	}
	if found, err := f.parse(parseJob{Text: text, Strict: true}); err == nil && !found.Broken {
		return found
	}
	return nil
}

// A bracketCheck follows a file's brackets and quotes. A body's end is sure only if they pair up.
type bracketCheck struct {
	open   []byte // the closing brackets that must still come
	failed bool
}

// step takes the next token that is not a comment.
func (s *bracketCheck) step(kind lex.Kind, word string) {
	if kind != lex.Operator {
		return
	}
	switch word {
	case "(", "[", "{":
		s.open = append(s.open, ")]}"[strings.Index("([{", word)])
	case ")", "]", "}":
		last := len(s.open) - 1
		if last < 0 || s.open[last] != word[0] {
			s.failed = true
		} else {
			s.open = s.open[:last]
		}
	case `"`, "'", "`":
		s.failed = true // a string left open
	}
}

func (s *bracketCheck) passed() bool { return !s.failed && len(s.open) == 0 }
