package query

import (
	"maps"
	"slices"

	"irisd/internal/record"
)

// A Folder lists the files below a place.
type Folder struct {
	Root string `json:"root"`
	Summary
	// Folders holds every folder below, and Files every file, by path.
	Folders []Summary `json:"folders"`
	Files   []Listing `json:"files"`
}

// A Summary says what a folder is for. One that holds no result has none.
type Summary struct {
	Path    string `json:"path"`
	Text    string `json:"summary"`
	Analyst string `json:"analyst,omitempty"`
	Stale   bool   `json:"stale,omitempty"`
}

func (p *Place) summary(path string) Summary {
	s := p.summaries[path]
	return Summary{path, s.Text, s.Analyst, s.Stale}
}

// A Listing is a file without its blocks.
type Listing struct {
	Path    string `json:"path"`
	Intent  string `json:"file_intent,omitempty"`
	Analyst string `json:"analyst,omitempty"`
	Stale   bool   `json:"stale,omitempty"`
	Partial bool   `json:"partial,omitempty"`
	Skipped string `json:"skipped,omitempty"`
	Failed  string `json:"failed,omitempty"`
	Pending bool   `json:"-"`
}

// Folder describes the place, given its entries.
func (p *Place) Folder(entries []record.Entry) (*Folder, error) {
	folder := &Folder{Root: p.Scan.Root, Summary: p.summary(p.Path), Folders: []Summary{}, Files: make([]Listing, 0, len(entries))}
	for _, path := range slices.Sorted(maps.Keys(p.summaries)) {
		if path != p.Path {
			folder.Folders = append(folder.Folders, p.summary(path))
		}
	}
	for f, err := range p.Files(entries) {
		if err != nil {
			return nil, err
		}
		listing := Listing{Path: f.Path, Stale: f.Stale, Skipped: f.Skipped, Failed: f.Failed, Pending: f.Pending}
		if f.Result != nil {
			listing.Intent, listing.Analyst, listing.Partial = f.Intent, f.Metadata.Analyst, f.Metadata.Partial != ""
		}
		folder.Files = append(folder.Files, listing)
	}
	return folder, nil
}
