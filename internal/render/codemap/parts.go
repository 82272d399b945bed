package codemap

// This file divides a map into parts, and ranks them by importance.

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"strings"

	"irisd/internal/query"
	"irisd/internal/query/outbound"
	"irisd/internal/record"
	"irisd/stages/outline"
)

// A codemap is all that could be written.
type codemap struct {
	head string
	// parts are in reading order.
	parts []*part
	// unanalysed counts the files that were skipped or failed.
	unanalysed int
}

// A kind is a kind of part. Those that come first are kept longest.
type kind int

const (
	folderPart kind = iota
	filePart
	blockPart
	namesPart
)

// A part is a piece of the map that may be left out.
type part struct {
	text   string
	kind   kind
	group  group
	weight float64
	// rank is its place in the order of importance. A part ranks after the part
	// that holds it, so a block is never kept without its file.
	rank int
}

// tier orders parts before their weights do. The folders and files of tests come
// after the product's, but before any blocks. What is not code comes last of all.
func (p *part) tier() int {
	return [groups][namesPart + 1]int{
		codeGroup:    {folderPart: 0, filePart: 0, blockPart: 2, namesPart: 5},
		testGroup:    {folderPart: 1, filePart: 1, blockPart: 4, namesPart: 7},
		exampleGroup: {folderPart: 3, filePart: 3, blockPart: 6, namesPart: 8},
		otherGroup:   {folderPart: 9, filePart: 9, blockPart: 10, namesPart: 11},
	}[p.group][p.kind]
}

func load(ctx context.Context, place *query.Place, maxTokens int) (*codemap, error) {
	entries, err := place.Entries()
	if err != nil {
		return nil, err
	}
	top := place.Path
	if place.IsFile(entries) {
		top = record.FolderOf(top)
	}
	m := &codemap{}
	var analysed []*query.File
	for f, err := range place.Files(entries) {
		if err != nil {
			return nil, err
		}
		if f.Result == nil {
			m.unanalysed++
		} else {
			outbound.File(place, f)
			analysed = append(analysed, f)
		}
	}
	files, err := weighFiles(place, analysed)
	if err != nil {
		return nil, err
	}
	described, err := outbound.Summaries(place)
	if err != nil {
		return nil, err
	}
	if m.head, err = head(ctx, place, described[0], maxTokens); err != nil {
		return nil, err
	}
	summaries := map[string]query.Summary{}
	for _, s := range described[1:] {
		summaries[s.Path] = s
	}
	m.addFolders(gather(files, top), top, summaries)
	// The sort is stable, so a heading stays ahead of the file whose weight it has.
	byImportance := func(a, b *part) int { return cmp.Or(a.tier()-b.tier(), cmp.Compare(b.weight, a.weight)) }
	for rank, p := range slices.SortedStableFunc(slices.Values(m.parts), byImportance) {
		p.rank = rank
	}
	return m, nil
}

func (m *codemap) addFolders(folders map[string]*folder, top string, summaries map[string]query.Summary) {
	byPath := func(a, b string) int { return slices.Compare(strings.Split(a, "/"), strings.Split(b, "/")) }
	for _, dir := range slices.SortedFunc(maps.Keys(folders), byPath) {
		f := folders[dir]
		f.shareBudget()
		// A folder that only leads to one other gets no heading.
		if dir != top && (len(f.files) > 0 || len(f.subfolders) > 1) {
			group, weight := f.importance(record.FolderOf(dir) == top)
			m.parts = append(m.parts, &part{text: folderText(dir, summaries[dir]), kind: folderPart, group: group, weight: weight})
		}
		for _, file := range f.files {
			m.addFile(file)
		}
	}
}

func (m *codemap) addFile(f *weighedFile) {
	add := func(kind kind, text string) {
		if text != "" {
			m.parts = append(m.parts, &part{text: text, kind: kind, group: f.group, weight: f.weight})
		}
	}
	add(filePart, fileText(f))
	if outline.TraitsOf(f.Language).Class == outline.Plain {
		return // Its one block is the whole file.
	}
	for i := range f.Blocks {
		add(blockPart, blockText(&f.Blocks[i]))
		add(namesPart, namesText(&f.Blocks[i].Elements, f.Language))
	}
}
