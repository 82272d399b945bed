package outline

// This file finds what visitPython would, from the tokens alone. That is many
// times faster, and needs no process of its own. It checks the syntax of all that
// pythonCuts would leave, and gives up on any that is wrong or rare, such as a
// match statement. The grammar then reads the file.

import (
	"strings"

	"irisd/internal/text/lex"
)

// A pythonReader reads a file's statements, one logical line at a time.
type pythonReader struct {
	pythonParser // at the current line
	walker
	source *File
	lines  []pythonLine // from the current one on
	cuts   []cut        // those that are still to come
	passed pythonLine   // the line before the current one
}

// readPython returns nil for a file that only the grammar can read.
func readPython(f *File) *rawFile {
	lines, sure := pythonLines(f.Text, f.Tokens)
	if !sure || !pythonIndentsAgree(lines) || strings.Contains(f.Text, "\x00") {
		return nil
	}
	r := &pythonReader{source: f, lines: lines, cuts: appendPythonCuts(nil, lines, 0)}
	r.text = f.Text
	r.loadLine()
	r.statements(0)
	if r.failed {
		return nil
	}
	r.file.Decls = r.declarations()
	return &r.file
}

// nextLine ends the current line, which must have been read to its end.
func (r *pythonReader) nextLine() {
	r.require(r.next == "" && len(r.lines) > 0)
	if !r.failed {
		r.passed = r.lines[0]
		r.lines = r.lines[1:]
		r.loadLine()
	}
}

// isAtCut reports whether a cut begins with the current line.
func (r *pythonReader) isAtCut() bool {
	return len(r.cuts) > 0 && r.lines[0].Start == r.cuts[0].Start
}

// skipCut moves past the lines of the cut that begins with the current one.
func (r *pythonReader) skipCut() {
	for len(r.lines) > 1 && r.lines[1].End <= r.cuts[0].End {
		r.lines = r.lines[1:]
	}
	r.cuts = r.cuts[1:]
	r.nextLine()
}

// loadLine gives the parser the current line, without its comments and backslashes.
// A line that is cut has no tokens.
func (r *pythonReader) loadLine() {
	r.tokens = r.tokens[:0]
	if len(r.lines) > 0 && !r.isAtCut() {
		line := r.lines[0]
		r.require(line.indent < maxDepth)
		tokens := r.source.Tokens[line.tokens.first : line.tokens.last+1]
		for i, t := range tokens {
			if i > 0 {
				r.checkGap(tokens[i-1], t, line.indent)
			}
			if isBackslash := r.text[t.Start] == '\\' && i > 0; t.Kind != lex.Comment && !isBackslash {
				r.tokens = append(r.tokens, t)
			}
		}
	}
	r.moveTo(0)
}

// checkGap checks the white space between two tokens of a logical line.
func (r *pythonReader) checkGap(before, t lex.Token, indent int) {
	gap := r.text[before.End:t.Start]
	if r.text[before.Start] == '\\' {
		r.require(strings.LastIndexByte(gap, '\n') == 0 && t.Kind != lex.Comment)
	}
	if gap == "" || gap == " " {
		return
	}
	r.require(strings.Trim(gap, " \n") == "")
	// The grammar may end the block at a line that is indented less than it, even inside brackets.
	if newline := strings.LastIndexByte(gap, '\n'); newline >= 0 && t.Kind != lex.Comment {
		r.require(len(gap)-newline-1 >= indent)
	}
}

// isAt reports whether there is a line left, and it has the given indentation.
func (r *pythonReader) isAt(indent int) bool {
	return !r.failed && len(r.lines) > 0 && r.lines[0].indent == indent
}
