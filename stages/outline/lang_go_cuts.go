package outline

import (
	"slices"

	"irisd/internal/lex"
)

// goCuts empties every pair of braces but those of a struct or an interface:
// the others hold statements or values. Comments on lines of their own go too.
func goCuts(text string, tokens []lex.Token) (cuts []cut, sure bool) {
	var s sanity
	previous, bodyDepth, bodyStart := "", 0, 0
	for i, t := range tokens {
		word := t.Text(text)
		if t.Kind == lex.Comment {
			if bodyDepth == 0 && len(s.open) == 0 && word[1] == '/' && (t.Start == 0 || text[t.Start-1] == '\n') {
				if n := len(cuts); n > 0 && i > 0 && cuts[n-1].End == int(tokens[i-1].End) && tokens[i-1].Kind == lex.Comment {
					cuts[n-1].End = int(t.End)
				} else {
					cuts = append(cuts, cut{span{int(t.Start), int(t.End)}, " "})
				}
			}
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
