package report

import (
	"fmt"
	"slices"
	"strings"

	"irisd/internal/query/diff"
	"irisd/internal/query/prompts"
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
	previous := diff.Previous(scans, r.place.Scan)
	if err != nil || previous == nil {
		return err
	}
	d, err := diff.Between(r.db, previous, r.place.Scan, r.place.Path)
	if err != nil {
		return err
	}
	o.Changes = []change{}
	o.Since = previous.Finished
	for _, f := range slices.Concat(d.Files, d.Others) {
		f = r.confine(f)
		if err := prompts.MaskChange(r.db, &f, previous, r.place.Scan); err != nil {
			return err
		}
		o.Changes = append(o.Changes, change{shown(f.Path), f.Change, r.notes(&f)})
	}
	return nil
}

// confine keeps of a change what is about the report's own files. Of a file that
// was deleted, excluded or moved away, that is only the path that it had here.
func (r *Report) confine(f diff.File) diff.File {
	switch {
	case !r.scope.Covers(f.Path):
		return diff.File{Path: f.OldPath, Change: diff.Removed, Note: "Moved to a folder outside this report"}
	case !r.scope.Has(f.Path):
		return diff.File{Path: f.Path, Change: f.Change, Note: f.Note}
	case f.OldPath != "" && !r.scope.Covers(f.OldPath):
		return diff.File{Path: f.Path, Change: diff.Added, Intent: f.Intent, Note: "Moved from a folder outside this report"}
	}
	return f
}

// placeName names a file that code moved from or to.
func (r *Report) placeName(path string) string {
	if !r.scope.Covers(path) {
		return "a file outside this report"
	}
	return shown(path)
}

func (r *Report) notes(f *diff.File) []string {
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
	note := fmt.Sprintf("%s, %s", b.Label, b.Change)
	if b.From != "" {
		note += " from " + r.placeName(b.From)
	} else if b.To != "" {
		note += " to " + r.placeName(b.To)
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
