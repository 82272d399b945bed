package outline

// This file gets what it can from a text with syntax errors.

import (
	"cmp"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/text/lex"
)

// longText is the size, in bytes, from which recovery from an error can be slow.
const longText = 32 << 10

// parseLeniently gets what it can from a text whose first reading is broken. One
// syntax error can make a parser misread all that follows it, so the text is tried
// in other ways too, and the reading with the most definitions wins.
func parseLeniently(l *Language, text string, first *rawFile) *rawFile {
	best := first
	both, ours, conflicts := resolveConflicts(text)
	if len(conflicts) > 0 {
		text = both
		best = parseOnce(l, text)
	}
	if best.Broken {
		text, best = repairBodies(l, text, best)
	}
	if !best.Broken && best.functionsHold(conflicts) {
		best.Repaired = true
		return best
	}
	if best.Broken && len(conflicts) > 0 {
		text = ours
		best = parseOnce(l, text)
	}
	if best.Broken {
		starts := pieceStarts(text, l.Tokens(text))
		best = betterReading(best, parseInPieces(l, text, starts), text)
		if endsInString(l, text) {
			// The open string has misled the lexer, so split each paragraph on its own.
			starts = pieceStarts(text, tokensInPieces(l, text, paragraphStarts(text)))
			if pieces := parseInPieces(l, text, starts); pieces != nil && pieces.definitions() >= best.definitions() {
				best = pieces
				pieces.Pieces = starts
			}
		}
	}
	best.Broken = true
	if len(conflicts) > 0 {
		best.ErrorAt = conflicts[0].Start
	}
	return best
}

// functionsHold reports whether each of the conflicts lies within a function.
func (f *rawFile) functionsHold(conflicts []span) bool {
	isOutside := func(conflict span) bool {
		d := f.innermostAround(conflict)
		return d == nil || d.Kind != record.Function
	}
	return len(conflicts) < maxErrors && !slices.ContainsFunc(conflicts, isOutside)
}

// betterReading chooses between a reading of the whole text and one in pieces,
// which may be nil. In a tie, the pieces win if the error is at the very end:
// a bracket was then left open, and all that follows it was taken for members.
func betterReading(whole, pieces *rawFile, text string) *rawFile {
	if pieces == nil {
		return whole
	}
	gain := pieces.definitions() - whole.definitions()
	atEnd := whole.ErrorAt+1 >= len(strings.TrimSpace(text))
	if gain < 0 || gain == 0 && !atEnd {
		return whole
	}
	if !pieces.Broken {
		pieces.ErrorAt = whole.ErrorAt
	}
	return pieces
}

// resolveConflicts blanks the markers of merge conflicts. It returns the text
// with both sides, and with only the first, and the conflicts. Each reaches from its
// first marker to where its last side begins.
func resolveConflicts(text string) (both, ours string, conflicts []span) {
	if !strings.Contains(text, "<<<<<<<") {
		return "", "", nil
	}
	keepBoth := &editor{text: text}
	keepOurs := &editor{text: text}
	var side byte // the character of the marker that began this side, or 0 outside a conflict
	at := 0
	for line := range strings.Lines(text) {
		head := line[:min(len(line), len("<<<<<<<"))]
		isMarker := head == "<<<<<<<" || side != 0 && (head == "|||||||" || head == "=======" || head == ">>>>>>>")
		if isMarker {
			side = line[0]
			switch side {
			case '<':
				conflicts = append(conflicts, span{at, at})
			case '=':
				conflicts[len(conflicts)-1].End = at
			}
		}
		if isMarker || side == '|' {
			keepBoth.blank(at, at+len(line))
		}
		if isMarker || side == '|' || side == '=' {
			keepOurs.blank(at, at+len(line))
		}
		if side == '>' {
			side = 0
		}
		at += len(line)
	}
	return keepBoth.result(), keepOurs.result(), conflicts
}

