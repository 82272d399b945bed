package outline

import (
	"slices"

	"irisd/internal/text/lex"
)

// goCuts empties every pair of braces but those of a struct or an interface:
// the others hold statements or values.
func goCuts(text string, tokens []lex.Token) (cuts []cut, sure bool) {
	var s sanity
	previous, bodyDepth, bodyStart := "", 0, 0
	for _, t := range tokens {
		word := t.Text(text)
		if t.Kind == lex.Comment {
			continue
		}
		// A declaration at the margin of a body means that the body is left open.
		if s.step(t.Kind, word); s.failed || bodyDepth > 0 && word == "func" && text[t.Start-1] == '\n' {
			return nil, false
		}
		switch {
		case bodyDepth == 0 && word == "{" && previous != "struct" && previous != "interface":
			bodyDepth, bodyStart = len(s.open), int(t.End)
		case len(s.open) < bodyDepth:
			// Inside a type, the parser's text becomes part of a signature.
			if int(t.Start) > bodyStart && !slices.Contains(s.open, '}') {
				cuts = append(cuts, cut{span{bodyStart, int(t.Start)}, " "})
			}
			bodyDepth = 0
		}
		previous = word
	}
	return cuts, s.passed()
}
