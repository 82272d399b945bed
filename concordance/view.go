package concordance

import (
	"maps"
	"slices"
	"strconv"
)

// A View is all that a display needs to know of a node, besides the lines.
type View struct {
	SelectedLines []int       `json:"selected_lines"`
	Ordering      []int       `json:"ordering"`
	Grouping      *Grouping   `json:"grouping,omitempty"`
	GlobalInfo    *GlobalInfo `json:"global_info,omitempty"`
	LineInfo      *LineInfo   `json:"line_info,omitempty"`
	TokenSpans    []TokenSpan `json:"token_spans,omitempty"`
	NodeType      string      `json:"node_type"` // "subset" or "arrangement"
}

// A Grouping has either flat Partitions or nested Clusters; the other is nil.
type Grouping struct {
	ColumnInfo []GroupColumn `json:"column_info"`
	Partitions []Group       `json:"partitions,omitzero"`
	Clusters   []Group       `json:"clusters,omitzero"`
}

// A GroupColumn describes one key of every group's Info.
type GroupColumn struct {
	Name        string `json:"name"`
	Type        string `json:"type"`
	Description string `json:"description"`
}

// A Group is a partition or a cluster. LineIDs follow the view's order, and
// leave out the lines of Children.
type Group struct {
	ID         int            `json:"id"`
	Label      string         `json:"label"`
	LineIDs    []int          `json:"line_ids,omitempty"`
	Prototypes []int          `json:"prototypes,omitempty"`
	Info       map[string]any `json:"info,omitempty"`
	Children   []Group        `json:"children,omitempty"`
}

// GlobalInfo describes the view as a whole.
type GlobalInfo struct {
	// DifferentiationInfo maps "algo_0", "algo_1", … to the number of
	// neighbouring lines that this ordering algorithm was first to tell apart.
	DifferentiationInfo map[string]int `json:"differentiation_info"`
}

// LineInfo holds ranking scores, by line id and column key.
type LineInfo struct {
	ColumnInfo []LineColumn               `json:"column_info"`
	Data       map[int]map[string]float64 `json:"data"`
}

// A LineColumn describes one ranker's scores.
type LineColumn struct {
	Key         string `json:"key"`
	Algorithm   string `json:"algorithm"`
	Index       int    `json:"algorithm_index_withing_ordering"` //nolint:misspell // so spelled in the format
	Type        string `json:"type"`
	Description string `json:"description"`
}

// View describes n. The caller may change the result.
func (n *Node) View() *View {
	v := &View{
		SelectedLines: append([]int{}, n.selected...),
		Ordering:      append([]int{}, n.order...),
		LineInfo:      n.lineInfo(),
		NodeType:      "subset",
	}
	if n.isArrangement() {
		v.NodeType = "arrangement"
	}
	selected := n.tree.set(n.selected)
	v.TokenSpans = n.tokenSpans(selected)
	if n.groups != nil {
		place := make([]int, len(selected))
		for at, id := range n.order {
			place[id] = at
		}
		v.Grouping = n.groups.rewrite(func(ids []int) []int {
			ids = slices.Clone(ids)
			slices.SortFunc(ids, func(a, b int) int { return place[a] - place[b] })
			return ids
		}, selected)
	}
	if n.toldApart != nil {
		v.GlobalInfo = &GlobalInfo{DifferentiationInfo: map[string]int{}}
		for i, pairs := range n.toldApart {
			v.GlobalInfo.DifferentiationInfo["algo_"+strconv.Itoa(i)] = pairs
		}
	}
	return v
}

func (n *Node) lineInfo() *LineInfo {
	if len(n.rankings) == 0 || len(n.selected) == 0 {
		return nil
	}
	info := &LineInfo{Data: make(map[int]map[string]float64, len(n.selected))}
	for _, c := range n.rankings {
		info.ColumnInfo = append(info.ColumnInfo, c.LineColumn)
	}
	for _, id := range n.selected {
		row := make(map[string]float64, len(n.rankings))
		for _, c := range n.rankings {
			row[c.Key] = c.scores[id]
		}
		info.Data[id] = row
	}
	return info
}

// rewrite copies g with each group's lines passed through change. It drops the
// groups that this leaves empty, and the prototypes that are not selected.
func (g *Grouping) rewrite(change func(ids []int) []int, selected []bool) *Grouping {
	var each func(groups []Group) []Group
	each = func(groups []Group) []Group {
		kept := slices.Clone(groups)[:0] // JSON leaves out a nil list but not an empty one, so keep which it is
		for _, group := range groups {
			group.LineIDs = change(group.LineIDs)
			group.Prototypes = keep(group.Prototypes, selected)
			group.Children = each(group.Children)
			if len(group.Children) == 0 {
				group.Children = nil
			}
			group.Info = maps.Clone(group.Info)
			if group.Info[sizeColumn] != nil {
				group.Info[sizeColumn] = len(group.LineIDs)
			}
			if len(group.LineIDs)+len(group.Children) > 0 {
				kept = append(kept, group)
			}
		}
		return kept
	}
	return &Grouping{ColumnInfo: append([]GroupColumn{}, g.ColumnInfo...), Partitions: each(g.Partitions), Clusters: each(g.Clusters)}
}

// sizeColumn is the one column of a group that a subset brings up to date.
const sizeColumn = "Size"

// All lists the groups, each cluster before those inside it. A nil Grouping has none.
func (g *Grouping) All() []NestedGroup {
	if g == nil {
		return nil
	}
	return appendGroups(appendGroups(nil, g.Partitions, 0), g.Clusters, 0)
}

// A NestedGroup is a group with the number of clusters around it.
type NestedGroup struct {
	*Group
	Depth int
}

func appendGroups(all []NestedGroup, groups []Group, depth int) []NestedGroup {
	for i := range groups {
		all = append(all, NestedGroup{&groups[i], depth})
		all = appendGroups(all, groups[i].Children, depth+1)
	}
	return all
}

// Members returns the lines of g and of the clusters inside it.
func (g *Group) Members() []int {
	ids := slices.Clone(g.LineIDs)
	for _, inside := range appendGroups(nil, g.Children, 0) {
		ids = append(ids, inside.LineIDs...)
	}
	return ids
}
