package store

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"

	"irisd/internal/record"
)

// A tree is stored twice: alone, so that listing is cheap, and with its views,
// so that one read never mixes two versions of it.
const (
	trees bucket = "trees"
	views bucket = "views"
)

// A storedTree hides from JSON those fields of a tree that may hold a path.
type storedTree struct {
	record.SavedConcordance
	Root  rawString          `json:"root,omitempty"`
	Path  rawString          `json:"path,omitempty"`
	Views *record.SavedViews `json:"views,omitempty"`
}

func (s *storedTree) restore() record.SavedConcordance {
	s.SavedConcordance.Root, s.SavedConcordance.Path = string(s.Root), string(s.Path)
	return s.SavedConcordance
}

func treeKey(name string) []byte { return plainKey(record.KeyOf(name)) }

// PutTree adds a tree and its views, in place of any with the same name.
func (b *Batch) PutTree(tree *record.SavedConcordance, content *record.SavedViews) {
	stored := storedTree{SavedConcordance: *tree, Root: rawString(tree.Root), Path: rawString(tree.Path)}
	b.put(trees, treeKey(tree.Name), 0, must(json.Marshal(stored)))
	stored.Views = content
	b.put(views, treeKey(tree.Name), 0, must(json.Marshal(stored)))
}

// DeleteTree removes a tree and its views.
func (b *Batch) DeleteTree(name string) {
	b.delete(trees, treeKey(name))
	b.delete(views, treeKey(name))
}

// Tree returns the tree with a name, and its views.
func (db *DB) Tree(name string) (*record.SavedConcordance, *record.SavedViews, error) {
	found, err := load[storedTree](db, views, [][]byte{treeKey(name)})
	if err != nil {
		return nil, nil, err
	}
	if found[0] == nil || found[0].Views == nil {
		return nil, nil, explain(db.path, fmt.Errorf("tree %q: %w", name, ErrNotFound))
	}
	return new(found[0].restore()), found[0].Views, nil
}

// Trees returns the undamaged trees, by name.
func (db *DB) Trees() ([]record.SavedConcordance, error) {
	found, err := loadPrefixed[storedTree](db, trees, nil)
	list := make([]record.SavedConcordance, len(found))
	for i, stored := range found {
		list[i] = stored.restore()
	}
	slices.SortFunc(list, func(a, b record.SavedConcordance) int { return cmp.Compare(a.Name, b.Name) })
	return list, err
}
