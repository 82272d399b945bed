package outline

import (
	"strings"

	"irisd/internal/text/lex"
)

// rustCuts empties the bodies of functions, and shortens doc comments. It leaves all in a
// macro's braces, where an error is passed over, and so might be read differently.
func rustCuts(text string, tokens []lex.Token) (cuts []cut, sure bool) {
	e, sure := pairedCode(text, tokens)
	if !sure {
		return nil, false
	}
	closers := e.closingBrackets()
	inFunction := false
	for i := 0; i < len(e.tokens); i++ {
		cuts = appendRustDocCuts(cuts, e, i)
		switch e.word(i) {
		case "fn":
			inFunction = inFunction || e.isKind(i+1, lex.Identifier)
		case ";":
			inFunction = false
		case "(", "[":
			i = max(i, closers[i])
		case "{":
			if inFunction && closers[i] > i+1 {
				cuts = append(cuts, cut{span{e.end(i), e.start(closers[i])}, cutMark})
			}
			if inFunction || e.is(i-1, "!") || e.is(i-3, "macro_rules") {
				i = max(i, closers[i])
			}
			inFunction = false
		}
	}
	return cuts, true
}

// appendRustDocCuts makes one line of each run of doc comments before token i, since the
// grammar makes several nodes of every line. A run keeps its start and its end.
func appendRustDocCuts(cuts []cut, e *editor, i int) []cut {
	if i > 0 && !e.is(i-1, ";", "{", "}", "]", ",") {
		return cuts // A comment inside a path or a type may become part of a name.
	}
	at := 0
	if i > 0 {
		at = e.end(i - 1)
	}
	between := e.text[at:e.start(i)]
	if strings.Contains(between, "/*") {
		return cuts // A line inside such a comment may look like a doc comment.
	}
	var marker string // of the line before
	var run span      // what is to be cut so far; it has no end until a second line comes
	// The last line is the start of the token's, and so ends any run.
	for line := range strings.SplitSeq(between, "\n") {
		end := at + len(line)
		comment := strings.TrimLeft(line, " \t")
		switch own := rustDocMarker(comment); {
		case own != marker:
			if run.End > 0 {
				cuts = append(cuts, cut{run, " "})
			}
			marker = own
			run = span{Start: end - len(comment) + len(own)}
		case own != "":
			run.End = end
		}
		at = end + len("\n")
	}
	return cuts
}

// rustDocMarker returns the "///" or "//!" that opens a doc comment, or "" for any other line.
func rustDocMarker(line string) string {
	if hasPrefix(line, "///", "//!") && !strings.HasPrefix(line, "////") {
		return line[:len("///")]
	}
	return ""
}
