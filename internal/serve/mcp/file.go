package mcp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"irisd/internal/query"
	"irisd/internal/query/impact"
	"irisd/internal/query/links"
	"irisd/internal/query/outbound"
	"irisd/internal/query/show"
	"irisd/internal/record"
	"irisd/internal/render/linktext"
	"irisd/internal/render/terminal"
	"irisd/internal/source/secret"
	"irisd/internal/text/phrase"
	"irisd/internal/text/suggest"
)

const summaryHelp = `Say why one file exists and list its blocks, each with its [id], line ranges, description, the names it declares and the blocks of other files that it relies on. Use it before reading a file, to choose the block to pass to read_block.`

// fewLinks is how many of the files that one uses, or is used by, its summary names.
const fewLinks = 5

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
	linked, err := show.WithLinks(a.place, f, a.top)
	if err != nil {
		return err
	}
	outbound.Reliances(linked)
	a.linef("%s (%s, analysed by %s): %s", pathText(f.Path), f.Language, text(f.Metadata.Analyst), text(f.Intent))
	a.caveats(f)
	a.linksScope()
	for _, row := range linktext.Neighbours(linked, fewLinks) {
		a.linef("%s: %s", row.Path, pathText(row.Text))
	}
	next := in.Offset
	cut := false
	for ; next < len(f.Blocks) && !a.full(); next++ {
		b := linked.Blocks[next]
		a.linef("\n%s: %s", blockName(b.ID, b.Label, b.Ranges), text(b.Description))
		kinds := []string{"types", "functions", "state", "constants", "imports"}
		for i, names := range [][]string{b.Elements.Types, b.Elements.Functions, b.Elements.State, b.Elements.Constants, b.Elements.Imports} {
			if len(names) > 0 {
				a.linef("  %s: %s", kinds[i], few(names, most))
			}
			cut = cut || len(names) > most
		}
		a.reliances(b.ReliesOn, most)
		cut = cut || len(b.ReliesOn) > most
	}
	if cut {
		a.linef("\nCut: lists of names. Raise max_names for more.")
	}
	if next < len(f.Blocks) {
		a.linef("\nCut: %s. Call again with offset=%d.", phrase.Count(len(f.Blocks)-next, "more block"), next)
	}
	return nil
}

// reliances names at most so many of the blocks that one relies on, as read_block takes them.
func (a *answer) reliances(reliances []links.Reliance, most int) {
	var names []string
	for _, r := range reliances {
		names = append(names, fmt.Sprintf("%s [%s]", r.Path, r.ID))
	}
	if len(names) > 0 {
		a.linef("  relies on: %s", list(names, most, pathText))
	}
}

const readHelp = `Return the source of one block of a file, with line numbers: all the code of one concern, even where it is scattered, and nothing else. With name, return one function, type or other declaration instead. Whatever may be a secret is masked, so read the file itself before you edit it.`

type readArguments struct {
	Path     string `json:"path,omitempty" jsonschema:"The file, relative to the repository's root or absolute. With name it may be left out."`
	Repo     string `json:"repo,omitempty" jsonschema:"Absolute path or git URL of another repository that this server offers. Usually left out."`
	Block    string `json:"block,omitempty" jsonschema:"The block's id or its label, as another tool gave it."`
	Name     string `json:"name,omitempty" jsonschema:"In place of block: a declaration, such as Cart.total or total."`
	FromLine int    `json:"from_line,omitempty" jsonschema:"Skip the block's lines before this line of the file."`
	Limit    int    `json:"limit,omitempty" jsonschema:"Most lines: 200 by default, 1000 at most."`
}

func (in readArguments) place() (repo, path string) { return in.Repo, in.Path }

func readBlock(_ context.Context, a *answer, in readArguments) error {
	limit, err := bounded("limit", in.Limit, 200, 1000)
	if err != nil {
		return err
	}
	if in.Path == "" {
		in.Name, err = a.moveToDeclaration(in.Name)
		if err != nil {
			return err
		}
	}
	f, err := a.file()
	if err != nil {
		return err
	}
	name, ranges, err := a.findPassage(f, in)
	if err != nil {
		return err
	}
	source, err := outbound.Source(a.place, f)
	if err != nil {
		return fmt.Errorf("the source of %s: %w; run irisd scan again", pathText(f.Path), err)
	}
	lines := strings.Split(source, "\n")
	var numbers []int
	for _, r := range ranges {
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

// moveToDeclaration makes the file that declares a name the answer's place, and returns the full name.
func (a *answer) moveToDeclaration(name string) (string, error) {
	if name == "" {
		return "", errors.New("path is missing; give the file of the block, or the name of a declaration")
	}
	target, err := impact.FindName(a.place, name)
	if err != nil {
		return "", errors.New(terminal.Safe(secret.Mask(err.Error())))
	}
	a.place.Path = target.Path
	return target.Names[0], nil
}

func clipSource(line string) string {
	if length := utf8.RuneCountInString(line); length > maxText {
		return fmt.Sprintf("%s [cut: the line has %d characters; read the file for the rest]", phrase.Clip(line, maxText), length)
	}
	return line
}

// findPassage returns the title and the lines of the block or the declaration that a call names.
func (a *answer) findPassage(f *query.File, in readArguments) (string, []record.Range, error) {
	if (in.Block == "") == (in.Name == "") {
		return "", nil, errors.New("give either block or name; file_summary lists the file's blocks and names")
	}
	if in.Name != "" {
		return a.findDeclaration(in.Name)
	}
	b, err := findBlock(f, in.Block)
	if err == nil {
		return blockName(b.ID, b.Label, b.Ranges), b.Ranges, nil
	}
	// A client may well give a declaration's name as the block.
	if title, ranges, nameErr := a.findDeclaration(in.Block); nameErr == nil {
		return title, ranges, nil
	}
	return "", nil, err
}

// findDeclaration gives all the declarations of one full name, such as overloads, with their comments.
func (a *answer) findDeclaration(name string) (string, []record.Range, error) {
	decls, err := show.Declarations(a.place)
	if err != nil {
		return "", nil, err
	}
	// Names are compared as they leave, so that a masked one cannot be found by guessing.
	for i := range decls {
		decls[i].Name = secret.MaskName(decls[i].Name)
		decls[i].Owner = secret.MaskName(decls[i].Owner)
	}
	found := show.Named(decls, name)
	names := fullNames(found)
	path := pathText(a.place.Path)
	if len(names) == 0 {
		nearest, _ := suggest.Nearest(text(name), fullNames(decls))
		return "", nil, fmt.Errorf("%s declares no %q (nearest: %s); file_summary lists its names", path, text(name), text(cmp.Or(nearest, "none")))
	}
	if len(names) > 1 {
		return "", nil, fmt.Errorf("%s has several declarations named %q; give one of: %s", path, text(name), few(names, maxChoices))
	}
	var ranges []record.Range
	end := 0
	for _, d := range found {
		if d.Bottom > end {
			ranges = append(ranges, record.Range{max(d.Top, end+1), d.Bottom})
			end = d.Bottom
		}
	}
	return text(names[0]) + " " + spans(ranges), ranges, nil
}

func fullNames(decls []record.Decl) (names []string) {
	for _, d := range decls {
		names = append(names, d.FullName())
	}
	slices.Sort(names)
	return slices.Compact(names)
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
	outbound.File(a.place, f)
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
