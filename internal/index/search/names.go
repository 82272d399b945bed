package search

// This file finds the files that declare a report's identifiers, or are named after them.

import (
	"maps"
	"path"
	"slices"
	"strings"
	"unicode"

	"irisd/internal/record"
	"irisd/internal/text/lazy"
	"irisd/internal/text/words"
)

// declarationTerm marks the files that declare a name, or an Owner.name. No word has such a term.
func declarationTerm(name string) term { return hashStem("declares " + name) }

// moduleTerm marks the files whose path ends in a segment.
func moduleTerm(segment string) term { return hashStem("is named " + segment) }

// silentSegments are in paths, but not in the names of the modules there.
var silentSegments = []string{"src", "lib", "dist", "index", "init", "mod"}

var wordSeparators = strings.NewReplacer("_", "", "-", "")

// segmentsOf splits a path or a qualified name, so that active_record/base and
// ActiveRecord::Base are the same.
func segmentsOf(name string) []string {
	segments := strings.FieldsFunc(wordSeparators.Replace(strings.ToLower(name)), func(r rune) bool {
		return strings.ContainsRune(`/\.:#$@`, r)
	})
	return slices.DeleteFunc(segments, func(s string) bool { return slices.Contains(silentSegments, s) })
}

// moduleOf returns the segments of a file's path, without the extension.
func moduleOf(file string) []string { return segmentsOf(strings.TrimSuffix(file, path.Ext(file))) }

// nameTerms returns the terms by which a file is named, some more than once. The outline may be nil.
func nameTerms(file string, outline *record.Outline) []term {
	var terms []term
	if module := moduleOf(file); len(module) > 0 {
		terms = append(terms, moduleTerm(module[len(module)-1]))
	}
	if outline != nil {
		for i := range outline.Decls {
			d := &outline.Decls[i]
			if d.Kind == record.Import || d.Name == "" {
				continue
			}
			terms = append(terms, declarationTerm(d.Name))
			if d.Owner != "" {
				innermost := d.Owner[strings.LastIndexAny(d.Owner, ".:")+1:]
				terms = append(terms, declarationTerm(innermost+"."+d.Name))
			}
		}
	}
	return terms
}

// memberPattern matches Owner.name as each language writes it. Go's frames have (*Owner).name.
var memberPattern = lazy.Regexp(`\w+(?:(?:\)?\.|::|#|->)\w+)+`)

// addNames notes the best zone in which each name stands.
func (rep *report) addNames(where zone, line string) {
	add := func(name string) {
		if best, known := rep.names[name]; !known || where < best {
			rep.names[name] = where
		}
	}
	for run := range runs(line) {
		if isIdentifier(run) || where == titleZone && !words.IsFiller(strings.ToLower(run)) {
			add(run)
		}
	}
	for _, member := range memberPattern().FindAllString(line, -1) {
		parts := slices.Collect(runs(member))
		for i := 1; i < len(parts); i++ {
			add(parts[i-1] + "." + parts[i])
		}
	}
}

// isIdentifier tells a name that can only be code from a word.
func isIdentifier(name string) bool { return name[0] == '_' || len(words.Split(name)) > 1 }

// What a name counts for in each zone, for the files that declare it and for those named after it.
var (
	declarationWorth = [zones]float64{titleZone: 1, proseZone: 0.5, codeZone: 0.15, templateZone: 0.15}
	moduleWorth      = [zones]float64{titleZone: 1, proseZone: 0.7, codeZone: 0.7, templateZone: 0.7}
)

// declarationWorths returns what it counts for to declare each of a report's names.
func (rep *report) declarationWorths() map[term]float64 {
	worth := map[term]float64{}
	for name, where := range rep.names {
		if isIdentifier(name) || unicode.IsUpper(rune(name[0])) {
			worth[declarationTerm(name)] = declarationWorth[where]
		}
	}
	return worth
}

// moduleWorths returns what it counts for to be named after each of a report's names.
func (rep *report) moduleWorths() map[term]float64 {
	worth := map[term]float64{}
	for name, where := range rep.names {
		if segments := segmentsOf(name); len(segments) == 1 {
			t := moduleTerm(segments[0])
			worth[t] = max(worth[t], moduleWorth[where])
		}
	}
	return worth
}

// holders returns some terms in order, and the files that have each.
func (r *reader) holders(worth map[term]float64) ([]term, [][]occurrence, error) {
	terms := slices.Sorted(maps.Keys(worth))
	lists, err := r.occurrences(terms)
	return terms, lists, err
}

func (c *corpusStats) countProduct(list []occurrence) (files float64) {
	for _, o := range list {
		if c.byFile[o.file].isProduct() {
			files++
		}
	}
	return files
}

// shareOut divides the worth of each term by the number of the product's files that
// have it, and returns what each file gets, saturating at 1. The pool may be nil.
func (r *reader) shareOut(worth map[term]float64, corpus *corpusStats, pool *pool) (map[fileID]float64, error) {
	terms, lists, err := r.holders(worth)
	if err != nil {
		return nil, err
	}
	shares := map[fileID]float64{}
	for i, list := range lists {
		rivals := corpus.countProduct(list)
		if pool != nil {
			rivals = pool.rivals[terms[i]]
		}
		for _, o := range list {
			shares[o.file] += worth[terms[i]] / max(rivals, 1)
		}
	}
	for id, share := range shares {
		shares[id] = share / (share + 1)
	}
	return shares, nil
}
