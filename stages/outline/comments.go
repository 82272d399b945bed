package outline

import (
	"cmp"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/lex"
	"irisd/internal/text/prose"
)

// A comment is a run of comment tokens on adjacent lines, or a docstring.
type comment struct {
	text  string
	lines record.Range
}

// commentOf joins the tokens from first to last.
func (f *File) commentOf(first, last int) comment {
	return f.commentAt(span{int(f.Tokens[first].Start), int(f.Tokens[last].End)})
}

func (f *File) commentAt(s span) comment {
	if s.Start >= s.End {
		return comment{}
	}
	return comment{f.Text[s.Start:s.End], record.Range{f.Index.At(s.Start), f.Index.At(s.End - 1)}}
}

// attachComments gives each declaration the comments around it, and the file
// its description. Comments are placed by their lines and not by the syntax
// tree, where each grammar hangs them somewhere else.
func (f *File) attachComments(found *rawFile) {
	for i := range f.Decls {
		d := &f.Decls[i]
		raw := &found.Decls[i]
		var leading, inline, trailing comment
		if i < maxSharers || f.Decls[i-maxSharers].Start != d.Start {
			leading = f.above(raw.Whole.Start)
			inline = f.inline(d)
			trailing = f.trailing(raw, d)
		}
		docstring := f.commentAt(raw.Docstring)
		var ofGroup comment
		if raw.Group != (span{}) {
			top, bottom := f.codeLines(raw.Group)
			if i == 0 || found.Decls[i-1].Group != raw.Group {
				ofGroup = f.above(raw.Group.Start)
				d.Top = min(d.Top, top)
			}
			if i+1 == len(f.Decls) || found.Decls[i+1].Group != raw.Group {
				d.Bottom = max(d.Bottom, bottom)
			}
		}
		leading = cmp.Or(leading, ofGroup)
		for _, c := range []comment{ofGroup, leading, trailing} {
			if c.text != "" {
				d.Top = min(d.Top, c.lines[0])
				d.Bottom = max(d.Bottom, c.lines[1])
			}
		}
		d.Leading = leading.text
		d.Inline = inline.text
		d.Trailing = trailing.text
		d.Docstring = docstring.text
		if f.language.Form == Prose {
			docstring.text = prose.Strip(docstring.text)
		}
		for _, c := range []comment{docstring, ofGroup, leading, inline} {
			if summary, last := firstSentence(c.text); summary != "" {
				d.Summary = summary
				d.SummaryAt = record.Range{c.lines[0], c.lines[0] + last}
				break
			}
		}
	}
	f.Doc, f.DocAt = f.description(found)
}

// above returns the comments that stand alone directly above the code at
// offset, or before it on its line.
func (f *File) above(offset int) comment {
	next := f.tokenAt(offset)
	line := f.Index.At(offset)
	indent := offset - f.Index.Start(line)
	first := next
	for ; first > 0; first-- {
		t := f.Tokens[first-1]
		if t.Kind != lex.Comment || f.Index.At(int(t.End)-1) < line-1 || !f.beginsLine(first-1) || isShebang(t, f.Text) {
			break
		}
		// A comment that is indented further belongs to the body before it.
		line = f.Index.At(int(t.Start))
		if int(t.Start)-f.Index.Start(line) > indent+1 {
			break
		}
	}
	if first == next {
		return comment{}
	}
	return f.commentOf(first, next-1)
}

func isShebang(t lex.Token, text string) bool { return t.Start == 0 && strings.HasPrefix(text, "#!") }

func (f *File) beginsLine(token int) bool {
	return token == 0 || f.linesBetween(token-1, token) > 0
}

// inline returns the comment that ends the line of a declaration's name.
func (f *File) inline(d *record.Decl) comment {
	last := f.tokenAt(f.Index.Start(d.Line+1)) - 1
	if last < 0 || f.Tokens[last].Kind != lex.Comment || f.beginsLine(last) {
		return comment{}
	}
	return f.commentOf(last, last)
}

// trailing returns the comment at the end of a declaration of several lines, or
// else the comments directly below it, unless code directly follows those.
func (f *File) trailing(raw *rawDecl, d *record.Decl) comment {
	below := f.tokenAt(f.Index.Start(d.End + 1))
	if below > 0 && d.End > d.Line {
		if t := f.Tokens[below-1]; t.Kind == lex.Comment && int(t.Start) > raw.Whole.Start {
			return f.commentOf(below-1, below-1)
		}
	}
	end := below
	line := d.End
	for ; end < len(f.Tokens) && f.Index.At(int(f.Tokens[end].Start)) <= line+1; end++ {
		if f.Tokens[end].Kind != lex.Comment {
			return comment{}
		}
		line = f.Index.At(int(f.Tokens[end].End) - 1)
	}
	if end == below {
		return comment{}
	}
	return f.commentOf(below, end-1)
}

// description returns the file's docstring, or else the first comment above
// its declarations that is about the file.
func (f *File) description(found *rawFile) (string, record.Range) {
	docstring := f.commentAt(found.Docstring)
	if doc := aboutFile(docstring.text); doc != "" {
		return doc, docstring.lines
	}
	limit := len(f.Text)
	firstImport := len(f.Text)
	if len(found.Decls) > 0 && found.Decls[0].Kind == record.Import {
		firstImport = found.Decls[0].Whole.Start
	}
	for i := range f.Decls {
		if d := &f.Decls[i]; d.Kind != record.Import {
			limit = f.Index.Start(d.Top)
			break
		}
	}
	var first comment
	afterCode := false
	for i := 0; i < len(f.Tokens) && int(f.Tokens[i].Start) < limit; i++ {
		t := f.Tokens[i]
		afterCode = afterCode || t.Kind != lex.Comment
		if t.Kind != lex.Comment || isShebang(t, f.Text) || t.Start > 0 && f.Text[t.Start-1] != '\n' {
			continue
		}
		for i+1 < len(f.Tokens) && f.Tokens[i+1].Kind == lex.Comment && f.linesBetween(i, i+1) < 2 {
			i++
		}
		c := f.commentAt(span{int(t.Start), int(f.Tokens[i].End)})
		// Further down, a comment is mostly about an import or a section.
		standsAlone := !afterCode || int(t.Start) < firstImport && i+1 < len(f.Tokens) && f.linesBetween(i, i+1) > 1
		if doc := aboutFile(c.text); doc != "" && (standsAlone || strings.HasPrefix(doc, "This ")) {
			// The first such comment is taken, unless a later one says that it describes the file.
			if hasPrefix(doc, "Package ", "This file ") {
				return doc, c.lines
			}
			first = cmp.Or(first, comment{doc, c.lines})
		}
	}
	return first.text, first.lines
}

// linesBetween counts the line ends between two tokens.
func (f *File) linesBetween(a, b int) int {
	return strings.Count(f.Text[f.Tokens[a].End:f.Tokens[b].Start], "\n")
}
