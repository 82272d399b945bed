package stages

import (
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/lex"
	"irisd/irindex"
	"irisd/stages/question"
)

// An origin decides whether a line is said to have left the machine. It must
// cover every line that gave its value some text, and should cover no other, so
// whatever cannot be narrowed keeps the wider range.

func (a *analysis) origin(lines record.Range) irindex.Origin {
	return irindex.Origin{Path: a.path, Hash: a.hash.String(), StartLine: lines[0], EndLine: lines[1]}
}

// originWithin returns the shortest stretch of lines that has the words of text
// in their order.
func (a *analysis) originWithin(lines record.Range, text string) irindex.Origin {
	wanted := question.Words(text)
	if lines[0] == lines[1] || len(wanted) == 0 {
		return a.origin(lines)
	}
	// Markup puts words between those wanted, but not many.
	best, fewest := lines, 3*len(wanted)+64
	for first := lines[0]; first <= lines[1]; first++ {
		rest, passed := wanted, 0
		for last := first; last <= lines[1] && passed < fewest && (last == first || len(rest) < len(wanted)); last++ {
			words := question.Words(a.Index.Text(last, last))
			if rest, passed = after(rest, words), passed+len(words); len(rest) == 0 && passed < fewest {
				best, fewest = record.Range{first, last}, passed
			}
		}
	}
	return a.origin(best)
}

// after returns the words of wanted that have does not hold in their order.
func after(wanted, have []string) []string {
	for _, word := range have {
		if len(wanted) > 0 && word == wanted[0] {
			wanted = wanted[1:]
		}
	}
	return wanted
}

// importOrigin leaves out the names that a long import lists.
func (a *analysis) importOrigin(d *record.Decl, name string) irindex.Origin {
	lines := record.Range{d.Start, d.End}
	return a.origin(a.linesWith(question.Words(name), lines, 0, lines))
}

// quoteSignature appends a unit's signature. What the outline brought into it
// from other lines, a keyword before or fields after, is quoted on its own.
func (a *analysis) quoteSignature(line *irindex.Prompt, unit int) {
	d := a.lead(unit)
	text, head := withoutSelf.Replace(d.Signature), d.Head
	var fields []string
	if open := strings.IndexByte(text, '{'); listsFields(d, text, open) {
		text, fields = text[:open], strings.Split(text[open+1:len(text)-1], "; ")
	}
	above := record.Range{d.Top, head[0] - 1}
	for {
		word, rest, more := strings.Cut(text, " ")
		words := question.Words(word)
		from := a.linesWith(words, above, 0, record.Range{})
		if !more || from[0] == 0 || a.linesWith(words, head, 0, record.Range{})[0] > 0 {
			break
		}
		line.Quote("signature", word+" ", a.origin(from))
		text = rest
	}
	// A head may begin at the very end of a decorator's line.
	if words := question.Words(text); len(words) > 0 && strings.HasPrefix(text, words[0]) && head[0] < d.Line {
		head[0] = a.linesWith(words[:1], record.Range{head[0], min(d.Line, head[1])}, 0, head)[0]
	}
	if fields == nil {
		line.Quote("signature", text, a.origin(head))
		return
	}
	line.Quote("signature", text, a.origin(record.Range{head[0], a.lastLineOf(text, head)}))
	a.quoteFields(line, unit, fields)
}

// listsFields tells the braces that the outline put round a type's fields from
// those of the source, which have a space or a bracket before them.
func listsFields(d *record.Decl, signature string, open int) bool {
	return open > 0 && d.Start < d.End && d.Head[1] == d.End && (d.Kind == record.Type || d.Head[0] > d.Start) &&
		strings.Count(signature, "{") == 1 && strings.HasSuffix(signature, "}") && !strings.ContainsAny(signature[open-1:open], " (=:[")
}

func (a *analysis) quoteFields(line *irindex.Prompt, unit int, fields []string) {
	d := a.lead(unit)
	rest, lead := record.Range{d.Start, d.End}, "{"
	for _, field := range fields {
		if line.Text(lead); field == "…" {
			line.Text(field)
			continue
		}
		from := a.linesWith(question.Words(field), rest, unit, record.Range{d.Start, d.End})
		line.Quote("field", field, a.origin(from))
		rest[0], lead = from[0], "; "
	}
	line.Text("}")
}

// lastLineOf returns the line on which the code in lines has spelt out text.
func (a *analysis) lastLineOf(text string, lines record.Range) int {
	rest := question.Words(text)
	for line := lines[0]; line < lines[1]; line++ {
		if rest = after(rest, a.codeWords(line)); len(rest) == 0 {
			return line
		}
	}
	return lines[1]
}

// linesWith returns the first and the last of some lines whose code has all the
// words, or else otherwise. A unit that is not 0 must own them.
func (a *analysis) linesWith(words []string, lines record.Range, unit int, otherwise record.Range) record.Range {
	var found record.Range
	for line := lines[0]; line <= lines[1] && len(words) > 0; line++ {
		if unit != 0 && a.owner[line] != unit || !strings.Contains(a.Index.Text(line, line), words[0]) {
			continue
		}
		if len(after(words, a.codeWords(line))) == 0 {
			if found[1] = line; found[0] == 0 {
				found[0] = line
			}
		}
	}
	if found[0] == 0 {
		return otherwise
	}
	return found
}

// codeWords returns a line's words outside comments.
func (a *analysis) codeWords(line int) []string {
	var words []string
	end := a.Index.Start(line + 1)
	for _, t := range a.TokensFrom(a.Index.Start(line)) {
		if int(t.Start) >= end {
			break
		}
		if t.Kind != lex.Comment {
			words = append(words, question.Words(a.Text[t.Start:min(int(t.End), end)])...)
		}
	}
	return words
}
