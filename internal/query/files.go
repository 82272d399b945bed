package query

import (
	"errors"
	"fmt"
	"iter"
	"slices"

	"irisd/internal/record"
	"irisd/store"
)

// A File is all that a scan knows of one file. It has a result, or a reason
// for having none.
type File struct {
	Path     string      `json:"path"`
	Language string      `json:"language,omitempty"`
	Hash     record.Hash `json:"hash,omitzero"`
	*record.Result

	// Stale marks a result that an earlier scan left, and StaleReason says why
	// the latest has not replaced it.
	Stale       bool   `json:"stale,omitempty"`
	StaleReason string `json:"stale_reason,omitempty"`

	Skipped string `json:"skipped,omitempty"`
	Failed  string `json:"failed,omitempty"`
	Pending bool   `json:"-"`
}

// Entries returns the file at the place, or all files below it, by path. One
// that has both a result and a reason in Failed is stale.
func (p *Place) Entries() ([]record.Entry, error) {
	entries, summaries, err := p.db.Contents(p.Scan.Snapshot, p.Path)
	if errors.Is(err, store.ErrNotFound) {
		return nil, p.absent()
	} else if err != nil {
		return nil, err
	}
	p.summaries = summaries
	p.markStale(entries)
	return entries, nil
}

// absent explains why the scan has nothing at the place.
func (p *Place) absent() error {
	if p.Scan.Rev != "" {
		return fmt.Errorf("the scan of revision %s of %s has no %s; check the path, or choose another revision", p.Scan.Rev, p.Scan.Root, p.Path)
	}
	wasThere := p.wasInScanBefore()
	if p.replaced != nil && !wasThere {
		entries, _ := p.replaced.recorded() // it only chooses the wording
		wasThere = len(entries) > 0
	}
	if wasThere {
		return fmt.Errorf("the latest scan of %s has no %s, which was deleted or became ignored; if it is on disk, scan it by name", p.Scan.Root, p.Path)
	}
	return fmt.Errorf("the latest scan of %s has no %s; if it is new, scan again, and if it is ignored, scan it by name", p.Scan.Root, p.Path)
}

// IsFile reports whether entries, as Entries returned them, are of one file
// that is the place itself.
func (p *Place) IsFile(entries []record.Entry) bool {
	return len(entries) == 1 && entries[0].Path == p.Path
}

// File returns the file of one entry.
func (p *Place) File(e *record.Entry) (*File, error) {
	results, err := p.db.Results([]record.FileKey{e.ResultKey()})
	if err != nil {
		return nil, err
	}
	return newFile(e, results[0]), nil
}

// Files yields the file of each entry, loading a bounded number at a time.
func (p *Place) Files(entries []record.Entry) iter.Seq2[*File, error] {
	return func(yield func(*File, error) bool) {
		for chunk := range slices.Chunk(entries, 512) {
			keys := make([]record.FileKey, len(chunk))
			for i := range chunk {
				keys[i] = chunk[i].ResultKey()
			}
			results, err := p.db.Results(keys)
			if err != nil {
				yield(nil, err)
				return
			}
			for i := range chunk {
				if !yield(newFile(&chunk[i], results[i]), nil) {
					return
				}
			}
		}
	}
}

func newFile(e *record.Entry, result *record.Result) *File {
	switch {
	case result != nil:
		result.Trail = record.Trail{}
		return &File{Path: e.Path, Language: e.Language, Hash: e.Hash, Result: result, Stale: e.Failed != "", StaleReason: e.Failed}
	case e.HasResult():
		return &File{Path: e.Path, Failed: "its stored result is damaged; run irisd db repair and scan again"}
	default:
		return &File{Path: e.Path, Skipped: e.Skipped, Failed: e.Failed, Pending: e.Pending}
	}
}
