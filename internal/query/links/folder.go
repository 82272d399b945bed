package links

// This file sums the links of a folder's files into links between its parts.

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	index "irisd/internal/index/links"
	"irisd/internal/query"
	"irisd/internal/record"
)

// A Folder holds the parts of a folder and their links. Guesses are not counted, and
// neither are tests, unless the folder has nothing else.
type Folder struct {
	// Path is that of the place. Base is the folder whose parts are listed: the same, or
	// the deepest below it that holds all its code, as src/main/java may.
	Path, Base string
	// Bulk is the deepest folder with two thirds of the files. If it is not Base, its parts say more.
	Bulk string
	// OnlyTests says that the folder has nothing else. Its cycles are then not looked for.
	OnlyTests bool
	// Unlinked is as Answer.Unlinked. UnlinkedFiles counts the files of code that are not linked, by language.
	Unlinked      string
	UnlinkedFiles []Count
	// Parts has the subfolders and then the files, each with the most linked first.
	Parts []Part
	// Uses and UsedBy count the links with the rest of the repository, by the folder of their other end.
	Uses, UsedBy []Count
	// Outside and Missing count the files that have each such import.
	Outside, Missing []Count
	// Tests counts the tests that are left out and use a file here, wherever they are.
	Tests int
	// PartCycles each pass through a subfolder. FileCycles are of imports, at any depth.
	PartCycles, FileCycles []Cycle
}

// A Part is a file or a subfolder that lies directly in a folder.
type Part struct {
	// Path is relative to the root. That of a subfolder ends in a slash.
	Path string
	// Files counts its linked files, less the tests that are left out.
	Files int
	// Uses counts the links to the files of each other part.
	Uses []Count
	// Links counts those between it and the other parts, in both directions.
	Links int
}

// IsFolder tells a subfolder from a file.
func (p Part) IsFolder() bool { return isFolder(p.Path) }

func isFolder(part string) bool { return strings.HasSuffix(part, "/") }

// A Count is a name with a number. Lists of them have the largest first.
type Count struct {
	Name string
	N    int
}

type tally map[string]int

func (t tally) sorted() (counts []Count) {
	for name, n := range t {
		counts = append(counts, Count{name, n})
	}
	slices.SortFunc(counts, func(x, y Count) int { return cmp.Or(cmp.Compare(y.N, x.N), cmp.Compare(x.Name, y.Name)) })
	return counts
}

// Folder returns the parts of a place that is a folder, and their links.
func (a *Answer) Folder() (*Folder, error) {
	files, onlyTests := a.countedFiles()
	f := &Folder{
		Path:          a.place.Path,
		Base:          deepestWith(a.place.Path, files, len(files)),
		Bulk:          deepestWith(a.place.Path, files, len(files)-len(files)/3),
		OnlyTests:     onlyTests,
		Unlinked:      a.Unlinked(),
		UnlinkedFiles: a.unlinkedFiles(),
	}
	uses, usedBy, outside, missing, tests := tally{}, tally{}, tally{}, tally{}, tally{}
	var inner []index.Link
	for _, path := range files {
		for _, name := range a.graph.Outside(path) {
			outside[name]++
		}
		for _, name := range a.graph.Missing(path) {
			missing[name]++
		}
	}
	// The links of one file are adjacent, so its role is found once.
	var lastUser string
	var isLastLeftOut bool
	isLeftOut := func(user string) bool {
		if user != lastUser {
			lastUser = user
			isLastLeftOut = !onlyTests && isTest(user)
		}
		return isLastLeftOut
	}
	for _, link := range a.all {
		switch {
		case link.Kinds == index.Guess:
		case isLeftOut(link.From):
			if record.Within(link.To, f.Path) {
				tests[link.From]++
			}
		case !record.Within(link.To, f.Base):
			if record.Within(link.From, f.Base) {
				uses[folderName(link.To)]++
			}
		case !record.Within(link.From, f.Base):
			usedBy[folderName(link.From)]++
		default:
			inner = append(inner, link)
		}
	}
	f.Parts = partsOf(f.Base, files, inner)
	f.Uses = uses.sorted()
	f.UsedBy = usedBy.sorted()
	f.Outside = outside.sorted()
	f.Missing = missing.sorted()
	f.Tests = len(tests)
	if !onlyTests {
		f.PartCycles = partCycles(f.Base, inner)
		f.FileCycles = fileCycles(a.entries, inner)
	}
	return f, a.Err()
}

// countedFiles returns the linked files of the place, without the tests unless all are tests.
func (a *Answer) countedFiles() (files []string, onlyTests bool) {
	var tests []string
	for i := range a.entries {
		switch path := a.entries[i].Path; {
		case !a.graph.Has(path):
		case isTest(path):
			tests = append(tests, path)
		default:
			files = append(files, path)
		}
	}
	if len(files) == 0 {
		return tests, len(tests) > 0
	}
	return files, false
}

func (a *Answer) unlinkedFiles() []Count {
	byLanguage := tally{}
	for _, e := range a.entries {
		if e.HasResult() && !a.graph.Has(e.Path) && query.IsCode(e.Path, e.Language) {
			byLanguage[e.Language]++
		}
	}
	return byLanguage.sorted()
}

// deepestWith returns the deepest folder, from top down, that holds so many of its files.
// That must be more than half of them.
func deepestWith(top string, files []string, least int) string {
	sizes := tally{}
	for _, path := range files {
		for folder := record.FolderOf(path); folder != top; folder = record.FolderOf(folder) {
			sizes[folder]++
		}
	}
	deepest := top
	for folder, size := range sizes {
		if size >= least && len(folder) > len(deepest) {
			deepest = folder
		}
	}
	return deepest
}

func folderName(file string) string { return cmp.Or(record.FolderOf(file), ".") + "/" }

// partOf returns the path of the part of a folder that holds a file.
func partOf(folder, file string) string {
	start := 0
	if folder != "" {
		start = len(folder) + 1
	}
	if slash := strings.IndexByte(file[start:], '/'); slash >= 0 {
		return file[:start+slash+1]
	}
	return file
}

// partsOf sums some files of a folder, and the links inside it.
func partsOf(folder string, files []string, links []index.Link) []Part {
	sizes, degrees := tally{}, tally{}
	uses := map[string]tally{}
	for _, path := range files {
		sizes[partOf(folder, path)]++
	}
	for _, link := range links {
		from, to := partOf(folder, link.From), partOf(folder, link.To)
		if from == to {
			continue
		}
		if uses[from] == nil {
			uses[from] = tally{}
		}
		uses[from][to]++
		degrees[from]++
		degrees[to]++
		sizes[to] += 0 // What is only imported, as a style sheet is, is a part too.
	}
	var folders, others []Part
	for _, path := range slices.Sorted(maps.Keys(sizes)) {
		part := Part{Path: path, Files: sizes[path], Uses: uses[path].sorted(), Links: degrees[path]}
		if part.IsFolder() {
			folders = append(folders, part)
		} else {
			others = append(others, part)
		}
	}
	mostLinkedFirst := func(x, y Part) int { return cmp.Compare(y.Links, x.Links) }
	slices.SortStableFunc(folders, mostLinkedFirst)
	slices.SortStableFunc(others, mostLinkedFirst)
	return append(folders, others...)
}
