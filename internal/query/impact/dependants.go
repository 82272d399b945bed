package impact

// This file keeps the files that the walk reaches, and lists them for the answer.

import (
	"cmp"
	"maps"
	"slices"

	"irisd/internal/index/links"
	"irisd/internal/source/role"
)

// A dependant is a file that the walk has reached.
type dependant struct {
	first    *node
	distance int
	guess    bool
	// holders has the declaration around each reference at that distance.
	holders []string
}

// note records a use. A file keeps its nearest sure use, or else its nearest guess.
func (w *walk) note(n *node, distance int, isGuess bool) {
	d := w.dependants[n.Path]
	if d == nil || d.guess && !isGuess {
		d = &dependant{first: n, distance: distance, guess: isGuess}
		w.dependants[n.Path] = d
	}
	if d.distance != distance || d.guess != isGuess {
		return
	}
	d.holders = append(d.holders, n.Name)
	// A use inside a declaration says more than the import at the top of the file.
	if d.first.Name == "" && n.Name != "" {
		d.first = n
	}
}

// addImporters adds the files that import a whole target and use no name of it,
// as an index file does. The walk goes no further from them, since a use through
// an index file is linked to the file that declares the name.
func (w *walk) addImporters() {
	for _, file := range slices.Sorted(maps.Keys(w.changed)) {
		if !w.isWhole(file) {
			continue
		}
		for _, link := range w.graph.To(file) {
			known := w.dependants[link.From]
			isNew := known == nil || known.guess
			if isNew && link.Kinds&links.Import != 0 && w.holds(link.From) && !w.isWhole(link.From) {
				w.note(&node{Step: Step{Path: link.From}, next: &node{Step: Step{Path: file}}}, 1, false)
			}
		}
	}
}

// files lists the dependants, nearest first. At each distance sure uses come
// before guesses, and the product before its tests.
func (w *walk) files() []File {
	files := []File{}
	for path, d := range w.dependants {
		if w.changed.has(path) {
			continue
		}
		f := File{Path: path, Role: role.Of(path).String(), Distance: d.distance, Guess: d.guess, Uses: len(d.holders)}
		for n := d.first; n != nil; n = n.next {
			f.Chain = append(f.Chain, n.Step)
			if n.next != nil && n.next.Path != n.Path {
				f.Via = append(f.Via, n.next.Path)
			}
		}
		files = append(files, f)
	}
	source := role.Source.String()
	slices.SortFunc(files, func(a, b File) int {
		return cmp.Or(
			cmp.Compare(a.Distance, b.Distance),
			falseFirst(a.Guess, b.Guess),
			falseFirst(a.Role != source, b.Role != source),
			cmp.Compare(b.Uses, a.Uses),
			cmp.Compare(a.Path, b.Path),
		)
	})
	return files
}

// sameFile lists what the walk has reached in the targets' own files, in their order
// and with the guesses last.
func (w *walk) sameFile() []Local {
	locals := []Local{}
	for _, n := range slices.AppendSeq(slices.Collect(maps.Values(w.reached)), maps.Values(w.topLevel)) {
		if w.changed.has(n.Path) && n.next != nil {
			locals = append(locals, Local{n.Step, n.guess})
		}
	}
	slices.SortFunc(locals, func(a, b Local) int {
		return cmp.Or(falseFirst(a.Guess, b.Guess), cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Name, b.Name))
	})
	return locals
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}
