package kwic

import (
	"strings"

	"irisd/concordance"
	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/text/lex"
	"irisd/stages/outline"
	"irisd/store"
)

// The characters of a line's "spacing", which says for each token what parts it
// from the one before.
const (
	joined  = '_'
	spaced  = ' '
	newLine = '/'
)

// scanAttributes are those that every line from a scan has for its reader.
var scanAttributes = []string{"path", "line", "language", "declaration", "block", "intent"}

// A file is a stored source.
type file struct {
	entry    *record.Entry
	language *outline.Language
	text     string

	// The rest is filled in only for a file with uses.
	uses    []use
	tokens  []lex.Token
	outline *record.Outline // nil if it is damaged
	result  *record.Result  // likewise
}

// describe loads the outlines and results of files.
func describe(db *store.DB, files []*file) error {
	var outlineKeys, resultKeys []record.FileKey
	for _, f := range files {
		outlineKeys, resultKeys = append(outlineKeys, f.entry.OutlineKey()), append(resultKeys, f.entry.ResultKey())
	}
	outlines, err := db.Outlines(outlineKeys)
	if err != nil {
		return err
	}
	results, err := db.Results(resultKeys)
	for i, result := range results {
		files[i].outline, files[i].result = outlines[i], result
	}
	return err
}

// lines returns a concordance line for each use.
func (f *file) lines(context int) []concordance.Line {
	numbers := lex.SplitLines(f.text)
	lines := make([]concordance.Line, len(f.uses))
	for i, u := range f.uses {
		from, to := f.window(u, context, numbers)
		number := numbers.At(u.at)
		line := concordance.Line{
			Tokens: make([]concordance.Token, to-from), MatchStart: u.first - from, MatchEnd: u.last - from,
			Meta: map[string]any{
				"path": f.entry.Path, "language": f.entry.Language, "line": number, "spacing": f.spacing(from, to),
				"declaration": f.declarationAt(number), "block": f.blockAt(number), "intent": "",
			},
		}
		if f.result != nil {
			line.Meta["intent"] = f.result.Intent
		}
		if f.entry.Failed != "" {
			line.Meta["stale"] = true
		}
		if inside := u.at - int(f.tokens[u.first].Start); inside > 0 {
			line.Meta["match_at"] = inside
		}
		for j, token := range f.tokens[from:to] {
			line.Tokens[j] = concordance.Token{Word: token.Text(f.text), Kind: token.Kind.String()}
		}
		lines[i] = line
	}
	return lines
}

// IsStale reports whether a line is from a file's earlier text, which a later
// scan did not replace.
func IsStale(line *concordance.Line) bool { return line.Meta["stale"] == true }

// MarkOutdated marks the lines of files that a later scan of a subfolder found
// changed or deleted.
func MarkOutdated(lines []concordance.Line, place *query.Place) {
	for i := range lines {
		if place.Outdated(attribute(&lines[i], "path")) != "" {
			lines[i].Meta["stale"] = true
		}
	}
}

// window returns the bounds of a use's tokens with those around them.
func (f *file) window(u use, context int, numbers lex.Lines) (from, to int) {
	start := numbers.Start(numbers.At(int(f.tokens[u.first].Start)))
	end := numbers.Start(numbers.At(int(f.tokens[u.last].End)-1) + 1)
	from, to = max(0, u.first-context), min(len(f.tokens), u.last+1+context)
	for from > max(0, u.first-MaxContext) && int(f.tokens[from-1].End) > start {
		from--
	}
	for to < min(len(f.tokens), u.last+1+MaxContext) && int(f.tokens[to].Start) < end {
		to++
	}
	return from, to
}

func (f *file) spacing(from, to int) string {
	marks := []byte{joined}
	for i := from + 1; i < to; i++ {
		switch gap := f.text[f.tokens[i-1].End:f.tokens[i].Start]; {
		case gap == "":
			marks = append(marks, joined)
		case strings.Contains(gap, "\n"):
			marks = append(marks, newLine)
		default:
			marks = append(marks, spaced)
		}
	}
	return string(marks)
}

// declarationAt names the innermost declaration that holds a line, or whose
// comment does.
func (f *file) declarationAt(line int) string {
	if f.outline == nil {
		return ""
	}
	var innermost *record.Decl
	for i := range f.outline.Decls {
		d := &f.outline.Decls[i]
		if d.Top <= line && line <= d.Bottom && d.Name != "" && d.Kind != record.Import && (innermost == nil || d.Depth > innermost.Depth) {
			innermost = d
		}
	}
	if innermost == nil {
		return ""
	}
	return innermost.FullName()
}

func (f *file) blockAt(line int) string {
	if f.result == nil {
		return ""
	}
	for i := range f.result.Blocks {
		for _, r := range f.result.Blocks[i].Ranges {
			if r[0] <= line && line <= r[1] {
				return f.result.Blocks[i].Label
			}
		}
	}
	return ""
}

// gapBefore returns the mark of what parts a line's token from the one before.
// A line from elsewhere has a space between every two.
func gapBefore(line *concordance.Line, token int) byte {
	if marks, _ := line.Meta["spacing"].(string); len(marks) == len(line.Tokens) {
		return marks[token]
	}
	return spaced
}
