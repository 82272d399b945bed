package impact

// This file reads what an answer needs of a scan, and no more, since a scan may be huge.

import (
	"cmp"
	"errors"
	"math"
	"path"
	"slices"
	"strings"

	"irisd/internal/index/links"
	"irisd/internal/index/search"
	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/store"
)

const (
	// batchSize is how many sources or outlines are held at once.
	batchSize = 256
	// entriesPerLookup is how many entries are read together in the time that finding one takes.
	entriesPerLookup = 400
)

// A scope is the part of a scan that an answer may speak of, and what has been
// read of it.
type scope struct {
	place *query.Place
	db    *store.DB
	graph *links.Graph

	entries map[string]*record.Entry
	// lookupsLeft counts down to the point at which all the entries are read, into all.
	lookupsLeft int
	all         []record.Entry

	outlines   map[string]*record.Outline
	references map[string][]links.Reference // of linked files alone
}

func openScope(place *query.Place, graph *links.Graph) (*scope, error) {
	if graph == nil {
		var err error
		graph, err = links.Open(place.DB(), place.Scan)
		if err != nil {
			return nil, err
		}
	}
	return &scope{
		place: place, db: place.DB(), graph: graph,
		entries:     map[string]*record.Entry{},
		lookupsLeft: graph.Count() / entriesPerLookup,
		outlines:    map[string]*record.Outline{},
		references:  map[string][]links.Reference{},
	}, nil
}

// holds reports whether the answer may speak of a file of the scan.
func (s *scope) holds(path string) bool { return record.Within(path, s.place.Path) }

// entriesAt returns those at or below a path, if there are any.
func (s *scope) entriesAt(path string) ([]record.Entry, error) {
	entries, err := s.db.Entries(s.place.Scan.Snapshot, path)
	if errors.Is(err, store.ErrNotFound) {
		return nil, nil
	}
	return entries, err
}

// entry returns that of a file, or nil if the scope has none.
func (s *scope) entry(path string) (*record.Entry, error) {
	if known, ok := s.entries[path]; ok || !s.holds(path) {
		return known, nil
	}
	var err error
	around := s.all
	switch {
	case s.lookupsLeft > 0:
		s.lookupsLeft--
		around, err = s.entriesAt(path)
	case s.all == nil:
		s.all, err = s.entriesAt(s.place.Path)
		around = s.all
	}
	if err != nil {
		return nil, err
	}
	s.entries[path] = nil
	if i, found := slices.BinarySearchFunc(around, path, func(e record.Entry, path string) int { return cmp.Compare(e.Path, path) }); found {
		s.entries[path] = &around[i]
	}
	return s.entries[path], nil
}

// entriesOf returns those that the scope has of some paths, in their order.
func (s *scope) entriesOf(paths []string) (entries []*record.Entry, err error) {
	if len(paths) > s.lookupsLeft+len(s.entries) {
		s.lookupsLeft = 0
	}
	for _, path := range paths {
		e, err := s.entry(path)
		if err != nil {
			return nil, err
		}
		if e != nil {
			entries = append(entries, e)
		}
	}
	return entries, nil
}

// changedFiles maps each file of the targets to its changed declarations, or to
// nil if all of it changes.
type changedFiles map[string][]string

func (c changedFiles) has(path string) bool {
	_, ok := c[path]
	return ok
}

func (s *scope) expand(targets []Target) (changedFiles, error) {
	changed := changedFiles{}
	for _, target := range targets {
		entries, err := s.entriesAt(target.Path)
		if err != nil {
			return nil, err
		}
		entries = slices.DeleteFunc(entries, func(e record.Entry) bool { return !s.holds(e.Path) })
		if len(entries) == 0 {
			return nil, &query.NotInScan{Scan: s.place.Scan, Path: target.Path}
		}
		for i := range entries {
			path := entries[i].Path
			s.entries[path] = &entries[i]
			isWhole := changed.has(path) && changed[path] == nil
			if isWhole || len(target.Names) == 0 {
				changed[path] = nil
			} else {
				changed[path] = append(changed[path], target.Names...)
			}
		}
	}
	return changed, nil
}

// outline returns a file's outline, which is empty if it has none.
func (s *scope) outline(path string) (*record.Outline, error) {
	if known, ok := s.outlines[path]; ok {
		return known, nil
	}
	entry, err := s.entry(path)
	if err != nil {
		return nil, err
	}
	if entry == nil || !entry.HasResult() {
		return &record.Outline{}, nil
	}
	found, err := s.db.Outlines([]record.FileKey{entry.OutlineKey()})
	if err != nil {
		return nil, err
	}
	s.outlines[path] = cmp.Or(found[0], &record.Outline{})
	return s.outlines[path], nil
}

// referencesOf returns what a file refers to.
func (s *scope) referencesOf(path string) ([]links.Reference, error) {
	if known, ok := s.references[path]; ok {
		return known, nil
	}
	found, err := s.graph.References(path)
	if len(found) > 0 || s.graph.Has(path) {
		s.references[path] = found
	}
	return found, err
}

// readReferences reads those of many files in one step, for referencesOf.
func (s *scope) readReferences(paths []string) error {
	unread := slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return s.references[path] != nil })
	all, err := s.graph.ReferencesOfAll(unread)
	for i, found := range all {
		if len(found) > 0 {
			s.references[unread[i]] = found
		}
	}
	return err
}

// containing returns the files of code at a place that may hold all of some words.
func containing(place *query.Place, words ...string) ([]record.Entry, error) {
	return containingAtMost(place, math.MaxInt, words...)
}

// containingAtMost returns search.ErrTooCommon if more than so many files of the whole scan hold the words.
func containingAtMost(place *query.Place, most int, words ...string) ([]record.Entry, error) {
	index, err := search.Open(place.DB(), place.Scan)
	if err != nil {
		return nil, err
	}
	entries, err := index.ContainingAtMost(most, words...)
	return slices.DeleteFunc(entries, func(e record.Entry) bool {
		return !record.Within(e.Path, place.Path) || !query.IsCode(e.Path, e.Language)
	}), err
}

// isGo and isRust go by the path, which spares reading an entry.
func isGo(file string) bool { return strings.EqualFold(path.Ext(file), ".go") }

func isRust(file string) bool { return strings.EqualFold(path.Ext(file), ".rs") }
