package mcp

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"errors"

	"irisd/internal/query"
	"irisd/internal/query/outbound"
	"irisd/internal/query/show"
	"irisd/internal/record"
	"irisd/internal/text/phrase"
)

const summaryHelp = `Say why one file exists and list its blocks, each with its [id], line ranges, description and the names it declares. Use it before reading a file, to choose the block to pass to read_block.`

type summaryArguments struct {
	inFile
	MaxNames int `json:"max_names,omitempty" jsonschema:"Most names of each kind for a block: 12 by default, 500 at most."`
	Offset   int `json:"offset,omitempty" jsonschema:"Blocks to skip, to go on with an answer that was cut."`
}

func summarise(_ context.Context, a *answer, in summaryArguments) error {
	most, err := bounded("max_names", in.MaxNames, 12, 500)
	if err != nil {
		return err
	}
	f, err := a.file()
	if err != nil {
		return err
	}
	if err := checkOffset(in.Offset, len(f.Blocks)); err != nil {
		return err
	}
	a.linef("%s (%s, analysed by %s): %s", pathText(f.Path), f.Language, text(f.Metadata.Analyst), text(f.Intent))
	a.caveats(f)
	next := in.Offset
	cut := false
	for ; next < len(f.Blocks) && !a.full(); next++ {
		b := &f.Blocks[next]
		a.linef("\n%s: %s", blockName(b.ID, b.Label, b.Ranges), text(b.Description))
		kinds := []string{"types", "functions", "state", "constants", "imports"}
		for i, names := range [][]string{b.Elements.Types, b.Elements.Functions, b.Elements.State, b.Elements.Constants, b.Elements.Imports} {
			if len(names) > 0 {
				a.linef("  %s: %s", kinds[i], few(names, most))
			}
			cut = cut || len(names) > most
		}
	}
	if cut {
		a.linef("\nCut: lists of names. Raise max_names for more.")
	}
	if next < len(f.Blocks) {
		a.linef("\nCut: %s. Call again with offset=%d.", phrase.Count(len(f.Blocks)-next, "more block"), next)
	}
	return nil
}

const readHelp = `Return the source of one block of a file, with line numbers: all the code of one concern, even where it is scattered, and nothing else. Whatever may be a secret is masked, so read the file itself before you edit it.`

type readArguments struct {
	inFile
	Block    string `json:"block" jsonschema:"The block's id or its label, as another tool gave it."`
	FromLine int    `json:"from_line,omitempty" jsonschema:"Skip the block's lines before this line of the file."`
	Limit    int    `json:"limit,omitempty" jsonschema:"Most lines: 200 by default, 1000 at most."`
}

func readBlock(_ context.Context, a *answer, in readArguments) error {
	limit, err := bounded("limit", in.Limit, 200, 1000)
	if err != nil {
		return err
	}
	f, err := a.file()
	if err != nil {
		return err
	}
	b, err := findBlock(f, in.Block)
	if err != nil {
		return err
	}
	source, err := outbound.Source(a.place, f)
	if err != nil {
		return fmt.Errorf("the source of %s: %w; run irisd scan again", pathText(f.Path), err)
	}
	lines := strings.Split(source, "\n")
	name := blockName(b.ID, b.Label, b.Ranges)
	var numbers []int
	for _, r := range b.Ranges {
		for n := max(r[0], in.FromLine, 1); n <= min(r[1], len(lines)); n++ {
			numbers = append(numbers, n)
		}
	}
	if len(numbers) == 0 && in.FromLine > 0 {
		return fmt.Errorf("from_line is %d, which is after the end of %s; give one of its lines, or leave it out", in.FromLine, name)
	}
	a.linef("%s %s", pathText(f.Path), name)
	a.caveats(f)
	for i, n := range numbers {
		if i == limit || a.full() {
			a.linef("\nCut: %s. Call again with from_line=%d.", phrase.Count(len(numbers)-i, "more line"), n)
			break
		}
		if i > 0 && n > numbers[i-1]+1 {
			a.linef("…")
		}
		a.linef("%d\t%s", n, clipSource(lines[n-1]))
	}
	return nil
}

func clipSource(line string) string {
	if length := utf8.RuneCountInString(line); length > maxText {
		return fmt.Sprintf("%s [cut: the line has %d characters; read the file for the rest]", phrase.Clip(line, maxText), length)
	}
	return line
}

// findBlock takes a label too, since that is what maps and concordances give.
func findBlock(f *query.File, name string) (*record.Block, error) {
	ids := make([]string, len(f.Blocks))
	for i := range f.Blocks {
		ids[i] = f.Blocks[i].ID
	}
	i := slices.Index(ids, strings.Trim(name, "[]"))
	if i < 0 {
		i = slices.IndexFunc(f.Blocks, func(b record.Block) bool {
			// The client may have been given either with a part masked.
			return strings.EqualFold(b.Label, name) || text(b.Label) == name || text(b.ID) == name
		})
	}
	if i < 0 {
		return nil, fmt.Errorf("%s has no block %q; its blocks are: %s", pathText(f.Path), text(name), cmp.Or(few(ids, maxChoices), "none"))
	}
	return &f.Blocks[i], nil
}

// file returns the place's one file, cleaned for its way out. It has a result.
func (a *answer) file() (*query.File, error) {
	f, err := show.File(a.place)
	if errors.Is(err, show.ErrFolder) {
		return nil, a.refuseFolder()
	} else if err != nil {
		return nil, err
	}
	outbound.File(f, a.place.Scan.Root)
	if f.Result == nil {
		return nil, fmt.Errorf("%s was not analysed (%s); read the file itself", pathText(f.Path), text(cmp.Or(f.Skipped, f.Failed)))
	}
	return f, nil
}

func (a *answer) refuseFolder() error {
	analysed, err := a.pathsWhere((*record.Entry).HasResult)
	if err != nil {
		return err
	}
	folder := pathText(cmp.Or(a.place.Path, "the root"))
	return fmt.Errorf("%s is a folder; use map, or name one of its analysed files: %s", folder, cmp.Or(fewPaths(analysed), "none"))
}

func (a *answer) caveats(f *query.File) {
	if f.Stale {
		a.linef("This result is stale: %s", text(f.StaleReason))
	}
	if f.Metadata.Partial != "" {
		a.linef("Declarations may be missing: %s", text(f.Metadata.Partial))
	}
}
