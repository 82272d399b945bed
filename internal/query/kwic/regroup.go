package kwic

import (
	"slices"

	"irisd/concordance"
)

// flatClustering is the one grouping whose labels only number its groups.
const flatClustering = "Flat Clustering by Embeddings"

// A group is one of a view's, with the lines of the clusters inside it.
type group struct {
	id, depth int
	label     string
	members   []int
}

// carryGroups translates the ids and labels that picked groups at a node of one
// tree into those that pick the same groups in its rerun. Ids follow size, so
// they say nothing of another scan.
func carryGroups(before, after *Tree, node int, picked []any, successors map[int]int) ([]any, error) {
	for node > 0 && before.Step(node).Arrangement == nil {
		node = before.Nodes[node].Parent
	}
	arrangement := before.Step(node).Arrangement
	if arrangement == nil || arrangement.Grouping == nil {
		return picked, nil
	}
	was, err := before.groups(node)
	if err != nil {
		return nil, err
	}
	now, err := after.groups(node)
	if err != nil {
		return nil, err
	}
	if arrangement.Labelling != nil || arrangement.Grouping.Algorithm == flatClustering {
		return byMembers(picked, was, now, successors), nil
	}
	return byLabel(picked, was, now), nil
}

// byLabel follows groups whose labels say what their lines share. The label of
// one that is gone is kept, for the scan in which it comes back.
func byLabel(picked []any, was, now []group) []any {
	carried := slices.DeleteFunc(slices.Clone(picked), func(name any) bool { _, isID := name.(float64); return isID })
	for _, old := range was {
		if !slices.Contains(picked, any(float64(old.id))) {
			continue
		}
		// Clusters at two depths can share a label, which would then pick both.
		if !slices.ContainsFunc(now, func(g group) bool { return g.label == old.label && g.depth != old.depth }) {
			carried = append(carried, old.label)
		} else if i := slices.IndexFunc(now, func(g group) bool { return g.label == old.label && g.depth == old.depth }); i >= 0 {
			carried = append(carried, now[i].id)
		}
	}
	return carried
}

// byMembers follows groups whose labels change with the lines: each to the group
// at its depth that has most of those that are left.
func byMembers(picked []any, was, now []group, successors map[int]int) []any {
	carried := []any{}
	for _, old := range was {
		if !slices.Contains(picked, any(float64(old.id))) && !slices.Contains(picked, any(old.label)) {
			continue
		}
		left := map[int]bool{}
		for _, id := range old.members {
			if successor, ok := successors[id]; ok {
				left[successor] = true
			}
		}
		heir, most := 0, 0
		for _, g := range now {
			shared := 0
			for _, id := range g.members {
				if left[id] {
					shared++
				}
			}
			if g.depth == old.depth && shared > most {
				heir, most = g.id, shared
			}
		}
		if most > 0 {
			carried = append(carried, heir)
		}
	}
	return carried
}

// groups lists the groups at a node, each cluster after those inside it.
func (t *Tree) groups(node int) (all []group, err error) {
	view, err := t.View(node)
	if err != nil || view.Grouping == nil {
		return nil, err
	}
	var add func(groups []concordance.Group, depth int) (lines []int)
	add = func(groups []concordance.Group, depth int) (lines []int) {
		for _, g := range groups {
			members := append(add(g.Children, depth+1), g.LineIDs...)
			all, lines = append(all, group{g.ID, depth, g.Label, members}), append(lines, members...)
		}
		return lines
	}
	add(slices.Concat(view.Grouping.Partitions, view.Grouping.Clusters), 0)
	return all, nil
}
