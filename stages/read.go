package stages

import (
	"cmp"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"irisd/internal/record"
)

// What reading may cost. Sizes are in bytes.
const (
	// A file's budget is what its outline leaves of viewPercent of its size,
	// within bounds. It moves in whole steps, so that a small edit seldom
	// changes what is read.
	viewPercent            = 36
	minPercent, maxPercent = 8, 25
	budgetStep             = 256
	// maxRead cuts a long body, whose start mostly tells its purpose.
	maxRead = 1000
	// minRead is the least that is worth reading of a body.
	minRead = 200
	// denseGap is the number of lines up to which two reads become one.
	denseGap = 3
	// contextLines stand on either side of a single line.
	contextLines = 2
)

// A snippet is a range of source that a model is shown.
type snippet struct {
	lines   record.Range
	reasons []string
	// These are set once it is read. The lines shown leave out a signature that
	// the outline has already.
	unit  int
	shown record.Range
	text  string
}

// budget returns the bytes that one round of reading may show.
func (a *analysis) budget() int {
	const perLine = 12 // its number and references
	size, outline := len(a.Text), 0
	for unit := range a.units {
		d := a.lead(unit + 1)
		outline += len(d.Signature) + len(d.Summary) + perLine
	}
	budget := min(max(size*viewPercent/100-outline, size*minPercent/100), size*maxPercent/100)
	return max(2*budgetStep, budget/budgetStep*budgetStep)
}

// plan turns requests, most important first, into ranges within one budget.
// The types that they refer to come last, if there is room.
func (a *analysis) plan(requests []record.Read, already []snippet) []snippet {
	budget := a.budget()
	// Many unclear declarations each get their start read, not a few in full.
	each := min(maxRead, max(minRead, 2*budget/max(1, len(requests))))
	seen := make([]bool, a.Lines+1)
	for _, s := range already {
		mark(seen, s.lines)
	}
	var planned []snippet
	for _, request := range slices.Concat(requests, a.referencedTypes(requests)) {
		lines := a.body(request.Unit)
		if lines[0] == lines[1] {
			lines = record.Range{max(1, lines[0]-contextLines), min(a.Lines, lines[1]+contextLines)}
		}
		whole := lines[1]
		for lines[1] > lines[0] && a.size(lines) > min(each, budget) {
			lines[1]--
		}
		cutToNothing := lines[1] < whole && lines[1] <= max(lines[0], a.headEnd(request.Unit))
		if cutToNothing || a.size(lines) > budget || !slices.Contains(seen[lines[0]:lines[1]+1], false) {
			continue
		}
		mark(seen, lines)
		budget -= a.size(lines)
		planned = append(planned, snippet{lines: lines, reasons: []string{cmp.Or(request.Reason, "unclear from the outline")}})
	}
	return planned
}

// headEnd returns the last line of which a unit's outline line tells all.
func (a *analysis) headEnd(unit int) int {
	d := a.lead(unit)
	if d.Kind != record.Function || strings.HasSuffix(d.Signature, "…") {
		return d.Start - 1
	}
	return d.Head[1]
}

func mark(seen []bool, lines record.Range) {
	for line := lines[0]; line <= lines[1]; line++ {
		seen[line] = true
	}
}

// referencedTypes returns the types that the requested units use, where the
// outline does not explain them.
func (a *analysis) referencedTypes(requests []record.Read) []record.Read {
	var types []record.Read
	listed := map[int]bool{}
	for _, request := range requests {
		listed[request.Unit] = true
	}
	for _, request := range requests {
		user := a.lead(request.Unit)
		for _, used := range user.Uses {
			d := &a.Decls[used]
			if d.Kind == record.Type && d.Summary == "" && d.Start < d.End && !listed[d.Unit] {
				listed[d.Unit] = true
				types = append(types, record.Read{Unit: d.Unit, Reason: "type used by " + cmp.Or(user.FullName(), "a statement")})
			}
		}
	}
	return types
}

// read merges dense ranges and fetches their text.
func (a *analysis) read(planned []snippet) []snippet {
	planned = slices.Clone(planned)
	slices.SortStableFunc(planned, func(x, y snippet) int { return cmp.Compare(x.lines[0], y.lines[0]) })
	var merged []snippet
	for _, s := range planned {
		if n := len(merged); n > 0 && a.isDense(merged[n-1].lines, s.lines) {
			last := &merged[n-1]
			last.lines[1] = max(last.lines[1], s.lines[1])
			if !slices.Contains(last.reasons, s.reasons[0]) {
				last.reasons = slices.Concat(last.reasons, s.reasons)
			}
			continue
		}
		merged = append(merged, s)
	}
	var readers errgroup.Group
	readers.SetLimit(4)
	for i := range merged {
		readers.Go(func() error {
			s := &merged[i]
			s.unit, s.shown = a.firstUnitIn(s.lines), s.lines
			if end := a.headEnd(s.unit); s.lines[0] == a.lead(s.unit).Head[0] && end < s.lines[1] {
				s.shown[0] = end + 1
			}
			s.text = indent(a.Index.Text(s.shown[0], s.shown[1]))
			return nil
		})
	}
	_ = readers.Wait() // the text is in memory, so no reader fails
	return merged
}

func (a *analysis) isDense(before, after record.Range) bool {
	gap := record.Range{before[1] + 1, after[0] - 1}
	return gap[0] > gap[1] || gap[1]-gap[0] < denseGap && a.size(gap) <= minRead/2
}

// indent sets source off by one space, so that none of it can pass for a
// heading or a numbered line. Blank lines say nothing, and are left out.
func indent(source string) string {
	var b strings.Builder
	for line := range strings.Lines(source) {
		if line = strings.TrimRight(line, " \t\n"); line != "" {
			if line[0] != ' ' && line[0] != '\t' {
				b.WriteByte(' ')
			}
			b.WriteString(line)
			b.WriteByte('\n')
		}
	}
	return b.String()
}

func toolReads(snippets []snippet) []record.ToolRead {
	reads := make([]record.ToolRead, len(snippets))
	for i, s := range snippets {
		reads[i] = record.ToolRead{StartLine: s.lines[0], EndLine: s.lines[1], Reason: strings.Join(s.reasons, "; ")}
	}
	return reads
}
