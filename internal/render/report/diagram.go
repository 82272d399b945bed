package report

import (
	"context"
	"errors"
	"maps"
	"path"
	"slices"

	"irisd/internal/query/overview"
	"irisd/internal/record"
	"irisd/internal/render/layered"
)

const (
	// usualBoxes is how many parts are drawn of a folder that has too many to draw them all.
	usualBoxes = 12
	// mostHeld is how many names the page has room for, to tell a part that has no summary.
	mostHeld = 8
)

// A diagram shows how the parts of a folder use each other. It has no summaries,
// since the page has those of all files and folders.
type diagram struct {
	Parts []overview.LinkedPart `json:"parts"`
	// Layout has a box for each of the first parts.
	layered.Layout
}

// diagrams holds what the diagrams of all folders are made from.
type diagrams struct {
	divider *overview.Divider
	// folders has the path of each folder that has a diagram, by the diagram's id.
	folders map[string]string
}

func (r *Report) loadDiagrams() (*diagrams, error) {
	graph, err := r.graph()
	if err != nil {
		return nil, err
	}
	divider, err := overview.NewDivider(context.Background(), r.place, graph) // Other callers may wait for it.
	if errors.Is(err, overview.ErrFile) {
		return &diagrams{}, nil
	} else if err != nil {
		return nil, err
	}
	return &diagrams{divider: divider, folders: r.foldersOfSeveralFiles()}, nil
}

// foldersOfSeveralFiles returns the paths of the folders that have more than one result, by the ids of their diagrams.
func (r *Report) foldersOfSeveralFiles() map[string]string {
	results := map[string]int{}
	for _, e := range r.entries {
		for above := e.Path; e.HasResult() && above != r.place.Path; {
			above = record.FolderOf(above)
			results[above]++
		}
	}
	folders := map[string]string{}
	for folder, n := range results {
		if n > 1 {
			folders[shown(folder)+"/"] = folder
		}
	}
	return folders
}

// diagramKeys lists the diagrams, with that of the first page first.
func (r *Report) diagramKeys() ([]key, error) {
	all, err := r.diagrams()
	if err != nil {
		return nil, err
	}
	var keys []key
	for _, id := range slices.Sorted(maps.Keys(all.folders)) {
		if all.folders[id] == r.place.Path {
			keys = slices.Insert(keys, 0, key{DiagramKind, id})
		} else {
			keys = append(keys, key{DiagramKind, id})
		}
	}
	return keys, nil
}

func (r *Report) diagram(id string) (*diagram, error) {
	all, err := r.diagrams()
	if err != nil {
		return nil, err
	}
	folder, ok := all.folders[id]
	if !ok {
		return nil, notFound(DiagramKind, id)
	}
	parts, err := all.divider.Parts(folder)
	if err != nil {
		return nil, err
	}
	for i := range parts {
		part := &parts[i]
		part.Path = shown(part.Path)
		part.Holds = part.Holds[:min(len(part.Holds), mostHeld)]
		for j, name := range part.Holds {
			part.Holds[j] = shown(name)
		}
	}
	return &diagram{Parts: parts, Layout: layered.Arrange(graphOf(parts))}, nil
}

// graphOf returns the links among the parts that get a box.
func graphOf(parts []overview.LinkedPart) layered.Graph {
	if len(parts) > layered.MostBoxes {
		parts = parts[:usualBoxes]
	}
	var graph layered.Graph
	for i, part := range parts {
		weights := make([]int, len(parts))
		for _, use := range part.Uses {
			if use.Part < len(parts) {
				weights[use.Part] = use.Links
			}
		}
		graph.Weights = append(graph.Weights, weights)
		if part.IsProgram {
			graph.Starts = append(graph.Starts, i)
		}
		// What is left of a folder whose main files are parts has nothing in common.
		isTakenFromIt := func(p overview.LinkedPart) bool { return p.Kind == overview.File && path.Dir(p.Path) == part.Path }
		if part.Kind == overview.Rest && slices.ContainsFunc(parts, isTakenFromIt) {
			graph.Mixed = append(graph.Mixed, i)
		}
	}
	return graph
}
