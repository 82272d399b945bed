// Package links says what a file or a folder uses, and what uses it.
package links

import (
	"cmp"
	"slices"

	index "irisd/internal/index/links"
	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/source/role"
	"irisd/internal/text/phrase"
)

// A Link says that one file depends on another.
type Link struct {
	From  string   `json:"from"`
	To    string   `json:"to"`
	Kinds []string `json:"kinds"`
	// Names are the declarations in use, sorted. Only a guess lists guessed ones.
	Names []string `json:"names"`
}

// IsGuess reports whether the link rests on a method's name alone.
func (l Link) IsGuess() bool { return slices.Equal(l.Kinds, index.Guess.Names()) }

// An Answer holds the links of a place.
type Answer struct {
	IsFile bool

	place   *query.Place
	entries []record.Entry
	graph   *index.Graph
	top     string
	all     []index.Link
	// isLinked says that the place has a file whose language is linked.
	isLinked bool
}

// At returns the links of a place. Those with an end outside the folder top are left
// out, for a caller that may see only a part of the root; "" keeps all.
func At(place *query.Place, top string) (*Answer, error) {
	entries, err := place.Entries()
	if err != nil {
		return nil, query.WithRevAdvice(err)
	}
	graph, err := index.Open(place.DB(), place.Scan)
	if err != nil {
		return nil, err
	}
	a := &Answer{IsFile: place.IsFile(entries), place: place, entries: entries, graph: graph, top: top}
	a.all = a.readAll()
	a.isLinked = slices.ContainsFunc(entries, func(e record.Entry) bool { return graph.Has(e.Path) })
	return a, a.Err()
}

// from returns the links to what a file uses.
func (a *Answer) from(path string) []index.Link {
	return slices.DeleteFunc(a.graph.From(path), func(l index.Link) bool { return !record.Within(l.To, a.top) })
}

// to returns the links from what uses a file.
func (a *Answer) to(path string) []index.Link {
	return slices.DeleteFunc(a.graph.To(path), func(l index.Link) bool { return !record.Within(l.From, a.top) })
}

// readAll returns every link from or to a file of the place, by From and then To.
func (a *Answer) readAll() (all []index.Link) {
	for i := range a.entries {
		path := a.entries[i].Path
		all = append(all, a.from(path)...)
		if a.place.Path == a.top {
			continue
		}
		for _, link := range a.to(path) {
			if !record.Within(link.From, a.place.Path) {
				all = append(all, link)
			}
		}
	}
	slices.SortFunc(all, func(x, y index.Link) int { return cmp.Or(cmp.Compare(x.From, y.From), cmp.Compare(x.To, y.To)) })
	return all
}

// Err returns any failure to read behind the answers that come without an error.
func (a *Answer) Err() error { return a.graph.Err() }

// List returns a page of the links from or to a file of the place, by From and then To,
// and counts them all. A limit of 0 is none. The list is never nil.
func (a *Answer) List(offset, limit int) (page []Link, total int, err error) {
	chosen := a.all[min(offset, len(a.all)):]
	if limit > 0 {
		chosen = chosen[:min(limit, len(chosen))]
	}
	page, err = a.withNames(chosen)
	return page, len(a.all), cmp.Or(err, a.Err())
}

// withNames decodes a file's references once for all of its links that are adjacent.
func (a *Answer) withNames(links []index.Link) ([]Link, error) {
	type target struct {
		file    string
		isGuess bool
	}
	named := make([]Link, len(links))
	var names map[target][]string
	for i, link := range links {
		if i == 0 || link.From != links[i-1].From {
			references, err := a.graph.References(link.From)
			if err != nil {
				return nil, err
			}
			names = map[target][]string{}
			for _, ref := range references {
				t := target{ref.File, ref.Guess}
				names[t] = append(names[t], ref.Name)
			}
		}
		used := names[target{link.To, link.Kinds == index.Guess}]
		named[i] = Link{From: link.From, To: link.To, Kinds: link.Kinds.Names(), Names: sortedSet(used)}
	}
	return named, nil
}

// sortedSet returns the distinct names, without an empty one. It is never nil.
func sortedSet(names []string) []string {
	set := append([]string{}, names...)
	slices.Sort(set)
	return slices.DeleteFunc(slices.Compact(set), func(name string) bool { return name == "" })
}

// Unlinked says why the links that leave the place are unknown, or returns "" if it
// has a file whose language is linked.
func (a *Answer) Unlinked() string {
	switch {
	case a.isLinked:
		return ""
	case !a.IsFile:
		return "no analysed file here is in a language that is linked"
	case !a.entries[0].HasResult():
		return "this file was not analysed"
	}
	return "files of this language (" + a.entries[0].Language + ") are not linked"
}

// Warnings says why links may be missing. The disk is not consulted for edits if
// isCurrent says that the scan has just been checked against it.
func (a *Answer) Warnings(isCurrent bool) (warnings []string) {
	if narrowness := a.place.Narrowness(); narrowness != "" {
		warnings = append(warnings, narrowness)
	}
	if isCurrent {
		return warnings
	}
	var near []string
	for i := range a.entries {
		near = append(near, a.entries[i].Path)
	}
	for _, link := range a.all {
		near = append(near, link.From, link.To)
	}
	// The answer can do without this check, so a failure here must not become its own.
	graph := a.graph.Fork()
	edited := a.place.EditedLinked(graph, a.top, near)
	if err := graph.Err(); err != nil {
		warnings = append(warnings, "Files may have changed since the scan, which could not be checked: "+err.Error())
	} else if len(edited) > 0 {
		warnings = append(warnings, "Scan again, since the scan is older than the last change to "+phrase.Count(len(edited), "file")+", such as "+edited[0])
	}
	return warnings
}

func isTest(path string) bool { return role.Of(path) == role.Test }
