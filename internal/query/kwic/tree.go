package kwic

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"irisd/concordance"
	"irisd/internal/record"
	"irisd/store"
)

// A Tree is a concordance and the analysis made of it so far. Its nodes are
// numbered from 0, the root. It is not safe for concurrent use.
type Tree struct {
	record.SavedConcordance
	Lines []concordance.Line

	live   map[int]*concordance.Node // the nodes that have been computed
	stored []json.RawMessage         // the views of those that were loaded
}

// plant returns a tree with a root and no other node. Lines from a scan take
// their frequencies from it, if and when a step asks.
func plant(ctx context.Context, db *store.DB, origin record.SavedConcordance, lines []concordance.Line) *Tree {
	if lines == nil {
		lines = []concordance.Line{}
	}
	c := &concordance.Concordance{Lines: lines}
	if origin.Root != "" {
		c.Frequencies = func() (map[string]int, int, error) { return frequencies(ctx, db, &origin) }
		c.Attributes = append(slices.Clone(scanAttributes), "spacing", "match_at", "stale")
		if len(lines) == 0 {
			c.Attributes = append(c.Attributes, "status") // no line can tell whether this was a rerun
		}
	}
	origin.Nodes = []record.SavedNode{{Lines: len(lines)}}
	return &Tree{SavedConcordance: origin, Lines: lines, live: map[int]*concordance.Node{0: c.Root()}}
}

// Read returns a tree of one node, for a concordance in JSON.
func Read(ctx context.Context, data []byte) (*Tree, error) {
	c, err := concordance.Read(data)
	if err != nil {
		return nil, err
	}
	if len(c.Lines) > MaxLines {
		return nil, errTooManyLines
	}
	return plant(ctx, nil, record.SavedConcordance{}, c.Lines), nil
}

// Apply adds steps below a node, each below the last, and returns the last
// node. An arrangement of an arrangement becomes its sibling, and a step that is
// there already is not added again.
func (t *Tree) Apply(at int, steps ...concordance.Step) (int, error) {
	for _, step := range steps {
		if step.Arrangement != nil && t.Step(at).Arrangement != nil {
			at = t.Nodes[at].Parent
		}
		encoded, err := json.Marshal(step)
		if err != nil {
			return 0, err
		}
		child := slices.IndexFunc(t.Nodes, func(n record.SavedNode) bool { return n.Parent == at && bytes.Equal(n.Step, encoded) })
		if child < 0 {
			if child, err = t.grow(at, step, encoded); err != nil {
				return 0, err
			}
		}
		at = child
	}
	return at, nil
}

func (t *Tree) grow(parent int, step concordance.Step, encoded json.RawMessage) (int, error) {
	node, err := t.below(parent, step)
	if err != nil {
		return 0, err
	}
	t.live[len(t.Nodes)] = node
	t.Nodes = append(t.Nodes, record.SavedNode{Parent: parent, Step: encoded, Lines: len(node.View().SelectedLines)})
	return len(t.Nodes) - 1, nil
}

// below computes a step below a node, and first that node if it was loaded.
func (t *Tree) below(parent int, step concordance.Step) (*concordance.Node, error) {
	if t.live[parent] == nil {
		node, err := t.below(t.Nodes[parent].Parent, t.Step(parent))
		if err != nil {
			return nil, err
		}
		t.live[parent] = node
	}
	return t.live[parent].Apply(step)
}

// Step returns the step that made a node, which is zero for the root.
func (t *Tree) Step(node int) concordance.Step { return stepOf(t.Nodes[node]) }

func stepOf(node record.SavedNode) (step concordance.Step) {
	_ = json.Unmarshal(node.Step, &step) // only the root's is not what Apply encoded
	return step
}

// View returns the view at a node: for a saved one, as it was saved.
func (t *Tree) View(node int) (*concordance.View, error) {
	if node >= len(t.stored) {
		return t.live[node].View(), nil
	}
	view := new(concordance.View)
	return view, json.Unmarshal(t.stored[node], view)
}

// Save stores the tree with its lines and views. It replaces no tree but the
// one that it came from.
func (t *Tree) Save(db *store.DB, name string) error {
	saved, err := db.Concordances()
	if err != nil {
		return err
	}
	if name != t.Name && slices.ContainsFunc(saved, func(other record.SavedConcordance) bool { return other.Name == name }) {
		return fmt.Errorf("a tree is already saved as %q; delete it first, or choose another name", name)
	}
	views := record.SavedViews{Nodes: slices.Clone(t.stored)}
	if views.Lines, err = json.Marshal(t.Lines); err != nil {
		return err
	}
	for node := len(t.stored); node < len(t.Nodes); node++ {
		view, err := json.Marshal(t.live[node].View())
		if err != nil {
			return err
		}
		views.Nodes = append(views.Nodes, view)
	}
	t.Name, t.Saved = name, time.Now().UTC()
	var batch store.Batch
	batch.PutConcordance(&t.SavedConcordance, &views)
	return db.Commit(&batch)
}

// Load returns the tree that was saved under a name.
func Load(ctx context.Context, db *store.DB, name string) (*Tree, error) {
	saved, views, err := db.Concordance(name)
	if errors.Is(err, store.ErrNotFound) {
		if err := checkSaved(db, name); err != nil {
			return nil, err
		}
		return nil, fmt.Errorf("the tree %q is damaged; run irisd db repair, or delete it and save it again", name)
	} else if err != nil {
		return nil, err
	}
	var lines []concordance.Line
	if err := json.Unmarshal(views.Lines, &lines); err != nil {
		return nil, fmt.Errorf("the lines of the tree %q: %w", name, err)
	}
	t := plant(ctx, db, *saved, lines)
	t.Nodes, t.stored = saved.Nodes, views.Nodes
	return t, nil
}

// Delete removes the tree that was saved under a name.
func Delete(db *store.DB, name string) error {
	if err := checkSaved(db, name); err != nil {
		return err
	}
	var batch store.Batch
	batch.DeleteConcordance(name)
	return db.Commit(&batch)
}

func checkSaved(db *store.DB, name string) error {
	saved, err := db.Concordances()
	if err != nil {
		return err
	}
	var names []string
	for _, tree := range saved {
		if names = append(names, tree.Name); tree.Name == name {
			return nil
		}
	}
	if names == nil {
		return fmt.Errorf("no tree is saved as %q, or under any other name; save one first", name)
	}
	return fmt.Errorf("no tree is saved as %q; the saved trees are %s", name, strings.Join(names, ", "))
}
