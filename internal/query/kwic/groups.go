package kwic

// This file follows the groups that a step picked into a rerun. Their ids cannot
// be kept, because groups are numbered by size.

import (
	"slices"

	"irisd/concordance"
)

// flatClustering is the one grouping whose labels only number its groups.
const flatClustering = "Flat Clustering by Embeddings"

// followGroups translates the ids and labels that picked groups at a node of one
// concordance into those that pick the same groups in its rerun.
func followGroups(before, after *Concordance, node int, picked []any, newIDs idMap) ([]any, error) {
	for node > 0 && StepOf(before.Nodes[node]).Arrangement == nil {
		node = before.Nodes[node].Parent
	}
	arrangement := StepOf(before.Nodes[node]).Arrangement
	if arrangement == nil || arrangement.Grouping == nil {
		return picked, nil
	}
	oldView, err := before.view(node)
	if err != nil {
		return nil, err
	}
	oldGroups := oldView.Grouping.All()
	newGroups := after.computed[node].View().Grouping.All()
	if arrangement.Labelling != nil || arrangement.Grouping.Algorithm == flatClustering {
		return followByMembers(picked, oldGroups, newGroups, newIDs), nil
	}
	return followByLabel(picked, oldGroups, newGroups), nil
}

// followByLabel is for groups whose labels say what their lines share. It keeps
// the label of a group that is gone, in case a later scan brings it back.
func followByLabel(picked []any, oldGroups, newGroups []concordance.NestedGroup) []any {
	followed := []any{}
	for _, name := range picked {
		if _, isID := name.(float64); !isID {
			followed = append(followed, name)
		}
	}
	for _, old := range oldGroups {
		if !slices.Contains(picked, any(float64(old.ID))) {
			continue
		}
		// Clusters at two depths can share a label, which would then pick both.
		ambiguous := slices.ContainsFunc(newGroups, func(g concordance.NestedGroup) bool { return g.Label == old.Label && g.Depth != old.Depth })
		same := slices.IndexFunc(newGroups, func(g concordance.NestedGroup) bool { return g.Label == old.Label && g.Depth == old.Depth })
		if !ambiguous {
			followed = append(followed, old.Label)
		} else if same >= 0 {
			followed = append(followed, newGroups[same].ID)
		}
	}
	return followed
}

// followByMembers is for groups whose labels change with the lines. It follows each
// to the new group at the same depth that has most of its remaining lines.
func followByMembers(picked []any, oldGroups, newGroups []concordance.NestedGroup, newIDs idMap) []any {
	followed := []any{}
	for _, old := range oldGroups {
		if !slices.Contains(picked, any(float64(old.ID))) && !slices.Contains(picked, any(old.Label)) {
			continue
		}
		remaining := map[int]bool{}
		for _, id := range old.Members() {
			if newID, ok := newIDs[id]; ok {
				remaining[newID] = true
			}
		}
		var best, mostShared int
		for _, g := range newGroups {
			shared := 0
			for _, id := range g.Members() {
				if remaining[id] {
					shared++
				}
			}
			if g.Depth == old.Depth && shared > mostShared {
				best = g.ID
				mostShared = shared
			}
		}
		if mostShared > 0 {
			followed = append(followed, best)
		}
	}
	return followed
}
