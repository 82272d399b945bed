package query

import "irisd/internal/record"

// A Folder lists the files below a place.
type Folder struct {
	Root  string    `json:"root"`
	Path  string    `json:"path"`
	Files []Listing `json:"files"`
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
}

// Folder describes the place, given its entries.
func (p *Place) Folder(entries []record.Entry) (*Folder, error) {
	folder := &Folder{Root: p.Scan.Root, Path: p.Path, Files: make([]Listing, 0, len(entries))}
	for f, err := range p.Files(entries) {
		if err != nil {
			return nil, err
		}
		listing := Listing{Path: f.Path, Stale: f.Stale, Skipped: f.Skipped, Failed: f.Failed}
		if f.Result != nil {
			listing.Intent, listing.Analyst, listing.Partial = f.Intent, f.Metadata.Analyst, f.Metadata.Partial != ""
		}
		folder.Files = append(folder.Files, listing)
	}
	return folder, nil
}
