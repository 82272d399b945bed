package kwic

// This file stores concordances under a name. Messages call one a tree, as the manual does.

import (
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

// A NotSavedError says that no concordance can be read under a name.
type NotSavedError struct {
	Name    string
	Damaged bool
	Others  []string // the names that are in use
}

func (e *NotSavedError) Error() string {
	switch {
	case e.Damaged:
		return fmt.Sprintf("the tree %q is damaged; run irisd db repair, or delete it and save it again", e.Name)
	case len(e.Others) == 0:
		return fmt.Sprintf("no tree is saved as %q, or under any other name; save one first", e.Name)
	}
	return fmt.Sprintf("no tree is saved as %q; the saved trees are %s", e.Name, strings.Join(e.Others, ", "))
}

// A NameTakenError says that saving would replace another concordance.
type NameTakenError struct{ Name string }

func (e *NameTakenError) Error() string {
	return fmt.Sprintf("a tree is already saved as %q; delete it first, or choose another name", e.Name)
}

// List returns the saved concordances that keep accepts, sorted by name and
// without their lines. A nil keep accepts all.
func List(db *store.DB, keep func(record.SavedConcordance) bool) ([]record.SavedConcordance, error) {
	all, err := db.Concordances()
	return slices.DeleteFunc(all, func(saved record.SavedConcordance) bool { return keep != nil && !keep(saved) }), err
}

// Lookup returns the concordance that was saved under a name, without its lines.
func Lookup(db *store.DB, name string) (*record.SavedConcordance, error) {
	all, err := db.Concordances()
	if err != nil {
		return nil, err
	}
	missing := &NotSavedError{Name: name}
	for _, saved := range all {
		if saved.Name == name {
			return &saved, nil
		}
		missing.Others = append(missing.Others, saved.Name)
	}
	return nil, missing
}

// Delete removes the concordance that was saved under a name.
func Delete(db *store.DB, name string) error {
	if _, err := Lookup(db, name); err != nil {
		return err
	}
	var batch store.Batch
	batch.DeleteConcordance(name)
	return db.Commit(&batch)
}

// SourceScan returns the scan that the lines are from, or nil if there is none on record.
func (c *Concordance) SourceScan(db *store.DB) (*record.Scan, error) {
	scans, err := db.Scans(c.Root)
	for _, scan := range scans {
		if scan.ID == c.Scan {
			return &scan, nil
		}
	}
	return nil, err
}

func (r *run) load(ctx context.Context) (*Concordance, error) {
	saved, content, err := r.db.Concordance(r.Saved)
	if errors.Is(err, store.ErrNotFound) {
		if _, err := Lookup(r.db, r.Saved); err != nil {
			return nil, err
		}
		return nil, &NotSavedError{Name: r.Saved, Damaged: true}
	} else if err != nil {
		return nil, err
	}
	var lines []concordance.Line
	if err := json.Unmarshal(content.Lines, &lines); err != nil {
		return nil, fmt.Errorf("the lines of the tree %q: %w", r.Saved, err)
	}
	c := r.newConcordance(ctx, *saved, lines)
	c.Nodes = saved.Nodes
	c.savedViews = content.Nodes
	return c, nil
}

// save stores c with its lines and the view at each node. The only concordance
// that it replaces is the one that c was loaded from.
func (c *Concordance) save(db *store.DB, name string) error {
	taken, err := List(db, func(other record.SavedConcordance) bool { return other.Name == name })
	if err != nil {
		return err
	}
	if len(taken) > 0 && name != c.Name {
		return &NameTakenError{name}
	}
	lines, err := json.Marshal(c.Lines)
	if err != nil {
		return err
	}
	content := record.SavedViews{Lines: lines, Nodes: slices.Clone(c.savedViews)}
	for node := len(c.savedViews); node < len(c.Nodes); node++ {
		view, err := json.Marshal(c.computed[node].View())
		if err != nil {
			return err
		}
		content.Nodes = append(content.Nodes, view)
	}
	c.Name = name
	c.Saved = time.Now().UTC()
	var batch store.Batch
	batch.PutConcordance(&c.SavedConcordance, &content)
	return db.Commit(&batch)
}
