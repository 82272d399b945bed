package outline

// This file finds the parts of a text that could be a body or a value. It goes
// by tokens and indentation alone, so it serves every language.

import (
	"slices"
	"strings"

	"irisd/internal/text/lex"
)

type regionKind int

const (
	bracketed regionKind = iota // the inside of a pair of brackets
	indented                    // lines that are indented further than the one before
	assigned                    // what follows "=" or "=>"
)

// A region is a part of a text that a parser can do without. Regions nest.
type region struct {
	span
	kind regionKind
}

// blankRegion hides a region's code. What has no brackets of its own becomes an
// expression that reaches both ends, so that its declaration keeps its lines.
func (e *editor) blankRegion(r region) {
	const shortest = len("(0)")
	e.blank(r.Start, r.End)
	switch size := r.End - r.Start; {
	case r.kind == bracketed:
	case size < shortest:
		e.put(r.Start, strings.Repeat("1", size))
	default:
		e.put(r.Start, "(0")
		e.put(r.End-1, ")")
	}
}

// An openRegion is one whose end is yet to come.
type openRegion struct {
	kind   regionKind
	first  int // token
	indent int // of the line on which it was opened
}

type regionFinder struct {
	editor
	open     []openRegion
	brackets []string // those that are open
	indent   int      // of the current line
	found    []region
	// unpaired says that a bracket or a quote lacks its partner.
	unpaired bool
	// hasCases says that the text is a shell script with patterns, which end in a lone ")".
	hasCases bool
}

// findRegions lists each region before those around it. It returns nil if a
// bracket or a quote is unpaired, because none of the pairs can then be trusted.
func findRegions(text string, tokens []lex.Token) []region {
	code := slices.DeleteFunc(slices.Clone(tokens), func(t lex.Token) bool { return t.Kind == lex.Comment })
	f := &regionFinder{editor: editor{text: text, tokens: code}}
	f.hasCases = slices.ContainsFunc(code, func(t lex.Token) bool { return t.Text(text) == "esac" })
	for i, t := range code {
		if i > 0 && f.beginsLine(i) {
			f.beginLine(i)
		}
		if t.Kind == lex.Operator {
			f.operator(i)
		}
	}
	if len(f.brackets) > 0 || f.unpaired {
		return nil
	}
	f.closeWhile(len(code), func(openRegion) bool { return true })
	return f.found
}

func (f *regionFinder) beginLine(i int) {
	gap := f.gap(i)
	indent := len(gap) - strings.LastIndexByte(gap, '\n') - 1
	f.closeWhile(i, func(r openRegion) bool {
		return indent < r.indent || indent == r.indent && r.kind == assigned && !f.is(i, "{", "[")
	})
	if indent > f.indent && len(f.brackets) == 0 {
		first := i
		if f.isKind(i, lex.String) && f.beginsLine(i+1) {
			first++ // A docstring is kept.
		}
		f.open = append(f.open, openRegion{indented, first, indent})
	}
	f.indent = indent
}

func (f *regionFinder) operator(i int) {
	switch word := f.word(i); {
	case bracketStep(word) > 0:
		f.open = append(f.open, openRegion{bracketed, i + 1, f.indent})
		f.brackets = append(f.brackets, word)
	case bracketStep(word) < 0:
		f.closeBracket(i)
	case word == `"`:
		f.unpaired = true
	case word == ";" || word == ",":
		f.closeWhile(i, func(r openRegion) bool { return r.kind == assigned })
	case (word == "=" || word == "=>") && f.word(i-1) != "operator":
		f.open = append(f.open, openRegion{assigned, i + 1, f.indent})
	}
}

func (f *regionFinder) closeBracket(i int) {
	pair := f.word(i)
	if last := len(f.brackets) - 1; last >= 0 {
		pair = f.brackets[last] + pair
	}
	if pair != "()" && pair != "[]" && pair != "{}" {
		f.unpaired = f.unpaired || !f.hasCases
		return
	}
	f.closeWhile(i, func(openRegion) bool { return true })
	r := f.open[len(f.open)-1]
	f.open = f.open[:len(f.open)-1]
	f.brackets = f.brackets[:len(f.brackets)-1]
	f.indent = r.indent
	if r.first < i {
		f.found = append(f.found, region{span{f.end(r.first - 1), f.start(i)}, bracketed})
	}
}

// closeWhile ends regions before token i, from the innermost up to a bracket.
func (f *regionFinder) closeWhile(i int, ends func(openRegion) bool) {
	for len(f.open) > 0 {
		r := f.open[len(f.open)-1]
		if r.kind == bracketed || !ends(r) {
			return
		}
		f.open = f.open[:len(f.open)-1]
		if r.first < i {
			f.found = append(f.found, region{span{f.start(r.first), f.end(i - 1)}, r.kind})
		}
	}
}
