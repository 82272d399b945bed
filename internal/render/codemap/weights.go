package codemap

// This file says how much each file and folder matters.

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"irisd/internal/index/links"
	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/source/role"
)

// A group is a kind of file. Those that come first are kept longest.
type group int

const (
	codeGroup group = iota // the product's
	testGroup
	exampleGroup // examples, and the code of a documentation site
	otherGroup   // documents, settings and data
	groups
)

// A weighedFile is a file with a result. Weights compare within a group.
type weighedFile struct {
	*query.File
	group  group
	weight float64
}

// weighFiles weighs each file by its size and its centrality. A file that has no
// centrality, such as a test or one whose language is not linked, is given the median.
func weighFiles(place *query.Place, files []*query.File) ([]*weighedFile, error) {
	graph, err := links.Open(place.DB(), place.Scan)
	if err != nil {
		return nil, err
	}
	centrality := graph.Centrality()
	if err := graph.Err(); err != nil {
		return nil, err
	}
	maps.DeleteFunc(centrality, func(_ string, value float64) bool { return value == 0 })
	median := 1.0
	if len(centrality) > 0 {
		median = slices.Sorted(maps.Values(centrality))[len(centrality)/2]
	}
	sites := siteFolders(files)
	weighed := make([]*weighedFile, len(files))
	for i, f := range files {
		weight := math.Sqrt(float64(size(f))) * cmp.Or(centrality[f.Path], median)
		weighed[i] = &weighedFile{File: f, group: groupOf(f, sites), weight: weight}
	}
	return weighed, nil
}

func groupOf(f *query.File, sites map[string]bool) group {
	switch {
	case !query.IsCode(f.Path, f.Language):
		return otherGroup
	case role.Of(f.Path) == role.Test:
		return testGroup
	case role.Of(f.Path) == role.Example, sites[topFolder(f.Path)]:
		return exampleGroup
	}
	return codeGroup
}

// siteFolders returns the folders of the root that hold a documentation site, whatever
// their names: those with at least ten documents, and twice as many as code files.
func siteFolders(files []*query.File) map[string]bool {
	documents := map[string]int{}
	code := map[string]int{}
	for _, f := range files {
		if query.IsCode(f.Path, f.Language) {
			code[topFolder(f.Path)]++
		} else if role.Of(f.Path) == role.Document {
			documents[topFolder(f.Path)]++
		}
	}
	sites := map[string]bool{}
	for dir, count := range documents {
		sites[dir] = dir != "" && count >= 10 && count >= 2*code[dir]
	}
	return sites
}

// topFolder returns the folder of the root that holds a file, or "" if the root itself does.
func topFolder(file string) string { return file[:max(0, strings.IndexByte(file, '/'))] }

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

// A folder gathers the files that have results.
type folder struct {
	files      []*weighedFile
	subfolders []*folder
	// totals adds up the weights of each group in it and below it.
	totals [groups]float64
}

// gather puts each file in its folder, and counts it in all those up to the top.
func gather(files []*weighedFile, top string) map[string]*folder {
	folders := map[string]*folder{top: {}}
	for _, file := range files {
		var newChild *folder
		for dir := record.FolderOf(file.Path); ; dir = record.FolderOf(dir) {
			f, known := folders[dir]
			if !known {
				f = &folder{}
				folders[dir] = f
			}
			if newChild != nil {
				f.subfolders = append(f.subfolders, newChild)
			}
			newChild = nil
			if !known {
				newChild = f
			}
			f.totals[file.group] += file.weight
			if dir == top {
				break
			}
		}
		own := folders[record.FolderOf(file.Path)]
		own.files = append(own.files, file)
	}
	return folders
}

// shareBudget makes each file weigh less for every heavier one beside it, so that
// one crowded folder does not take the whole budget.
func (f *folder) shareBudget() {
	var position [groups]float64
	heaviestFirst := func(a, b *weighedFile) int { return cmp.Compare(b.weight, a.weight) }
	for _, file := range slices.SortedStableFunc(slices.Values(f.files), heaviestFirst) {
		position[file.group]++
		file.weight /= math.Pow(position[file.group], 0.25)
	}
}

// What a heading weighs, as a share of the files that it speaks for.
const (
	headingShare = 0.15
	asideShare   = 0.02 // of a folder at the top that has only tests or examples
)

// importance returns the group and weight of a folder's heading, which outlasts the
// folder's own files. It speaks for all but the heaviest subfolder, whose heading
// would say much the same.
func (f *folder) importance(isAtTop bool) (group, float64) {
	first := group(slices.IndexFunc(f.totals[:], func(total float64) bool { return total > 0 }))
	hasCode := slices.ContainsFunc(f.files, func(file *weighedFile) bool { return file.group != otherGroup })
	switch {
	case isAtTop && (first == testGroup || first == exampleGroup):
		return codeGroup, asideShare * (f.totals[testGroup] + f.totals[exampleGroup])
	case !hasCode && len(f.subfolders) <= 1:
		first = otherGroup // The heading is there only for a document, and goes with it.
	}
	heaviest := 0.0
	for _, sub := range f.subfolders {
		heaviest = max(heaviest, sub.totals[first])
	}
	weight := headingShare * (f.totals[first] - heaviest)
	for _, file := range f.files {
		if file.group == first {
			weight = max(weight, file.weight)
		}
	}
	return first, weight
}
