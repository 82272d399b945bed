package outline

import (
	"slices"

	"irisd/internal/text/lex"
)

// goCuts empties every pair of braces but those of a struct or an interface:
// the others hold statements or values.
func goCuts(text string, tokens []lex.Token) (cuts []cut, sure bool) {
	var s bracketCheck
	var previous string
	var bodyDepth, bodyStart int
	for _, t := range tokens {
		word := t.Text(text)
		if t.Kind == lex.Comment {
			continue
		}
		// A declaration at the margin of a body means that the body is left open.
		s.step(t.Kind, word)
		if s.failed || bodyDepth > 0 && word == "func" && text[t.Start-1] == '\n' {
			return nil, false
		}
		switch {
		case bodyDepth == 0 && word == "{" && previous != "struct" && previous != "interface":
			bodyDepth = len(s.open)
			bodyStart = int(t.End)
		case len(s.open) < bodyDepth:
			// Braces inside a struct or an interface are kept, since they show in its signature.
			if int(t.Start) > bodyStart && !slices.Contains(s.open, '}') {
				cuts = append(cuts, cut{span{bodyStart, int(t.Start)}, " "})
			}
			bodyDepth = 0
		}
		previous = word
	}
	return cuts, s.passed()
}
