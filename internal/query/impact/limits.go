package impact

// This file holds the limits that keep an answer quick, and says which of them cut it.

import (
	"fmt"
	"maps"
	"slices"

	"irisd/internal/text/phrase"
)

const (
	// mostImplementers is how many files of the targets are examined for stand-ins, and
	// mostNeighbours how many files around one are searched for Go's interfaces.
	mostImplementers = 20
	mostNeighbours   = 40
	// mostAncestors is how far up a chain of base classes is followed.
	mostAncestors = 4
	// mostOutlines ends the search for subtypes, since outlines are slow to read.
	mostOutlines = 150
	// mostDeclaringFiles is how many files of the targets have their declarations read.
	mostDeclaringFiles = 50
	// mostNames and mostMethods are how many are searched for in the whole scan.
	mostNames   = 10
	mostMethods = 3
)

// mostMentions is how many files may have a method's name before it is too common to search for. Tests lower it.
var mostMentions = 5000

// A limit is a reason why some files were not examined.
type limit int

const (
	declarationsLimit limit = iota
	subtypesLimit
	ancestorsLimit
	neighboursLimit
	namesLimit
	callersLimit
)

func (l limit) describe(files string) string {
	switch l {
	case declarationsLimit:
		return fmt.Sprintf("The targets have over %d files, so calls on values of unknown type were not matched with the methods of %s", mostDeclaringFiles, files)
	case subtypesLimit:
		return fmt.Sprintf("The search for overriding methods and inherited constructors ended after %d files, and left out %s", mostOutlines, files)
	case ancestorsLimit:
		return fmt.Sprintf("Base classes were followed up %d levels, and not beyond %s", mostAncestors, files)
	case neighboursLimit:
		return fmt.Sprintf("Go's interfaces were sought in %d files around each target, and not in another %s", mostNeighbours, files)
	case namesLimit:
		return fmt.Sprintf("The targets have over %d names, so they were not sought in %s of a language that is not linked", mostNames, files)
	}
	return fmt.Sprintf("Calls on values of unknown type were not sought in %s with the name of one of its methods", files)
}

// addLimits adds a gap for each limit that left out any files.
func (g *gaps) addLimits(w *walk) {
	for _, l := range slices.Sorted(maps.Keys(w.cut)) {
		paths := slices.Compact(slices.Sorted(slices.Values(w.cut[l])))
		g.addAbout("limit", l.describe(phrase.Count(len(paths), "file")), paths)
	}
}
