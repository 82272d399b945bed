package codemap

// This file divides a map into parts, and ranks them by importance.

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"irisd/internal/query"
	"irisd/internal/query/outbound"
	"irisd/internal/record"
	"irisd/internal/source/role"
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

// A group is a kind of file. Those that come first are kept longest.
type group int

const (
	codeGroup group = iota
	testGroup
	otherGroup // documents, settings and data
	groups
)

func groupOf(f *query.File) group {
	switch {
	case !query.IsCode(f.Path, f.Language):
		return otherGroup
	case role.Of(f.Path) == role.Test:
		return testGroup
	}
	return codeGroup
}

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
// after the other code's, but before any blocks. What is not code comes last of all.
func (p *part) tier() int {
	return [groups][namesPart + 1]int{
		codeGroup:  {folderPart: 0, filePart: 1, blockPart: 4, namesPart: 6},
		testGroup:  {folderPart: 2, filePart: 3, blockPart: 5, namesPart: 7},
		otherGroup: {folderPart: 8, filePart: 9, blockPart: 10, namesPart: 11},
	}[p.group][p.kind]
}

// A folder gathers the files that have results.
type folder struct {
	files      []*query.File
	subfolders int
	// lines counts the lines of each group in it and below it.
	lines [groups]int
}

// group returns the first group with lines in or below the folder. A heading that is
// there only for a document, beside a single subfolder, goes with that document.
func (f *folder) group() group {
	hasCode := slices.ContainsFunc(f.files, func(file *query.File) bool { return groupOf(file) != otherGroup })
	if !hasCode && f.subfolders <= 1 {
		return otherGroup
	}
	return group(slices.IndexFunc(f.lines[:], func(lines int) bool { return lines > 0 }))
}

func load(place *query.Place) (*codemap, error) {
	entries, err := place.Entries()
	if err != nil {
		return nil, err
	}
	top := place.Path
	if place.IsFile(entries) {
		top = record.FolderOf(top)
	}
	m := &codemap{}
	folders := map[string]*folder{top: {}}
	for f, err := range place.Files(entries) {
		if err != nil {
			return nil, err
		}
		if f.Result == nil {
			m.unanalysed++
		} else {
			outbound.Result(f.Result)
			gather(folders, top, f)
		}
	}
	described, err := outbound.Summaries(place)
	if err != nil {
		return nil, err
	}
	m.head = heading(place) + paragraph(described[0])
	summaries := map[string]query.Summary{}
	for _, s := range described[1:] {
		summaries[s.Path] = s
	}
	m.addFolders(folders, top, summaries)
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
		// A folder that only leads to one other gets no heading.
		if dir != top && (len(f.files) > 0 || f.subfolders > 1) {
			depth := float64(strings.Count(dir, "/") + 1)
			m.parts = append(m.parts, &part{
				text: folderText(dir, summaries[dir]), kind: folderPart, group: f.group(),
				weight: float64(f.lines[f.group()]) / (depth * depth),
			})
		}
		m.addFiles(f.files)
	}
}

// gather puts a file in its folder, and counts it in all those up to the top.
func gather(folders map[string]*folder, top string, file *query.File) {
	lines := size(file)
	group := groupOf(file)
	childIsNew := false
	for dir := record.FolderOf(file.Path); ; dir = record.FolderOf(dir) {
		f, known := folders[dir]
		if !known {
			f = &folder{}
			folders[dir] = f
		}
		if childIsNew {
			f.subfolders++
		}
		childIsNew = !known
		f.lines[group] += lines
		if dir == top {
			break
		}
	}
	own := folders[record.FolderOf(file.Path)]
	own.files = append(own.files, file)
}

// addFiles adds the files of one folder. Each weighs less for every larger one
// beside it, so that one crowded folder does not take the whole budget.
func (m *codemap) addFiles(files []*query.File) {
	weights := map[*query.File]float64{}
	var position [groups]float64
	largestFirst := func(a, b *query.File) int { return size(b) - size(a) }
	for _, f := range slices.SortedStableFunc(slices.Values(files), largestFirst) {
		group := groupOf(f)
		position[group]++
		weights[f] = float64(size(f)) / math.Sqrt(position[group])
	}
	for _, f := range files {
		group := groupOf(f)
		add := func(kind kind, text string) {
			if text != "" {
				m.parts = append(m.parts, &part{text: text, kind: kind, group: group, weight: weights[f]})
			}
		}
		add(filePart, fileText(f))
		if outline.TraitsOf(f.Language).Class == outline.Plain {
			continue // Its one block is the whole file.
		}
		for i := range f.Blocks {
			add(blockPart, blockText(&f.Blocks[i]))
			add(namesPart, namesText(&f.Blocks[i].Elements, f.Language))
		}
	}
}

// size returns the number of lines in a file's blocks, and is at least 1.
func size(f *query.File) int {
	lines := 1
	for _, b := range f.Blocks {
		for _, r := range b.Ranges {
			lines += r[1] - r[0] + 1
		}
	}
	return lines
}
