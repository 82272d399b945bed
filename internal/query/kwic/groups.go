package kwic

// This file follows the groups that a step picked into a rerun. Their ids cannot
// be kept, because groups are numbered by size.

import (
	"slices"

	"irisd/concordance"
)

// flatClustering is the one grouping whose labels only number its groups.
const flatClustering = "Flat Clustering by Embeddings"

// A group is a partition or a cluster. Its members include those of the clusters inside it.
type group struct {
	id, depth int
	label     string
	members   []int
}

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
	oldGroups, err := before.groups(node)
	if err != nil {
		return nil, err
	}
	newGroups, err := after.groups(node)
	if err != nil {
		return nil, err
	}
	if arrangement.Labelling != nil || arrangement.Grouping.Algorithm == flatClustering {
		return followByMembers(picked, oldGroups, newGroups, newIDs), nil
	}
	return followByLabel(picked, oldGroups, newGroups), nil
}

// followByLabel is for groups whose labels say what their lines share. It keeps
// the label of a group that is gone, in case a later scan brings it back.
func followByLabel(picked []any, oldGroups, newGroups []group) []any {
	followed := []any{}
	for _, name := range picked {
		if _, isID := name.(float64); !isID {
			followed = append(followed, name)
		}
	}
	for _, old := range oldGroups {
		if !slices.Contains(picked, any(float64(old.id))) {
			continue
		}
		// Clusters at two depths can share a label, which would then pick both.
		ambiguous := slices.ContainsFunc(newGroups, func(g group) bool { return g.label == old.label && g.depth != old.depth })
		same := slices.IndexFunc(newGroups, func(g group) bool { return g.label == old.label && g.depth == old.depth })
		if !ambiguous {
			followed = append(followed, old.label)
		} else if same >= 0 {
			followed = append(followed, newGroups[same].id)
		}
	}
	return followed
}

// followByMembers is for groups whose labels change with the lines. It follows each
// to the new group at the same depth that has most of its remaining lines.
func followByMembers(picked []any, oldGroups, newGroups []group, newIDs idMap) []any {
	followed := []any{}
	for _, old := range oldGroups {
		if !slices.Contains(picked, any(float64(old.id))) && !slices.Contains(picked, any(old.label)) {
			continue
		}
		remaining := map[int]bool{}
		for _, id := range old.members {
			if newID, ok := newIDs[id]; ok {
				remaining[newID] = true
			}
		}
		var best, mostShared int
		for _, g := range newGroups {
			shared := 0
			for _, id := range g.members {
				if remaining[id] {
					shared++
				}
			}
			if g.depth == old.depth && shared > mostShared {
				best = g.id
				mostShared = shared
			}
		}
		if mostShared > 0 {
			followed = append(followed, best)
		}
	}
	return followed
}

// groups lists the groups at a node, each cluster after those inside it.
func (c *Concordance) groups(node int) (all []group, err error) {
	view, err := c.view(node)
	if err != nil || view.Grouping == nil {
		return nil, err
	}
	var add func(groups []concordance.Group, depth int)
	add = func(groups []concordance.Group, depth int) {
		for _, g := range groups {
			add(g.Children, depth+1)
			all = append(all, group{id: g.ID, depth: depth, label: g.Label, members: g.Members()})
		}
	}
	add(slices.Concat(view.Grouping.Partitions, view.Grouping.Clusters), 0)
	return all, nil
}
