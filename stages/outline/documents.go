package outline

// This file holds what the readers of documents, settings and schemas share.
// They accept any text, so none of them marks a file as partial.

import (
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/lex"
)

// maxEntries bounds the declarations of a document, which may be a dump of data.
const maxEntries = 2000

// documentFile returns the declarations, which are in order, as a file. If there
// are too many, it leaves out the deepest, and then makes one of all the last.
func (f *File) documentFile(decls []rawDecl) *rawFile {
	if len(decls) == 0 {
		return readAsOnePiece(f)
	}
	depth := 0
	for i := range decls {
		depth = max(depth, decls[i].Depth)
	}
	for ; depth > 0 && len(decls) > maxEntries; depth-- {
		decls = slices.DeleteFunc(decls, func(d rawDecl) bool { return d.Depth == depth })
	}
	if len(decls) > maxEntries {
		first := decls[maxEntries-1]
		rest := span{first.Whole.Start, decls[len(decls)-1].Whole.End}
		decls = append(decls[:maxEntries-1], rawDecl{Kind: record.Statement, Syntax: "rest", NameAt: rest.Start, Whole: rest, Head: first.Head})
	}
	return &rawFile{Decls: decls}
}

var wordLexer = lex.New(lex.Syntax{})

// splitStrings replaces each string by its words and punctuation. In settings,
// quotes are a matter of style, so a word must be found with or without them.
func splitStrings(text string, tokens []lex.Token) []lex.Token {
	split := make([]lex.Token, 0, len(tokens))
	for _, t := range tokens {
		if t.Kind != lex.String {
			split = append(split, t)
			continue
		}
		for _, word := range wordLexer.Tokens(t.Text(text)) {
			split = append(split, lex.Token{Start: t.Start + word.Start, End: t.Start + word.End, Kind: word.Kind})
		}
	}
	return split
}

// codeTokens returns a document's tokens with strings whole, and without comments.
func (f *File) codeTokens() *editor {
	tokens := slices.DeleteFunc(f.language.lexer.Tokens(f.Text), func(t lex.Token) bool { return t.Kind == lex.Comment })
	return &editor{text: f.Text, tokens: tokens}
}

// between returns the span from one token to another, or to the last there is.
func (e *editor) between(first, last int) span {
	return span{e.start(first), e.end(min(last, len(e.tokens)-1))}
}

// blockEnds returns, for each token, the index of the bracket that closes it, or
// else its own. A bracket that is never closed reaches to the last token.
func (e *editor) blockEnds() []int {
	ends := e.closingBracketsByShape(func(i int) bool { return e.isKind(i, lex.String) })
	for i, end := range ends {
		switch {
		case end > 0:
		case bracketStep(e.word(i)) > 0:
			ends[i] = len(ends) - 1
		default:
			ends[i] = i
		}
	}
	return ends
}

// A textLine is a line without the white space around it.
type textLine struct {
	span
	text   string
	indent int
}

func (f *File) textLines() []textLine {
	lines := make([]textLine, f.Index.Count())
	for i := range lines {
		whole := f.Index.Text(i+1, i+1)
		indent := len(whole) - len(strings.TrimLeft(whole, " \t"))
		text := strings.TrimRight(whole[indent:], " \t")
		start := f.Index.Start(i+1) + indent
		lines[i] = textLine{span{start, start + len(text)}, text, indent}
	}
	return lines
}

// hashComment is a lex.Matcher for comments that open with a "#" after white space.
func hashComment(src string, at int, _ []lex.Token) (int, lex.Kind) {
	if lex.ByteAt(src, at-1) > ' ' {
		return 0, 0
	}
	return lex.LineEnd(src, at), lex.Comment
}

// hashSyntax suits the formats that have such comments, and strings of one line.
var hashSyntax = lex.Syntax{Special: hashComment, SpecialBytes: "#", Strings: cStrings}

func trimQuotes(name string) string { return strings.Trim(name, "\"'`") }

// endOfLine returns the last token of the line that a token is on. Brackets,
// whose ends are given, carry a line on.
func (e *editor) endOfLine(first int, ends []int) int {
	last := ends[first]
	for last+1 < len(ends) && !e.beginsLine(last+1) {
		last = ends[last+1]
	}
	return last
}

// logicalLines returns the lines that are neither blank nor comments. A line that
// ends in a backslash takes in the next.
func (f *File) logicalLines() []textLine {
	var joined []textLine
	continued := false
	for _, line := range f.textLines() {
		if strings.HasPrefix(line.text, "#") {
			continue
		}
		switch {
		case line.text == "":
		case continued:
			last := &joined[len(joined)-1]
			last.End = line.End
			last.text = f.Text[last.Start:last.End]
		default:
			joined = append(joined, line)
		}
		continued = strings.HasSuffix(line.text, `\`)
	}
	return joined
}
