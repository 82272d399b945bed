package impact

// This file says what is known of a file or a name that the scan does not have.

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"irisd/internal/index/links"
	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/text/phrase"
)

// explainGone adds to the error for a missing target the files that still import it,
// and the way to ask about a revision that has it.
func explainGone(place *query.Place, text string, absence error) error {
	const most = 20
	importers, err := importersOfGone(place, text)
	if err != nil {
		return err
	}
	if len(importers) > 0 {
		absence = fmt.Errorf("%w; it is still imported by %s: %s", absence, phrase.Count(len(importers), "file"), few(importers, most))
	}
	if place.Scan.Rev != "" {
		return absence
	}
	return fmt.Errorf("%w; %s", absence, query.RevAdvice)
}

// importersOfGone lists the files with an import that leads nowhere, and that names
// the text as a declaration or as a file.
func importersOfGone(place *query.Place, text string) ([]string, error) {
	graph, err := links.Open(place.DB(), place.Scan)
	if err != nil {
		return nil, err
	}
	_, declaration := splitName(text)
	file, _, _ := strings.Cut(text, ":")
	isPath := strings.Contains(file, "/")
	stem := moduleOf(file)
	namesIt := func(imported string) bool {
		name, module := splitMissing(imported)
		if name != "" {
			// A module may be imported from its package as a name.
			return name == declaration || isPath && name == stem
		}
		parts := lastParts(strings.TrimSuffix(module, path.Ext(file)))
		return len(parts) > 0 && (parts[len(parts)-1] == stem || strings.Contains(module, "/") && stemOf(module) == stem)
	}
	var importers []string
	for _, missing := range graph.AllMissing() {
		if record.Within(missing.Path, place.Path) && namesIt(missing.Import) {
			importers = append(importers, missing.Path)
		}
	}
	return slices.Compact(importers), graph.Err()
}

// moduleOf returns the name by which a file is imported, which for an index file is its folder's.
func moduleOf(file string) string {
	if slices.Contains(indexStems, stemOf(file)) {
		return path.Base(path.Dir(file))
	}
	return stemOf(file)
}
