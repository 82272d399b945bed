package prompts

// This file cuts a prompt into named pieces. It takes any IR, and knows which
// question each piece of one of irisd's own requests belongs to.

import (
	"fmt"
	"slices"
	"strings"

	"irisd/irindex"
)

// gap is the type of a piece that no element produced.
const gap irindex.Type = "gap"

// A piece is a span, or the text between two.
type piece struct {
	irindex.Span
	name string
	// question is the number, from 1, of the question that the piece is part of,
	// and file is the path in its heading. Both are zero outside a question.
	question int
	file     string
}

// piecesOf cuts all of an IR's chunks into pieces, in reading order.
func piecesOf(ir *irindex.IR) []piece {
	var all []piece
	for chunk, text := range ir.Texts() {
		runes := []rune(text)
		covered := 0
		addGap := func(end int) {
			if covered < end {
				between := irindex.Span{Chunk: chunk, Start: covered, End: end, Type: gap, Path: []string{}, Text: string(runes[covered:end])}
				all = append(all, piece{Span: between, name: "(between elements)"})
			}
		}
		for _, s := range ir.ByChunk(chunk) {
			addGap(s.Start)
			all = append(all, piece{Span: s, name: ElementName(s)})
			covered = max(covered, s.End)
		}
		addGap(len(runes))
	}
	numberQuestions(all)
	return all
}

func numberQuestions(all []piece) {
	question := 0
	file := ""
	for i := range all {
		p := &all[i]
		if !inQuestion(p.Span) {
			continue
		}
		if opensHeading := p.Key == 0 && p.Path[2] == "heading"; opensHeading {
			question++
			if path := slices.IndexFunc(all[i:], func(p piece) bool { return p.name == "heading.path" }); path >= 0 {
				file = all[i+path].Text
			}
		}
		p.question = question
		p.file = file
	}
}

// inQuestion reports whether a span is in the user message of one of irisd's
// requests, as question.Pack lays it out.
func inQuestion(s irindex.Span) bool {
	return len(s.Path) > 2 && s.Path[0] == "messages" && s.Path[1] == "files"
}

// ElementName joins a span's path and key with dots. It leaves out the levels that
// all of irisd's requests share, and gives the statics under one path one name.
func ElementName(s irindex.Span) string {
	path := s.Path
	switch {
	case inQuestion(s) && path[2] == "view":
		path = path[3:]
	case inQuestion(s):
		path = path[2:]
	case s.Chunk == 0 && s.Type == irindex.Static && slices.Equal(path, []string{"messages"}):
		return "(instructions)"
	}
	if s.Type == irindex.Static {
		return strings.TrimSpace(strings.Join(path, ".") + " (template)")
	}
	return strings.Join(slices.Concat(path, []string{fmt.Sprint(s.Key)}), ".")
}

// linesOf splits pieces after each one that ends a line or a chunk.
func linesOf(all []piece) [][]piece {
	var groups [][]piece
	start := 0
	for i, p := range all {
		endsChunk := i+1 == len(all) || all[i+1].Chunk != p.Chunk
		// A line such as "source of 3:" belongs with the source below it.
		if endsChunk || strings.HasSuffix(p.Text, "\n") && all[i+1].name != "reads.source" {
			groups = append(groups, all[start:i+1])
			start = i + 1
		}
	}
	return groups
}
