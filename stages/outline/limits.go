package outline

import (
	"fmt"
	"time"

	"irisd/internal/record"
	"irisd/internal/text/lex"
	"irisd/stages/outline/isolate"
)

// The limits on a file. Each is far above what people write, and a file past
// one is skipped. Package stages limits the size, before a file is read.
const (
	maxLineLength   = 1 << 20
	maxBrackets     = 2000 // open at once
	maxDepth        = 100  // declarations inside each other
	maxDeclarations = 100_000
)

// The limits on what one declaration carries. Without them, an outline could
// grow with the square of its file.
const (
	maxName = 1000 // bytes; each member repeats its owner's name
	// Of the declarations that begin on one line, only the first maxSharers get the
	// comments around it. Likewise, only so many names in "a, b, … = f()" get its uses.
	maxSharers = 16
)

// parserLimits is many times what a parser needs for a file of this size.
func parserLimits(size int) isolate.Limits {
	return isolate.Limits{CPU: 10*time.Second + time.Duration(size)*10*time.Microsecond, Memory: 4 << 30}
}

// recoveryTime is many times what a parser needs to get past an ordinary error.
func recoveryTime(size int) time.Duration {
	return time.Second/2 + time.Duration(size)*4*time.Microsecond
}

// maxErrors is the number of syntax errors from which a text is not searched for more.
const maxErrors = 1000

// repairRounds is how often the bodies in a text may be blanked further. A round
// takes up to two parses.
func repairRounds(size int) int {
	if size > 256<<10 {
		return 3
	}
	return 8
}

// checkText applies the limits that need no parse.
func (f *File) checkText() error {
	for line := 1; line <= f.Index.Count() && len(f.Text) > maxLineLength; line++ {
		if len(f.Index.Text(line, line)) > maxLineLength {
			return record.Skip(fmt.Sprintf("has a line longer than the limit of %d MiB", maxLineLength>>20))
		}
	}
	if f.language.read != nil && f.language.grammar == nil {
		return nil // only a grammar is slowed by brackets
	}
	open := 0
	for _, t := range f.Tokens {
		if t.Kind != lex.Operator {
			continue
		}
		open = max(0, open+bracketStep(t.Text(f.Text)))
		if open > maxBrackets {
			return record.Skip(fmt.Sprintf("brackets nest deeper than the limit of %d", maxBrackets))
		}
	}
	return nil
}

// withinLimits reports whether the walk may go on.
func (w *walker) withinLimits() bool {
	w.visits++
	switch {
	case w.maxVisits > 0 && w.visits > w.maxVisits:
		w.file.Skip = "takes too long to outline"
	case len(w.around) > maxDepth:
		w.file.Skip = fmt.Sprintf("declarations nest deeper than the limit of %d", maxDepth)
	case len(w.decls) > maxDeclarations:
		w.file.Skip = fmt.Sprintf("has more declarations than the limit of %d", maxDeclarations)
	}
	return w.file.Skip == ""
}
