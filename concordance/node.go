package concordance

import (
	"cmp"
	"fmt"
	"slices"
	"sync"
)

// A tree holds what all the nodes below one root share.
type tree struct {
	lines  []Line
	named  resources
	root   *Node
	schema func() (*schema, error)
	corpus func() (frequencyList, error) // nil without Concordance.Frequencies
}

// A Node is a subset of a concordance's lines, or an arrangement of a subset.
// Its result never changes.
type Node struct {
	tree   *tree
	parent *Node
	plan   plan

	selected  []int // ascending
	order     []int
	toldApart []int // see GlobalInfo.DifferentiationInfo
	rankings  []scoreColumn
	groups    *Grouping // line ids in any order
	highlight []marks   // of this node's own algorithms
}

// A scoreColumn is one ranker's scores, indexed by line id.
type scoreColumn struct {
	LineColumn
	scores []float64
}

// Root starts a new tree, at the node that holds every line.
func (c *Concordance) Root() *Node {
	t := &tree{lines: c.Lines, named: c.named}
	t.schema = sync.OnceValues(func() (*schema, error) { return schemaOf(c.Lines, c.Attributes) })
	if c.Frequencies != nil {
		t.corpus = sync.OnceValues(func() (frequencyList, error) {
			counts, total, err := c.Frequencies()
			return frequencyList{counts, total}, err
		})
	}
	all := sequence(len(c.Lines))
	t.root = &Node{tree: t, selected: all, order: all}
	return t.root
}

// Apply returns the child that the step makes. An arrangement applied to an
// arrangement becomes its sibling.
func (n *Node) Apply(step Step) (*Node, error) {
	p, err := step.plan()
	if err != nil {
		return nil, err
	}
	if p.subset == nil && n.isArrangement() {
		n = n.parent
	}
	child := &Node{tree: n.tree, parent: n, plan: p, selected: n.selected, order: n.order}
	if p.subset != nil {
		err = child.narrow()
	} else {
		err = child.arrange()
	}
	if err != nil {
		return nil, err
	}
	return child, nil
}

// Len counts the lines that are selected at the node.
func (n *Node) Len() int { return len(n.selected) }

func (n *Node) isArrangement() bool { return n.parent != nil && n.plan.subset == nil }

// narrow selects some of the parent's lines, and keeps its order, scores and groups.
func (n *Node) narrow() error {
	p := n.parent
	err := n.execute(n.plan.subset, func(r *run) { n.selected = r.algorithm.choose(r) })
	if err != nil {
		return err
	}
	kept := n.tree.set(n.selected)
	n.order = keep(p.order, kept)
	n.toldApart = p.toldApart
	n.rankings = p.rankings
	if p.groups != nil {
		n.groups = p.groups.rewrite(func(ids []int) []int { return keep(ids, kept) }, kept)
	}
	return nil
}

func (n *Node) arrange() error {
	if err := n.sortLines(); err != nil || n.plan.grouping == nil {
		return err
	}
	err := n.execute(n.plan.grouping, func(r *run) { n.groups = r.algorithm.group(r) })
	if err != nil || n.plan.labelling == nil {
		return err
	}
	return n.execute(n.plan.labelling, func(r *run) { r.algorithm.label(r, n.groups) })
}

// sortLines orders by each algorithm in turn, and last by line id.
func (n *Node) sortLines() error {
	if len(n.plan.ordering) == 0 {
		return nil
	}
	keys := make([][]float64, len(n.plan.ordering))
	for i, checked := range n.plan.ordering {
		if err := n.execute(checked, func(r *run) { keys[i] = r.algorithm.key(r) }); err != nil {
			return err
		}
		if checked.algorithm.Type == ranking {
			n.addRanking(i, checked.algorithm.Name, slices.Clone(keys[i]))
			for id := range keys[i] {
				keys[i][id] *= -1 // the highest score comes first
			}
		}
	}
	firstDifference := func(a, b int) int {
		return slices.IndexFunc(keys, func(key []float64) bool { return key[a] != key[b] })
	}
	n.order = slices.SortedFunc(slices.Values(n.selected), func(a, b int) int {
		if i := firstDifference(a, b); i >= 0 {
			return cmp.Compare(keys[i][a], keys[i][b])
		}
		return a - b
	})
	n.toldApart = make([]int, len(keys))
	for at := 1; at < len(n.order); at++ {
		if i := firstDifference(n.order[at-1], n.order[at]); i >= 0 {
			n.toldApart[i]++
		}
	}
	return nil
}

func (n *Node) addRanking(index int, name string, scores []float64) {
	key := "Ranking: " + name
	if slices.ContainsFunc(n.rankings, func(c scoreColumn) bool { return c.Key == key }) {
		key = fmt.Sprintf("%s (%d)", key, index)
	}
	column := LineColumn{Key: key, Algorithm: name, Index: index, Type: ranking, Description: "Score given by " + name}
	n.rankings = append(n.rankings, scoreColumn{column, scores})
}

// execute runs one of n's algorithms on the lines of n's parent.
func (n *Node) execute(checked *checkedCall, do func(*run)) error {
	m, err := checked.runOn(n.parent, n.plan.lenient, do)
	if len(m.spans) > 0 {
		n.highlight = append(n.highlight, m)
	}
	return err
}

// set returns a table, indexed by line id, that is true for the ids that exist.
func (t *tree) set(ids []int) []bool {
	in := make([]bool, len(t.lines))
	for _, id := range ids {
		if id >= 0 && id < len(in) {
			in[id] = true
		}
	}
	return in
}

func keep(ids []int, in []bool) []int {
	return filter(ids, func(id int) bool { return in[id] })
}

func filter(ids []int, wanted func(id int) bool) []int {
	var kept []int
	for _, id := range ids {
		if wanted(id) {
			kept = append(kept, id)
		}
	}
	return kept
}

func sequence(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
