package kwic

// This file repeats a concordance's steps on other lines.

import (
	"context"
	"fmt"
	"slices"

	"irisd/concordance"
	"irisd/internal/record"
)

// Changes counts the uses that came and went between two scans.
type Changes struct {
	New  int `json:"new"`
	Gone int `json:"gone"`
}

// rerun returns a concordance as it would be at the request's place.
func (r *run) rerun(ctx context.Context, earlier *Concordance) (*Concordance, *Changes, error) {
	if earlier.Root == "" {
		return nil, nil, fmt.Errorf("the lines of %q came from a file, so there is no query to run again", earlier.Name)
	}
	source := earlier.SavedConcordance
	lines, _, err := r.searchPlace(ctx, &source, 0)
	if err != nil {
		return nil, nil, err
	}
	newIDs := pairByContent(earlier.Lines, lines)
	for _, line := range lines {
		line.Meta["status"] = "new"
	}
	for _, id := range newIDs {
		lines[id].Meta["status"] = "known"
	}
	again := r.newConcordance(ctx, source, lines)
	err = repeatSteps(earlier, again, newIDs)
	return again, &Changes{New: len(lines) - len(newIDs), Gone: len(earlier.Lines) - len(newIDs)}, err
}

// repeatSteps takes the steps of an earlier concordance on the lines of again, so that
// every node keeps its number.
func repeatSteps(earlier, again *Concordance, newIDs idMap) error {
	for i, node := range earlier.Nodes[1:] {
		step, err := adaptStep(earlier, again, node, newIDs)
		if err == nil {
			step.Lenient = true
			err = again.addNode(node.Parent, step)
		}
		if err != nil {
			return fmt.Errorf("node %d of %q does not suit the latest scan: %w", i+1, earlier.Name, err)
		}
	}
	return nil
}

// adaptStep makes the step of an earlier node suit the lines of again. A sample
// shrinks to the lines that there are, and picked lines and groups are followed.
func adaptStep(earlier, again *Concordance, node record.SavedNode, newIDs idMap) (step concordance.Step, err error) {
	step = StepOf(node)
	if step.Subset == nil {
		return step, nil
	}
	arguments := step.Subset.Args
	if size, ok := arguments["sample_size"].(float64); ok {
		available := again.Nodes[node.Parent].Lines
		if available == 0 {
			return pick(nil), nil
		}
		arguments["sample_size"] = min(int(size), available)
	}
	if ids, ok := arguments["line_ids"].([]any); ok {
		kept := []int{}
		for _, id := range ids {
			old, _ := id.(float64)
			if newID, ok := newIDs[int(old)]; ok {
				kept = append(kept, newID)
			}
		}
		slices.Sort(kept)
		arguments["line_ids"] = kept
	}
	if picked, ok := arguments["groups"].([]any); ok {
		arguments["groups"], err = followGroups(earlier, again, node.Parent, picked, newIDs)
	}
	return step, err
}
