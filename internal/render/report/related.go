package report

// This file lists what a file uses, what uses it, and its tests. Guesses are left out.

import (
	"cmp"
	"maps"
	"slices"

	"irisd/internal/index/links"
	"irisd/internal/query"
	"irisd/internal/query/impact"
	"irisd/internal/record"
	"irisd/internal/source/role"
	"irisd/internal/source/secret"
)

// These limits keep a file that thousands use as small as any other.
const (
	mostRelatedFiles = 40
	mostRelatedNames = 3
)

// related holds the lists of a file.
type related struct {
	Uses   relatedFiles `json:"uses,omitzero"`
	UsedBy relatedFiles `json:"used_by,omitzero"`
	Tests  relatedFiles `json:"tests,omitzero"`
	// Unlinked says that the file is code whose links are unknown.
	Unlinked bool `json:"unlinked,omitempty"`
}

type relatedFiles struct {
	// Files has the best first. More counts those that were cut, and Outside those that the report does not hold.
	Files   []relatedFile `json:"files,omitempty"`
	More    int           `json:"more,omitempty"`
	Outside int           `json:"outside,omitempty"`
}

type relatedFile struct {
	Path string `json:"path"`
	// Names are those most in use, with their lines in the file that is used. More counts the others.
	Names []declared `json:"names,omitempty"`
	More  int        `json:"more,omitempty"`
	// Namesake says that a test is only named after the file.
	Namesake bool `json:"namesake,omitempty"`
}

func (r *Report) relatedTo(entry *record.Entry) (related, error) {
	graph, err := r.graph()
	if err != nil {
		return related{}, err
	}
	directTests, err := r.directTests()
	if err != nil {
		return related{}, err
	}
	lists := related{Unlinked: !graph.Has(entry.Path) && query.IsCode(entry.Path, entry.Language)}
	for _, link := range surestFirst(graph.From(entry.Path)) {
		if err := r.addRelated(&lists.Uses, link.To, link); err != nil {
			return related{}, err
		}
	}

	tests, err := directTests.Of(entry.Path)
	if err != nil {
		return related{}, err
	}
	linkFromTest := map[string]links.Link{}
	for _, test := range tests {
		linkFromTest[test] = links.Link{}
	}
	for _, link := range surestFirst(graph.To(entry.Path)) {
		if _, isTest := linkFromTest[link.From]; isTest {
			linkFromTest[link.From] = link
		} else if !r.holds(link.From) && role.Of(link.From) == role.Test {
			lists.Tests.Outside++
		} else if err := r.addRelated(&lists.UsedBy, link.From, link); err != nil {
			return related{}, err
		}
	}
	for _, test := range tests {
		if err := r.addRelated(&lists.Tests, test, linkFromTest[test]); err != nil {
			return related{}, err
		}
	}
	return lists, graph.Err()
}

func (r *Report) findDirectTests() (*impact.DirectTests, error) {
	graph, err := r.graph()
	if err != nil {
		return nil, err
	}
	return impact.FindDirectTests(r.place, graph)
}

// surestFirst returns the links that are no guesses, those with most names first.
func surestFirst(all []links.Link) []links.Link {
	sure := slices.DeleteFunc(slices.Clone(all), func(link links.Link) bool { return link.Kinds == links.Guess })
	slices.SortStableFunc(sure, func(x, y links.Link) int { return cmp.Compare(y.Weight, x.Weight) })
	return sure
}

// holds reports whether a file of the scan has a page in the report.
func (r *Report) holds(path string) bool {
	at, found := slices.BinarySearchFunc(r.entries, path, compareWithPath)
	return found && r.entries[at].HasResult()
}

func compareWithPath(e record.Entry, path string) int { return cmp.Compare(e.Path, path) }

// addRelated lists the file at one end of a link, or counts it. A namesake has the zero link.
func (r *Report) addRelated(list *relatedFiles, path string, link links.Link) (err error) {
	switch {
	case !r.holds(path):
		list.Outside++
	case len(list.Files) == mostRelatedFiles:
		list.More++
	default:
		listed := relatedFile{Path: shown(path), Namesake: link == links.Link{}}
		if link.Kinds&links.Use != 0 {
			listed.Names, listed.More, err = r.namesOf(link)
		}
		list.Files = append(list.Files, listed)
	}
	return err
}

// usedNames are the names that one file mentions most in another, and a count of the rest.
type usedNames struct {
	best []string
	more int
}

func (r *Report) namesOf(link links.Link) (names []declared, more int, err error) {
	graph, err := r.graph()
	if err != nil {
		return nil, 0, err
	}
	// A file is listed on the pages of all that it uses, so its references are read once.
	byFile, found := r.usedNames.Load(link.From)
	if !found {
		references, err := graph.References(link.From)
		if err != nil {
			return nil, 0, err
		}
		byFile = rankNames(references)
		r.usedNames.Store(link.From, byFile)
	}
	used := byFile.(map[string]usedNames)[link.To]
	for _, name := range used.best {
		line, err := graph.Line(link.To, name)
		if err != nil {
			return nil, 0, err
		}
		names = append(names, declared{Name: secret.MaskName(name), Line: line})
	}
	return names, used.more, nil
}

// rankNames returns the names that some references use, by the files that declare them.
func rankNames(references []links.Reference) map[string]usedNames {
	counts := map[string]map[string]int{}
	for _, ref := range references {
		if ref.File == "" || ref.Guess || ref.Name == "" {
			continue
		}
		if counts[ref.File] == nil {
			counts[ref.File] = map[string]int{}
		}
		counts[ref.File][ref.Name]++
	}
	byFile := map[string]usedNames{}
	for path, count := range counts {
		names := slices.SortedFunc(maps.Keys(count), func(a, b string) int { return cmp.Or(cmp.Compare(count[b], count[a]), cmp.Compare(a, b)) })
		kept := min(len(names), mostRelatedNames)
		byFile[path] = usedNames{best: slices.Clone(names[:kept]), more: len(names) - kept}
	}
	return byFile
}
