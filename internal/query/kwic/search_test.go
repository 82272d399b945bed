package kwic

import (
	"errors"
	"fmt"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"irisd/concordance"
	"irisd/internal/dev/gittest"
	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/pipeline"
	"irisd/store"
)

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

func TestMemoryFollowsTheJob(t *testing.T) {
	// Each of 30 files has 1,000 uses of "a" and 2,000 commas among 8,000 tokens.
	const uses, sourceTokens = 30_000, 240_000
	files := map[string]string{}
	for n := range 30 {
		files[fmt.Sprintf("f%02d.py", n)] = strings.Repeat("f(a, b, c)\n", 1000)
	}
	dir := t.TempDir()
	gittest.Write(t, dir, files)
	db := must(store.Open(filepath.Join(t.TempDir(), "irisd.db")))
	scanner := must(pipeline.New(pipeline.Options{}))
	must(scanner.Scan(t.Context(), db, dir))
	var reserved int
	request := Request{
		Query:   record.ConcordanceQuery{Text: "a", Context: 50},
		Place:   must(query.Locate(db, dir)),
		Reserve: func(size int) error { reserved += size; return nil },
	}

	all := must(Run(t.Context(), db, request))
	held := map[*concordance.Token]bool{}
	inLines := 0
	for _, line := range all.Lines {
		inLines += len(line.Tokens)
		for i := range line.Tokens {
			held[&line.Tokens[i]] = true
		}
	}
	if len(all.Lines) != uses || len(held) != sourceTokens || reserved != inLines/tokensPerLine {
		t.Errorf("%d lines of %d tokens hold %d, and reserved %d", len(all.Lines), inLines, len(held), reserved)
	}

	reserved = 0
	request.First = 1005
	page := must(Run(t.Context(), db, request))
	if !reflect.DeepEqual(page.Lines, all.Lines[:1005]) || page.Selected() != uses || reserved != 0 {
		t.Errorf("a page has %d lines of %d, and reserved %d", len(page.Lines), page.Selected(), reserved)
	}

	request.Query = record.ConcordanceQuery{Text: ",", Context: MaxContext}
	if page := must(Run(t.Context(), db, request)); page.Sections(0, 5)[0].Size != 2*uses {
		t.Errorf("a page of wide lines is %+v", page.Sections(0, 5))
	}
	sorted, saved := request, request
	sorted.Shortcuts.Sorts = []string{"left"}
	saved.SaveAs = "commas"
	for _, needsAll := range []Request{sorted, saved} {
		if _, err := Run(t.Context(), db, needsAll); !errors.Is(err, errTooManyTokens) || reserved != 0 {
			t.Errorf("all the wide lines give %v, and reserved %d", err, reserved)
		}
	}
}
