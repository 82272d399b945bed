package impact

// This file ranks the tests to run.

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"path"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/source/role"
	"irisd/internal/text/phrase"
	"irisd/internal/text/words"
)

// AmongTargets is the reason for a test that is a target itself.
const AmongTargets = "is among the targets"

// A Test is a file of tests that are worth running.
type Test struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	// Names lists the file's declarations that reach a target, where they are known.
	Names []string `json:"names,omitempty"`
}

// A candidate is a test with the evidence for it.
type candidate struct {
	*record.Entry
	// use is nil if no link leads from the test to a target.
	use *dependant
	// isTarget says that the file is among the targets, and isInline that it is
	// source with tests of its own.
	isTarget, isInline bool
	// namesake names the target whose path is most like the test's. Name, inFolder and
	// folders say how much of its name is in the test's name and in the test's
	// folders, and how alike their folders are.
	namesake                string
	name, inFolder, folders float64
	// beside says that the test is in a target's own folder.
	beside bool
	// named lists the changed declarations that tests in the file are named after.
	named []string

	score float64
}

func rankTests(w *walk, past *history) ([]Test, error) {
	candidates, err := gatherTests(w, past)
	if err != nil {
		return nil, err
	}
	sortByScore(w, candidates, past)
	// Reading the names of a file's tests is slow, so only the best files are read.
	const mostRead = 10
	if err := matchTestNames(w, candidates[:min(len(candidates), mostRead)]); err != nil {
		return nil, err
	}
	sortByScore(w, candidates, past)

	tests := []Test{}
	for _, c := range withoutChance(w, candidates, past) {
		test := Test{Path: c.Path, Reason: c.reason(past)}
		if c.use != nil && !c.isInline {
			names := slices.Compact(slices.Sorted(slices.Values(c.use.holders)))
			test.Names = slices.DeleteFunc(names, func(name string) bool { return name == "" })
		}
		tests = append(tests, test)
	}
	return tests, nil
}

// withoutChance drops the tests whose only evidence is one commit shared with a target,
// if another test has better. A commit speaks of a whole file, so such tests are kept
// among the first few unless links lead from a test to the very declarations that change.
func withoutChance(w *walk, ranked []*candidate, past *history) []*candidate {
	isByChance := func(c *candidate) bool {
		return !c.isTarget && c.use == nil && len(c.named) == 0 && !c.isNamedAlike() && past.together[c.Path].commits == 1
	}
	if !slices.ContainsFunc(ranked, func(c *candidate) bool { return !isByChance(c) }) {
		return ranked
	}
	const firstFew = 5
	kept := min(len(ranked), firstFew)
	if !w.hasWholeFile() && slices.ContainsFunc(ranked, func(c *candidate) bool { return c.use != nil && !c.use.guess }) {
		kept = 0
	}
	return slices.Concat(ranked[:kept], slices.DeleteFunc(ranked[kept:], isByChance))
}

// gatherTests returns the tests for which there is any evidence.
func gatherTests(w *walk, past *history) ([]*candidate, error) {
	names := indexTargets(w.changed)
	entries, err := w.entriesOf(possibleTests(w, names, past))
	if err != nil {
		return nil, err
	}
	var candidates []*candidate
	for _, e := range entries {
		c := &candidate{Entry: e, use: w.dependants[e.Path], isTarget: w.changed.has(e.Path)}
		switch {
		case mayBeTest(e):
			names.compare(c)
		case e.Language == "rust" && e.HasResult():
			c.isInline = true
		default:
			continue
		}
		// That a source file changed with the target says little of its inline tests.
		if c.isTarget || c.use != nil || !c.isInline && c.isSuggested(past) {
			candidates = append(candidates, c)
		}
	}
	return w.runnable(candidates)
}

// possibleTests lists, by path, the files that may hold tests and that a link, a commit or
// their path ties to the targets.
func possibleTests(w *walk, names *targetIndex, past *history) []string {
	paths := slices.Collect(maps.Keys(w.changed))
	paths = slices.AppendSeq(paths, maps.Keys(w.dependants))
	paths = slices.AppendSeq(paths, maps.Keys(past.together))
	paths = slices.DeleteFunc(paths, func(file string) bool { return !isRust(file) && role.Of(file) != role.Test })
	paths = append(paths, w.graph.Tests(names.alikeFilter())...)
	slices.Sort(paths)
	return slices.Compact(paths)
}

