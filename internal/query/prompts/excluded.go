package prompts

import (
	"fmt"

	"irisd/internal/dispatch/requestlog"
	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/store"
)

// CheckNotExcluded refuses to replay a stored prompt that quotes a file which
// scans now leave out. Files share requests, so the user may not know that it does.
func CheckNotExcluded(db *store.DB, p *requestlog.Prompt) error {
	if p == nil {
		return nil
	}
	for i := range p.Files {
		f := &p.Files[i]
		if f.Hash == (record.Hash{}) {
			continue
		}
		place, err := query.Locate(db, p.FullPath(f))
		if err != nil {
			continue // no scan covers it, so none leaves it out
		}
		if entries, _ := place.Entries(); len(entries) == 1 && entries[0].Skipped != "" {
			return fmt.Errorf("prompt %s also quotes %s, which is now left out (%s); refresh the file that you want, and replay its new prompt", p.ID, f.Path, entries[0].Skipped)
		}
	}
	return nil
}
