package report

import (
	"fmt"
	"slices"
	"strings"

	"irisd/internal/diff"
	"irisd/internal/record"
)

// namesInNote limits the declarations that are named for one block.
const namesInNote = 8

// A change is a file that differs from the scan before.
type change struct {
	Path  string      `json:"path"`
	Kind  diff.Change `json:"kind"`
	Notes []string    `json:"notes,omitempty"`
}

func (r *Report) addChanges(o *Overview) error {
	scans, err := r.history()
	if err != nil || len(scans) < 2 {
		return err
	}
	d, err := diff.Between(r.db, &scans[len(scans)-2], r.place.Scan, r.place.Path)
	if err != nil {
		return err
	}
	o.Changes = []change{}
	for _, f := range slices.Concat(d.Files, d.Others) {
		o.Changes = append(o.Changes, change{shown(f.Path), f.Change, r.notes(&f)})
	}
	return nil
}

func (r *Report) notes(f *diff.File) []string {
	mask(&f.Note, &f.Intent, &f.OldIntent)
	var notes []string
	if f.OldPath != "" {
		notes = append(notes, "Was "+shown(f.OldPath))
	}
	if f.Note != "" {
		notes = append(notes, f.Note)
	}
	if f.OldIntent != "" {
		notes = append(notes, fmt.Sprintf("Intent: “%s”, was “%s”", f.Intent, f.OldIntent))
	}
	whole := f.Change == diff.Added || f.Change == diff.Removed
	if whole && f.Intent != "" {
		notes = append(notes, f.Intent)
	}
	for _, kind := range []diff.Change{diff.Added, diff.Removed, diff.Changed} {
		var names []string
		for _, i := range f.Imports {
			if i.Change == kind {
				names = append(names, i.Name)
			}
		}
		if names != nil {
			notes = append(notes, fmt.Sprintf("Imports %s: %s", kind, strings.Join(names, ", ")))
		}
	}
	for _, b := range f.Blocks {
		if !whole || b.Change != f.Change {
			notes = append(notes, r.blockNote(&b))
		}
	}
	return notes
}

func (r *Report) blockNote(b *diff.Block) string {
	mask(&b.Label)
	note := fmt.Sprintf("%s, %s", b.Label, b.Change)
	if b.From != "" {
		note += " from " + shown(b.From)
	} else if b.To != "" {
		note += " to " + shown(b.To)
	}
	var names []string
	for _, d := range b.Declarations[:min(len(b.Declarations), namesInNote)] {
		name := r.declarationName(&d)
		if d.Change != b.Change {
			name += fmt.Sprintf(" (%s)", d.Change)
		}
		names = append(names, name)
	}
	if rest := len(b.Declarations) - len(names); rest > 0 {
		names = append(names, fmt.Sprintf("and %d more", rest))
	}
	if names == nil {
		return note
	}
	return note + ": " + strings.Join(names, ", ")
}

// declarationName avoids the code that stands for the name of a statement or an
// overload, if source is to be left out.
func (r *Report) declarationName(d *diff.Declaration) string {
	if r.options.NoSource && (d.Kind == record.Statement || strings.ContainsAny(d.Name, " (")) {
		return fmt.Sprintf("%s at line %d", d.Kind, d.Line)
	}
	return d.Name
}