// halfAlike is the least likeness of names that counts as evidence by itself.
const halfAlike = 0.5

// isSuggested reports whether a test's path or its history ties it to a target.
func (c *candidate) isSuggested(past *history) bool {
	return c.isNamedAlike() || past.together[c.Path].commits > 0
}

func (c *candidate) isNamedAlike() bool { return c.beside || c.name >= halfAlike || c.inFolder == 1 }

// A targetIndex finds the targets whose paths are like a test's.
type targetIndex struct {
	subjects map[string]subject
	// byKey lists the targets that have each word in their names.
	byKey   map[string][]string
	folders map[string]bool
}

func indexTargets(targets changedFiles) *targetIndex {
	x := &targetIndex{subjects: map[string]subject{}, byKey: map[string][]string{}, folders: map[string]bool{}}
	for _, file := range slices.Sorted(maps.Keys(targets)) {
		if role.Of(file) == role.Test || !role.IsCode(file) {
			continue
		}
		x.subjects[file] = subjectOf(file)
		x.folders[record.FolderOf(file)] = true
		for _, key := range x.subjects[file].name {
			x.byKey[key] = append(x.byKey[key], file)
		}
	}
	return x
}

// alikeFilter returns a function that tells whether a test is named like a target. It is asked
// about every test of a scan, so it compares only those that share a word with one.
func (x *targetIndex) alikeFilter() func(file, language string) bool {
	isKey := map[string]bool{}
	hasKey := func(text string) bool {
		for word := range words.All(text) {
			found, isKnown := isKey[word]
			if !isKnown {
				found = x.byKey[words.Stem(strings.ToLower(word))] != nil
				isKey[word] = found
			}
			if found {
				return true
			}
		}
		return false
	}
	var lastFolder string
	var folderHasKey bool
	return func(file, language string) bool {
		folder := record.FolderOf(file)
		if x.folders[folder] || language == "go" {
			return x.folders[folder]
		}
		if folder != lastFolder {
			lastFolder = folder
			folderHasKey = hasKey(folder)
		}
		if !folderHasKey && !hasKey(stemOf(file)) {
			return false
		}
		c := &candidate{Entry: &record.Entry{Path: file, Language: language}}
		x.compare(c)
		return c.isNamedAlike()
	}
}

func (x *targetIndex) compare(c *candidate) {
	own := subjectOf(c.Path)
	c.beside = x.folders[record.FolderOf(c.Path)]
	for _, key := range slices.Concat(own.name, own.folders) {
		for _, file := range x.byKey[key] {
			// The tests of a Go file are in its own package.
			if c.Language == "go" && record.FolderOf(file) != record.FolderOf(c.Path) {
				continue
			}
			target := x.subjects[file]
			name := likeness(own.name, target.name)
			folders := likeness(own.folders, target.folders)
			inFolder := 0.0
			if !c.beside {
				inFolder = float64(shared(target.name, own.folders)) / float64(len(target.name))
			}
			if 2*name+inFolder+folders > 2*c.name+c.inFolder+c.folders {
				c.namesake = target.label
				c.name = name
				c.inFolder = inFolder
				c.folders = folders
			}
		}
	}
}

// matchTestNames finds the changed declarations that each file's tests are named after.
func matchTestNames(w *walk, candidates []*candidate) error {
	asked := slices.Concat(slices.Collect(maps.Values(w.changed))...)
	changed := map[string][]string{}
	for _, d := range w.declarations {
		keys := keysOf(d.Name)
		// One word is too common to go by, unless it is all that was asked about.
		isTelling := len(keys) > 1 || len(keys) == 1 && slices.Contains(asked, d.FullName())
		if isTelling && (d.Kind == record.Function || d.Kind == record.Type) {
			changed[d.FullName()] = keys
		}
	}
	names := slices.Sorted(maps.Keys(changed))
	for _, c := range candidates {
		if c.isInline || c.isTarget || len(names) == 0 {
			continue
		}
		outline, err := w.outline(c.Path)
		if err != nil {
			return err
		}
		var titles [][]string
		for i := range outline.Decls {
			if d := &outline.Decls[i]; d.Kind == record.Function || d.Kind == record.Statement {
				titles = append(titles, keysOf(cmp.Or(d.Name, d.Signature)))
			}
		}
		for _, name := range names {
			keys := changed[name]
			// The name must be much of the title, or a word such as "get" would be in most.
			isNamed := func(title []string) bool { return len(title) <= 2*len(keys)+1 && shared(keys, title) == len(keys) }
			if slices.ContainsFunc(titles, isNamed) {
				c.named = append(c.named, name)
			}
		}
	}
	return nil
}

