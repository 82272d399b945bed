package provenance

import (
	"fmt"

	"irisd/internal/query"
	"irisd/internal/record"
)

// CheckNotExcluded refuses to replay a stored prompt that quotes a file which
// scans now leave out. Files share requests, so the user may not know that it does.
func (p *Replayer) CheckNotExcluded() error {
	if p.Prompt == nil {
		return nil
	}
	for i := range p.Prompt.Files {
		f := &p.Prompt.Files[i]
		if f.Hash == (record.Hash{}) {
			continue
		}
		place, err := query.Locate(p.DB, p.Prompt.FullPath(f))
		if err != nil {
			continue // no scan covers it, so none leaves it out
		}
		if entries, _ := place.Entries(); len(entries) == 1 && entries[0].Skipped != "" {
			return fmt.Errorf("prompt %s also quotes %s, which is now left out (%s); refresh the file that you want, and replay its new prompt", p.Prompt.ID, f.Path, entries[0].Skipped)
		}
	}
	return nil
}
