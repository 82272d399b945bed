package outline

import (
	"strings"

	"irisd/internal/lex"
)

// parseLeniently gets what it can from text. One syntax error can make a parser
// misread all that follows it, so a broken file is tried in other ways too, and
// the reading with the most definitions wins.
func parseLeniently(l *Language, text string) *rawFile {
	if strings.Contains(text, "\x00") {
		text = strings.ReplaceAll(text, "\x00", " ") // some scanners take it for the end
	}
	first := parseOnce(l, text)
	if !first.Broken {
		return first
	}
	best := first
	if both, ours, found := resolveConflicts(text); found {
		if best, text = parseOnce(l, both), both; best.Broken {
			best, text = parseOnce(l, ours), ours
		}
	}
	if best.Broken {
		if pieces := parseInPieces(l, text); pieces != nil && pieces.definitions() > best.definitions() {
			best = pieces
		}
	}
	best.Broken, best.ErrorAt = true, first.ErrorAt
	return best
}

// resolveConflicts blanks the markers of merge conflicts. It returns the text
// with both sides, and with only the first.
func resolveConflicts(text string) (both, ours string, found bool) {
	if !strings.Contains(text, "<<<<<<<") {
		return "", "", false
	}
	keepBoth, keepOurs := &editor{text: text}, &editor{text: text}
	side, at := byte(0), 0 // the marker that began this side
	for line := range strings.Lines(text) {
		isMarker := strings.HasPrefix(line, "<<<<<<<") ||
			side != 0 && (strings.HasPrefix(line, "|||||||") || strings.HasPrefix(line, "=======") || strings.HasPrefix(line, ">>>>>>>"))
		if isMarker {
			side, found = line[0], true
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
	return keepBoth.result(), keepOurs.result(), found
}

// parseInPieces parses each top-level stretch of the file alone, so an error
// costs at most its own. It returns nil for a file that is all one piece.
func parseInPieces(l *Language, text string) *rawFile {
	starts := pieceStarts(l, text)
	if len(starts) < 2 {
		return nil
	}
	whole := &rawFile{}
	for i, start := range starts {
		end := len(text)
		if i+1 < len(starts) {
			end = starts[i+1]
		}
		opening := l.opening
		if i == 0 {
			opening = ""
		}
		piece := parseOnce(l, opening+text[start:end])
		if piece.Skip != "" || len(whole.Decls) > maxDeclarations {
			return nil
		}
		if i == 0 {
			whole.Docstring = piece.Docstring
		}
		if whole.Package == "" {
			whole.Package = piece.Package
		}
		for _, d := range piece.Decls {
			d.shift(start - len(opening))
			whole.Decls = append(whole.Decls, d)
		}
	}
	return whole
}

// pieceStarts finds the code that begins at the margin after a blank line. A
// broken file's brackets cannot be trusted, but its indentation mostly can.
func pieceStarts(l *Language, text string) []int {
	starts := []int{0}
	end, afterBlank := 0, false
	for _, t := range l.Tokens(text) {
		start := int(t.Start)
		afterBlank = afterBlank || strings.Count(text[end:start], "\n") > 1
		if end = int(t.End); t.Kind == lex.Comment {
			continue
		}
		word := t.Text(text)
		opens := t.Kind == lex.Identifier || t.Kind == lex.Keyword || word == "@" || word == "#" || word == "["
		if afterBlank && opens && text[start-1] == '\n' && !continuesBlock[word] {
			starts = append(starts, start)
		}
		afterBlank = false
	}
	return starts
}

var continuesBlock = map[string]bool{
	"else": true, "elif": true, "except": true, "finally": true, "end": true, "fi": true, "done": true, "esac": true,
	"where": true,
}
