package mcp

import (
	"context"
	"fmt"
	"strings"
	"time"

	"irisd/internal/markdown"
	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/terminal"
	"irisd/store"
)

const (
	// maxText is the most characters that one path, sentence or line takes.
	maxText = 500
	// maxChoices is the most values that an error or a warning lists.
	maxChoices = 40
	// fullAt is the size in bytes at which a list ends, whatever its limit.
	fullAt = 40_000
)

// An answer is the text of one call, as it is written.
type answer struct {
	db    *store.DB
	place *query.Place
	body  strings.Builder
	// mentioned holds the paths to compare with the disk.
	mentioned []string
}

func (a *answer) linef(format string, args ...any) { fmt.Fprintf(&a.body, format+"\n", args...) }

func (a *answer) mention(path string) { a.mentioned = append(a.mentioned, path) }

func (a *answer) full() bool { return a.body.Len() >= fullAt }

// finish puts the scan, and whatever casts doubt on the answer, before it.
func (a *answer) finish(ctx context.Context) string {
	scan := a.place.Scan
	head := "Root " + terminal.Safe(scan.Root) + ", scanned " + scan.Finished.UTC().Format(time.RFC3339)
	if scan.Commit != "" {
		head += " at commit " + record.ShortCommit(scan.Commit)
	}
	lines := []string{head + "."}
	if scan.Stopped != "" {
		lines = append(lines, "That scan stopped early, so files may be missing: "+text(scan.Stopped))
	}
	lines = append(lines, diskWarnings(ctx, a.db, scan, a.mentioned)...)
	return strings.Join(lines, "\n") + "\n\n" + a.body.String()
}

// bounded checks a number that is 0 if it was left out.
func bounded(name string, value, usual, most int) (int, error) {
	switch {
	case value == 0:
		return usual, nil
	case value < 0 || value > most:
		return 0, fmt.Errorf("%s is %d; give 1 to %d, or leave it out for %d", name, value, most, usual)
	}
	return value, nil
}

// checkOffset refuses an offset that is in none of a list's pages.
func checkOffset(offset, total int) error {
	if last := max(total-1, 0); offset < 0 || offset > last {
		return fmt.Errorf("offset is %d; give 0 to %d", offset, last)
	}
	return nil
}

// more says how to go on with a list, if it has items from next on.
func (a *answer) more(noun string, next, total int) {
	if next < total {
		a.linef("\nCut: %s of %s. Call again with offset=%d, or give a narrower path.", terminal.Count(total-next, "more "+noun), terminal.Number(total), next)
	}
}

// text fits foreign text on one line, so that it cannot pass for more of an answer.
func text(s string) string { return terminal.Safe(markdown.Clip(s, maxText)) }

func few(names []string, most int) string {
	var shown []string
	for _, name := range names[:min(len(names), most)] {
		shown = append(shown, text(name))
	}
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(shown, ", "), len(names)-most)
	}
	return strings.Join(shown, ", ")
}

// blockName gives a block's id, label and lines.
func blockName(id, label string, ranges []record.Range) string {
	const mostRanges = 12
	spans := make([]string, len(ranges))
	for i, r := range ranges {
		if spans[i] = fmt.Sprint(r[0]); r[1] > r[0] {
			spans[i] += fmt.Sprint("-", r[1])
		}
	}
	return fmt.Sprintf("[%s] %s (L%s)", text(id), text(label), few(spans, mostRanges))
}
