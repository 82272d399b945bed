package outline

import (
	"sort"
	"strings"

	"irisd/internal/text/lex"
)

// A parser spends most of its time in function bodies, which an outline does
// not need. Where the lexer can be sure of them, they are cut out first, as are
// the later lines of Rust's doc comments.
//
// The outline must be the same as without cuts, so the whole text is parsed
// after all if the bodies' ends are in doubt, if what is left has an error, or
// if the language looks into braces that were emptied.

// cutMark begins the stand-in for what was between two braces. To a parser it is
// white space, but it tells those braces from a pair that was written empty.
const cutMark = "\f"

// A cut replaces a span of the text with a stand-in, which is never empty and has no line end.
type cut struct {
	span
	with string
}

// An abridged text is a text with cuts made, and the gaps that they have left.
type abridged struct {
	text string
	gaps gaps
}

// A gap is the place of a cut in an abridged text.
type gap struct {
	// End is the offset at which the stand-in ends.
	End int
	// Bytes and Lines are what the text has lost up to there, by this cut and those before it.
	Bytes, Lines int
}

// gaps, in order, map an abridged text back to the whole.
type gaps []gap

func abridge(text string, cuts []cut) abridged {
	made := make(gaps, len(cuts))
	var b strings.Builder
	at, lines := 0, 0
	for i, c := range cuts {
		b.WriteString(text[at:c.Start])
		b.WriteString(c.with)
		at = c.End
		lines += strings.Count(text[c.Start:c.End], "\n")
		made[i] = gap{End: b.Len(), Bytes: c.End - b.Len(), Lines: lines}
	}
	b.WriteString(text[at:])
	return abridged{b.String(), made}
}

// before returns the last gap that ends at or before an offset, or the zero gap.
func (g gaps) before(offset int) gap {
	if i := sort.Search(len(g), func(i int) bool { return g[i].End > offset }); i > 0 {
		return g[i-1]
	}
	return gap{}
}

// whole translates an offset into one in the whole text.
func (g gaps) whole(offset int) int { return offset + g.before(offset).Bytes }

// size returns the number of bytes that s has in the whole text.
func (g gaps) size(s span) int { return g.whole(s.End) - g.whole(s.Start) }

// linesIn counts the line ends that were cut out of s.
func (g gaps) linesIn(s span) int { return g.before(s.End).Lines - g.before(s.Start).Lines }

// extractAbridged finds the declarations in the text without its bodies. It
// returns nil if the whole text must be parsed.
func (f *File) extractAbridged() *rawFile {
	if f.language.cuts == nil || strings.Contains(f.Text, "\x00") {
		return nil
	}
	e := &editor{text: f.Text, tokens: f.Tokens}
	if f.language.quick == nil { // Only a grammar needs the text prepared.
		e = f.prepared()
	}
	text := e.result()
	cuts, sure := f.language.cuts(text, e.tokens)
	if !sure {
		return nil
	}
	a := abridge(text, cuts)
	found := f.parseSound(a)
	if found == nil {
		return nil
	}
	found.Docstring.move(a.gaps.whole)
	for i := range found.Decls {
		found.Decls[i].move(a.gaps.whole)
	}
	return found
}

// parseSound returns nil for a text with any error.
func (f *File) parseSound(a abridged) *rawFile {
	if f.language.quick != nil {
		return f.language.quick(a.text)
	}
	if found, err := f.parse(parseJob{Text: a.text, Gaps: a.gaps, Strict: true}); err == nil && !found.Broken && !found.NeedsCuts {
		return found
	}
	return nil
}

// pairedCode returns the tokens without the comments, and reports whether their
// brackets and quotes pair up. They cannot be trusted to in a merge conflict.
func pairedCode(text string, tokens []lex.Token) (code *editor, sure bool) {
	code = &editor{text: text, tokens: make([]lex.Token, 0, len(tokens))}
	var s bracketCheck
	for _, t := range tokens {
		if t.Kind != lex.Comment {
			code.tokens = append(code.tokens, t)
			s.step(t.Kind, t.Text(text))
		}
	}
	return code, s.passed() && !strings.Contains(text, "<<<<<<<")
}

// cutBraces makes the cuts of a language whose bodies are in braces. It asks isBody
// about each brace outside a body, and gives it the first token after the last
// semicolon or brace. A wrong guess costs only time.
func cutBraces(isBody func(e *editor, head, brace int) bool) func(string, []lex.Token) ([]cut, bool) {
	return func(text string, tokens []lex.Token) (cuts []cut, sure bool) {
		e, sure := pairedCode(text, tokens)
		if !sure {
			return nil, false
		}
		closers := e.closingBrackets()
		head := 0
		for i := 0; i < len(e.tokens); i++ {
			switch e.word(i) {
			case "(", "[":
				i = max(i, closers[i])
			case "{":
				if closers[i] > i+1 && isBody(e, head, i) {
					cuts = append(cuts, cut{span{e.end(i), e.start(closers[i])}, cutMark})
					i = closers[i]
				}
				head = i + 1
			case "}", ";":
				head = i + 1
			}
		}
		return cuts, true
	}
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
