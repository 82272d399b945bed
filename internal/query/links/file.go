package links

// This file gives the links of one file, in full and in brief.

import (
	"cmp"
	"slices"
	"strings"

	index "irisd/internal/index/links"
	"irisd/internal/record"
)

// A File holds the links of one file. Each list has the links with most names first,
// and guesses last.
type File struct {
	Path string
	// Unlinked is as Answer.Unlinked. An import may lead to such a file all the same.
	Unlinked string
	// UsedBy leaves out the Tests that use the file.
	Uses, UsedBy, Tests []Link
	// Outside names the dependencies that it imports, and Missing the imports that lead nowhere.
	Outside, Missing []string
	// Unresolved names the methods that it calls on values of unknown type.
	Unresolved []string
}

// File returns the links of a place that is a file.
func (a *Answer) File() (*File, error) {
	path := a.place.Path
	uses, err := a.withNames(heaviestFirst(a.from(path)))
	if err != nil {
		return nil, err
	}
	users, err := a.withNames(heaviestFirst(a.to(path)))
	if err != nil {
		return nil, err
	}
	f := &File{
		Path: path, Unlinked: a.Unlinked(), Uses: uses,
		Outside: a.graph.Outside(path), Missing: a.graph.Missing(path),
	}
	for _, link := range users {
		if isTest(link.From) {
			f.Tests = append(f.Tests, link)
		} else {
			f.UsedBy = append(f.UsedBy, link)
		}
	}
	references, err := a.graph.References(path)
	for _, ref := range references {
		if ref.File == "" {
			f.Unresolved = append(f.Unresolved, ref.Name)
		}
	}
	f.Unresolved = sortedSet(f.Unresolved)
	return f, cmp.Or(err, a.Err())
}

// heaviestFirst sorts links in place, with the guesses last.
func heaviestFirst(links []index.Link) []index.Link {
	slices.SortStableFunc(links, func(x, y index.Link) int {
		return cmp.Or(cmp.Compare(x.Kinds&index.Guess, y.Kinds&index.Guess), cmp.Compare(y.Weight, x.Weight))
	})
	return links
}

// Neighbours are the files that one is surely linked with, those with most names first.
type Neighbours struct {
	Uses []string `json:"uses,omitempty"`
	// UsedBy leaves out the tests, which are in TestedBy.
	UsedBy   []string `json:"used_by,omitempty"`
	TestedBy []string `json:"tested_by,omitempty"`
	Unlinked string   `json:"unlinked,omitempty"`
}

// Neighbours is File in brief. It is quicker, since it reads no names.
func (a *Answer) Neighbours() Neighbours {
	n := Neighbours{Unlinked: a.Unlinked()}
	for _, link := range heaviestFirst(a.from(a.place.Path)) {
		if link.Kinds != index.Guess {
			n.Uses = append(n.Uses, link.To)
		}
	}
	for _, link := range heaviestFirst(a.to(a.place.Path)) {
		switch {
		case link.Kinds == index.Guess:
		case isTest(link.From):
			n.TestedBy = append(n.TestedBy, link.From)
		default:
			n.UsedBy = append(n.UsedBy, link.From)
		}
	}
	return n
}

// A Reliance is a block of another file, with those of its names that a block uses.
type Reliance struct {
	Path  string   `json:"path"`
	ID    string   `json:"id"`
	Label string   `json:"label"`
	Names []string `json:"names"`
}

// Reliances returns, for each block of a place that is a file, the blocks of other files
// that it surely uses, those with most names first.
func (a *Answer) Reliances(blocks []record.Block) ([][]Reliance, error) {
	references, err := a.graph.References(a.place.Path)
	if err != nil {
		return nil, err
	}
	declarers, err := a.declaringBlocks()
	if err != nil {
		return nil, err
	}
	reliances := make([][]Reliance, len(blocks))
	for i := range blocks {
		reliances[i] = reliancesOf(&blocks[i], references, declarers)
	}
	return reliances, nil
}

func reliancesOf(block *record.Block, references []index.Reference, declarers map[declaration]*record.Block) []Reliance {
	type target struct {
		path  string
		block *record.Block
	}
	names := map[target][]string{}
	for _, ref := range references {
		holdsLine := func(r record.Range) bool { return r[0] <= ref.Line && ref.Line <= r[1] }
		if ref.Guess || !slices.ContainsFunc(block.Ranges, holdsLine) {
			continue
		}
		declarer := declarers[declaration{ref.File, ref.Name}]
		if dot := strings.LastIndexByte(ref.Name, '.'); declarer == nil && dot > 0 {
			declarer = declarers[declaration{ref.File, ref.Name[:dot]}] // A field may be listed only by its owner.
		}
		if declarer != nil {
			t := target{ref.File, declarer}
			names[t] = append(names[t], ref.Name)
		}
	}
	var reliances []Reliance
	for t, used := range names {
		reliances = append(reliances, Reliance{Path: t.path, ID: t.block.ID, Label: t.block.Label, Names: sortedSet(used)})
	}
	slices.SortFunc(reliances, func(x, y Reliance) int {
		return cmp.Or(cmp.Compare(len(y.Names), len(x.Names)), cmp.Compare(x.Path, y.Path), cmp.Compare(x.ID, y.ID))
	})
	return reliances
}

type declaration struct{ path, name string }

// declaringBlocks finds the block of each declaration in the files that the place uses.
// Of several declarations with one name, the first counts.
func (a *Answer) declaringBlocks() (map[declaration]*record.Block, error) {
	var paths []string
	var keys []record.FileKey
	for _, link := range a.from(a.place.Path) {
		if link.Kinds&index.Use == 0 {
			continue
		}
		entries, err := a.place.DB().Entries(a.place.Scan.Snapshot, link.To)
		if err != nil {
			return nil, err
		}
		paths = append(paths, link.To)
		keys = append(keys, entries[0].ResultKey())
	}
	results, err := a.place.DB().Results(keys)
	declarers := map[declaration]*record.Block{}
	for i, result := range results {
		if result == nil {
			continue // Showing that file says that its result is damaged.
		}
		for j := range slices.Backward(result.Blocks) {
			e := &result.Blocks[j].Elements
			for _, name := range slices.Concat(e.Types, e.Functions, e.State, e.Constants) {
				declarers[declaration{paths[i], name}] = &result.Blocks[j]
			}
		}
	}
	return declarers, err
}