// parseInPieces parses each top-level stretch of the file alone, so an error
// costs at most its own. It returns nil for a file that is all one piece.
func parseInPieces(l *Language, text string, starts []int) *rawFile {
	if len(starts) < 2 {
		return nil
	}
	whole := &rawFile{}
	for i := range starts {
		source, shift := pieceAt(l, text, starts, i)
		piece := parseOnce(l, source)
		if piece.Skip != "" || len(whole.Decls) > maxDeclarations {
			return nil
		}
		if i == 0 {
			whole.Docstring = piece.Docstring
		}
		if piece.Broken && !whole.Broken {
			whole.Broken = true
			whole.ErrorAt = max(starts[i], piece.ErrorAt+shift)
		}
		whole.Package = cmp.Or(whole.Package, piece.Package)
		for _, d := range piece.Decls {
			d.move(func(offset int) int { return offset + shift })
			whole.Decls = append(whole.Decls, d)
		}
	}
	return whole
}

// pieceAt returns piece i as a text of its own, and what to add to its offsets.
func pieceAt(l *Language, text string, starts []int, i int) (source string, shift int) {
	if i+1 < len(starts) {
		text = text[:starts[i+1]]
	}
	if i == 0 {
		return text, 0
	}
	return l.Opening + text[starts[i]:], starts[i] - len(l.Opening)
}

// tokensInPieces splits each piece alone, so no string runs on into the next.
func tokensInPieces(l *Language, text string, starts []int) []lex.Token {
	var tokens []lex.Token
	for i, start := range starts {
		source, shift := pieceAt(l, text, starts, i)
		for _, t := range l.Tokens(source) {
			t.Start += int32(shift)
			t.End += int32(shift)
			if int(t.Start) >= start {
				tokens = append(tokens, t)
			}
		}
	}
	return tokens
}

// leftOpen returns the offset of the first round or square bracket in a long
// text that is never closed, or -1. Braces are left out, because conditional
// compilation unbalances them in sound code.
func leftOpen(l *Language, text string) int {
	if len(text) < longText {
		return -1
	}
	first := -1
	open := 0
	for _, t := range l.Tokens(text) {
		switch t.Text(text) {
		case "(", "[":
			open++
			if open == 1 {
				first = int(t.Start)
			}
		case ")", "]":
			open = max(0, open-1)
			if open == 0 {
				first = -1
			}
		}
	}
	return first
}

// endsInString reports whether a string or a comment is left open, so that it
// would swallow a word added at the end.
func endsInString(l *Language, text string) bool {
	tokens := l.Tokens(text + "\n\nword")
	return tokens[len(tokens)-1].Kind != lex.Identifier
}

// paragraphStarts cuts text just before its blank lines.
func paragraphStarts(text string) []int {
	starts := []int{0}
	for at := 1; at < len(text); at++ {
		if text[at-1] != '\n' && strings.HasPrefix(text[at:], "\n\n") {
			starts = append(starts, at)
		}
	}
	return starts
}

// pieceStarts finds the code that begins at the margin after a blank line. A
// broken file's brackets cannot be trusted, but its indentation mostly can.
func pieceStarts(text string, tokens []lex.Token) []int {
	starts := []int{0}
	end := 0
	afterBlank := false
	for _, t := range tokens {
		start := int(t.Start)
		afterBlank = afterBlank || strings.Count(text[end:start], "\n") > 1
		end = int(t.End)
		if t.Kind == lex.Comment {
			continue
		}
		word := t.Text(text)
		opens := t.Kind == lex.Identifier || t.Kind == lex.Keyword || word == "@" || word == "#" || word == "["
		if afterBlank && opens && text[start-1] == '\n' && !slices.Contains(continuesBlock, word) {
			starts = append(starts, start)
		}
		afterBlank = false
	}
	return starts
}

// continuesBlock holds the words that can stand at the margin in the middle of a declaration.
var continuesBlock = strings.Fields("else elif except finally end fi done esac where")
