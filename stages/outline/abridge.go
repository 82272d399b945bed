package outline

import (
	"slices"
	"strings"

	"irisd/internal/text/lex"
)

// A parser spends most of its time in function bodies, which an outline does
// not need. Where the lexer can be sure of them, they are cut out first.
//
// The outline is that of the whole text. A language gives up on anything that
// looks like an error, and so does a parse of the rest that finds one. Only an
// error that is inside a body and looks like none goes unseen: it hides no
// declaration, and does not make the file partial.

// A cut replaces a span of the text with a stand-in, which is never empty.
type cut struct {
	span
	with string
}

// An abridged text maps its offsets back to those of the whole.
type abridged struct {
	text string
	// Behind each stand-in, which ends at ends[i], offsets are short by shifts[i].
	ends, shifts []int
}

func abridge(text string, cuts []cut) *abridged {
	a := &abridged{ends: make([]int, len(cuts)), shifts: make([]int, len(cuts))}
	var b strings.Builder
	at := 0
	for i, c := range cuts {
		b.WriteString(text[at:c.Start])
		b.WriteString(c.with)
		at, a.ends[i], a.shifts[i] = c.End, b.Len(), c.End-b.Len()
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

// extractAbridged is extract's short way. It returns nil when in doubt.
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

// A sanity check follows a file's operators and brackets, for signs of errors.
type sanity struct {
	open    []byte // the closers that are due
	operand bool   // whether one is due
	failed  bool
}

// step takes the next token that is no comment.
func (s *sanity) step(kind lex.Kind, word string) {
	if kind != lex.Operator {
		s.operand = false
		return
	}
	due := s.operand
	s.operand = false
	switch word {
	case "(":
		s.open = append(s.open, ')')
	case "[":
		s.open = append(s.open, ']')
	case "{":
		s.open = append(s.open, '}')
	case ")", "]", "}":
		last := len(s.open) - 1
		if due || last < 0 || s.open[last] != word[0] {
			s.failed = true
		} else {
			s.open = s.open[:last]
		}
	case ",", ";":
		s.failed = s.failed || due
	case "=", ":=", "==", "!=", "<", ">", "<=", ">=", "&&", "||", "<<", ">>", "%", "|", "+=", "-=", "*=", "/=", "|=":
		s.failed, s.operand = s.failed || due, true
	case "+", "-", "&", "!", "<-", "~":
		s.operand = true
	case `"`, "'", "`", "$", "?", "#", "===", "!==", "=>", "?.", "??":
		s.failed = true // a string left open, or another language
	}
}

func (s *sanity) passed() bool { return !s.failed && !s.operand && len(s.open) == 0 }
