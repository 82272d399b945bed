package replay

import (
	"context"
	"fmt"
	"path"

	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/internal/source/rules"
	"irisd/pipeline"
	"irisd/store"
)

// checkNotExcluded refuses a stored prompt that quotes a file which is left out by
// now. Files share requests, so the user may not know that the prompt has it.
func (r *Replay) checkNotExcluded(ctx context.Context, db *store.DB) error {
	if r.Stored == nil {
		return nil
	}
	for _, f := range r.Stored.Files {
		if f.Hash == (record.Hash{}) {
			continue // it quotes no source
		}
		reason, err := r.exclusion(ctx, db, &f)
		if err != nil {
			return err
		}
		if reason != "" {
			const advice = "refresh the file that you want, and replay its new prompt"
			return Refusal{fmt.Errorf("prompt %s also quotes %s, which is now left out (%s); %s", r.Stored.ID, f.Path, reason, advice)}
		}
	}
	return nil
}

// exclusion says why a file is left out, or returns "". The last scan knows what
// its own options left out, and the rules may have changed since that scan.
func (r *Replay) exclusion(ctx context.Context, db *store.DB, f *record.RequestFile) (string, error) {
	if place, err := query.Locate(db, r.Stored.FullPath(f)); err == nil {
		if entries, _ := place.Entries(); len(entries) == 1 && entries[0].Skipped != "" {
			return entries[0].Skipped, nil
		}
	}
	root, file := r.Stored.Root, f.Path
	if r.Stored.SingleFile {
		root, file = path.Split(root)
	}
	settings := r.Rules
	if r.Stored.Root == pipeline.TextRoot {
		settings.Include = nil // lists to include do not apply to a caller's text
	}
	return rules.Excludes(ctx, settings, root, file)
}
