package impact

// This file finds the nearest tests of a file, quickly enough to do so for every file of a scan.

import (
	"cmp"
	"maps"
	"slices"

	"irisd/internal/index/links"
	"irisd/internal/query"
)

// DirectTests knows the tests of a place that surely use a file themselves, or are named
// after it. It follows no chain of links and reads no history. It is safe for concurrent use.
type DirectTests struct {
	graph *links.Graph
	// byPath has each test as it compares with the file that its path is most like.
	byPath map[string]*candidate
	// byKey lists the tests that are named after some file, by each word of their names.
	byKey map[string][]*candidate
}

// FindDirectTests prepares for the files of a place. The graph is that of its scan.
func FindDirectTests(place *query.Place, graph *links.Graph) (*DirectTests, error) {
	s, err := openScope(place, graph)
	if err != nil {
		return nil, err
	}
	entries, err := place.Entries()
	if err != nil {
		return nil, err
	}
	all := changedFiles{}
	var candidates []*candidate
	for i := range entries {
		e := &entries[i]
		all[e.Path] = nil
		if mayBeTest(e) {
			candidates = append(candidates, &candidate{Entry: e})
		}
	}
	tests, err := s.runnable(candidates)
	if err != nil {
		return nil, err
	}
	d := &DirectTests{graph: graph, byPath: map[string]*candidate{}, byKey: map[string][]*candidate{}}
	names := indexTargets(all)
	for _, c := range tests {
		d.byPath[c.Path] = c
		names.compare(c)
		if c.name == 1 {
			for _, key := range subjectOf(c.Path).name {
				d.byKey[key] = append(d.byKey[key], c)
			}
		}
	}
	return d, graph.Err()
}

// Of returns the paths of a file's tests, best first.
func (d *DirectTests) Of(file string) ([]string, error) {
	names := indexTargets(changedFiles{file: nil})
	found := map[string]*candidate{}
	for key := range names.byKey {
		for _, best := range d.byKey[key] {
			c := &candidate{Entry: best.Entry}
			names.compare(c)
			// Of several files with one name, a test is named after that in the likest folder.
			if c.name == 1 && c.folders >= best.folders {
				c.score = c.weighPath()
				found[c.Path] = c
			}
		}
	}
	graph := d.graph.Fork()
	for _, link := range graph.To(file) {
		if test := d.byPath[link.From]; test != nil && link.Kinds != links.Guess {
			c := &candidate{Entry: test.Entry}
			names.compare(c)
			c.score = c.weighPath() + weighUses(link.Weight)
			found[c.Path] = c
		}
	}
	paths := slices.SortedFunc(maps.Keys(found), func(a, b string) int {
		return cmp.Or(cmp.Compare(found[b].score, found[a].score), cmp.Compare(a, b))
	})
	return paths, graph.Err()
}
