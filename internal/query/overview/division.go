package overview

// This file lends the overview's parts to other queries.

import (
	"cmp"
	"context"

	"irisd/internal/query"
	"irisd/internal/record"
)

// A Division says which of an overview's parts a file belongs to.
type Division struct {
	survey *survey
	// folders has the kind of each part that is not a single file, by its path.
	folders map[string]PartKind
}

// Divide returns the division of a folder.
func Divide(ctx context.Context, place *query.Place) (*Division, error) {
	s, err := newSurvey(ctx, place, Options{NoHistory: true})
	if err != nil {
		return nil, err
	}
	d := &Division{survey: s, folders: map[string]PartKind{}}
	for _, p := range s.divide() {
		d.folders[p.path] = p.kind
	}
	return d, s.graph.Err()
}

// PartOf returns the path of a file's part or, if the file is set apart, its kind:
// tests, examples, documents, tooling or others. The file need not be in the scan
// any longer. If its part is gone too, its folder stands for that.
func (d *Division) PartOf(file, language string) (part string, isApart bool) {
	if f := d.survey.byPath[file]; f != nil {
		return cmp.Or(f.apart, f.part), f.apart != ""
	}
	if kind := kindOf(d.survey.relative(file), language); kind != "" {
		return kind, true
	}
	for folder := record.FolderOf(file); folder != ""; folder = record.FolderOf(folder) {
		if d.folders[folder] == Folder {
			return folder, false
		}
	}
	return cmp.Or(record.FolderOf(file), "."), false
}
