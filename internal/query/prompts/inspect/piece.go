package inspect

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
	// In one of irisd's requests, question counts from 1 the files that it asks
	// about, and file is the path in that one's heading. Both are zero elsewhere.
	question int
	file     string
}

// pieces cuts all of an IR's chunks into pieces, in reading order.
func pieces(ir *irindex.IR) []piece {
	var all []piece
	for chunk, text := range ir.Texts() {
		runes, reach := []rune(text), 0
		fill := func(upTo int) {
			if reach < upTo {
				between := irindex.Span{Chunk: chunk, Start: reach, End: upTo, Type: gap, Path: []string{}, Text: string(runes[reach:upTo])}
				all = append(all, piece{Span: between, name: "(between elements)"})
			}
		}
		for _, s := range ir.ByChunk(chunk) {
			fill(s.Start)
			all, reach = append(all, piece{Span: s, name: Name(s)}), max(reach, s.End)
		}
		fill(len(runes))
	}
	question, file := 0, ""
	for i := range all {
		if p := &all[i]; isAsked(p.Span) {
			if p.opensQuestion() {
				question++
				if path := slices.IndexFunc(all[i:], func(p piece) bool { return p.name == "heading.path" }); path >= 0 {
					file = all[i+path].Text
				}
			}
			p.question, p.file = question, file
		}
	}
	return all
}

// isAsked reports whether a span is in the user message of one of irisd's
// requests, as wire.Pack lays it out.
func isAsked(s irindex.Span) bool {
	return len(s.Path) > 2 && s.Path[0] == "messages" && s.Path[1] == "files"
}

func (p *piece) opensQuestion() bool { return p.Key == 0 && p.Path[2] == "heading" }

// Name says what part of a prompt a span is: its path and key, with dots, less
// the levels that all of irisd's requests share. Statics under one path share
// a name.
func Name(s irindex.Span) string {
	path := s.Path
	switch {
	case isAsked(s) && path[2] == "view":
		path = path[3:]
	case isAsked(s):
		path = path[2:]
	case s.Chunk == 0 && s.Type == irindex.Static && slices.Equal(path, []string{"messages"}):
		return "(instructions)"
	}
	if s.Type == irindex.Static {
		return strings.TrimSpace(strings.Join(path, ".") + " (template)")
	}
	return strings.Join(slices.Concat(path, []string{fmt.Sprint(s.Key)}), ".")
}

// lines groups pieces up to each that ends a line or a chunk.
func lines(all []piece) [][]piece {
	var groups [][]piece
	start := 0
	for i, p := range all {
		// "source of 3:" belongs with the source below it.
		introduces := i+1 < len(all) && all[i+1].name == "reads.source"
		if i+1 == len(all) || all[i+1].Chunk != p.Chunk || strings.HasSuffix(p.Text, "\n") && !introduces {
			groups, start = append(groups, all[start:i+1]), i+1
		}
	}
	return groups
}
