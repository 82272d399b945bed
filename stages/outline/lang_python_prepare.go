package outline

import (
	"strings"

	"irisd/internal/text/lex"
)

// preparePython hides what Python has gained since 3.12.
func preparePython(e *editor) {
	closers := e.closingBrackets()
	for i := range e.tokens {
		switch word := e.word(i); {
		case e.isKind(i, lex.String) && hasPrefix(word, `t"`, "t'", `T"`, "T'", `tr"`, "tr'", `rt"`, "rt'"):
			e.put(e.start(i)+strings.IndexAny(word, "tT"), "f") // A template string reads as an f-string.
		case word == "[" && e.is(i-2, "def", "class", "type") && e.isKind(i-1, lex.Identifier) && closers[i] > i+1:
			e.hide(i+1, closers[i]-1) // Type parameters may have defaults.
			e.write(i+1, "T")
		case word == "except":
			pythonJoinExceptions(e, i, closers)
		case word == "lazy" && e.beginsLine(i) && e.is(i+1, "import", "from"):
			// The keyword moves up, so that the line keeps its indentation.
			e.hide(i, i+1)
			e.write(i, e.word(i+1))
		}
	}
}

// pythonJoinExceptions turns "except A, B:" into "except A| B:".
func pythonJoinExceptions(e *editor, keyword int, closers []int) {
	for i := keyword + 1; i < len(e.tokens) && !e.is(i, ":", "except"); i = max(i, closers[i]) + 1 {
		switch {
		case e.is(i, ",") && e.is(i+1, ":"):
			e.hide(i, i)
		case e.is(i, ","):
			e.write(i, "|")
		}
	}
}