func sortByScore(w *walk, candidates []*candidate, past *history) {
	// Paths and history speak of whole files, so links count for more if only a
	// part of each file changes.
	linkWeight := 3.0
	if w.hasWholeFile() {
		linkWeight = 1
	}
	for _, c := range candidates {
		c.score = c.weighPath() + linkWeight*c.weighLinks() + past.weigh(c.Path)
	}
	slices.SortFunc(candidates, func(a, b *candidate) int {
		return cmp.Or(falseFirst(!a.isTarget, !b.isTarget), cmp.Compare(b.score, a.score), cmp.Compare(a.Path, b.Path))
	})
}

// The weights below were fitted to the commits of some repositories, as
// docs/dev/quality.md describes.

func (c *candidate) weighPath() float64 {
	score := c.name*(0.9+0.6*c.folders) + 0.6*c.inFolder
	if c.beside {
		score += 0.5
	}
	if c.isInline {
		score -= 3.6 // A file's inline tests are about that file, and may not reach what it uses.
	}
	return score
}

func (c *candidate) weighLinks() float64 {
	score := 0.4 * math.Log1p(float64(len(c.named)))
	if c.use == nil {
		return score
	}
	nearness := 1 / float64(c.use.distance)
	if c.use.guess {
		nearness /= 2
	}
	return score + nearness*weighUses(len(c.use.holders))
}

// weighUses weighs a test's sure uses of a target at distance 1.
func weighUses(uses int) float64 { return 1.4 + 0.2*math.Log1p(float64(uses)) }

// weigh favours a test that changed in many of the targets' commits and in few
// others, and one that is being worked on.
func (h *history) weigh(test string) float64 {
	const doubt = 0.15 // It keeps one old commit from counting as a rule.
	overall, together := h.overall[test], h.together[test]
	activity := 0.3*math.Log1p(overall.weight) + 1.1*math.Sqrt(overall.lately)
	shareOfTarget := together.weight / (h.own.weight + doubt)
	shareOfTest := together.weight / (overall.weight + doubt)
	return activity + 2.1*math.Sqrt(shareOfTarget) + 1.4*math.Sqrt(shareOfTest)
}

// reason words the evidence, the strongest first.
func (c *candidate) reason(past *history) string {
	var parts []string
	switch {
	case c.isTarget && c.isInline:
		parts = append(parts, "its own inline tests")
	case c.isTarget:
		parts = append(parts, AmongTargets)
	case c.isInline:
		parts = append(parts, "has inline tests")
	}
	if c.use != nil && !c.isTarget {
		parts = append(parts, c.use.describe())
	}
	if len(c.named) > 0 {
		parts = append(parts, "has a test named like "+c.named[0])
	}
	switch {
	case c.name == 1:
		parts = append(parts, "named after "+c.namesake)
	case c.name >= halfAlike:
		parts = append(parts, "named like "+c.namesake)
	case c.inFolder == 1:
		parts = append(parts, "in a folder named like "+c.namesake)
	case c.beside && len(parts) == 0:
		parts = append(parts, "in the same folder")
	}
	if together := past.together[c.Path]; together.commits > 0 {
		parts = append(parts, fmt.Sprintf("changed with it in %d of %s", together.commits, phrase.Count(past.own.commits, "commit")))
	}
	return strings.Join(parts, "; ")
}

// describe says how a file reaches the target.
func (d *dependant) describe() string {
	used := d.first.next
	target := used
	for target.next != nil {
		target = target.next
	}
	verb := "uses "
	switch {
	case used.Name == "":
		verb = "imports "
	case d.guess:
		verb = "may use "
	}
	name := cmp.Or(target.Name, path.Base(target.Path))
	if used.Name == target.Name {
		return verb + name
	}
	return verb + name + " through " + used.Name
}
