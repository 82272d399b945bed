package prompts

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"irisd/internal/dispatch/requestlog"
	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/store"
)

// An unknown is store.ErrNotFound in other words.
type unknown struct{ error }

func (unknown) Is(target error) bool { return target == store.ErrNotFound }

// Find returns the prompt with an id, or else the final Stage 2 behind the
// result of the scanned file at a path. If the name is neither an id nor a file
// that a scan took for source, the error is store.ErrNotFound.
func Find(db *store.DB, name string) (*requestlog.Prompt, error) {
	if _, err := os.Stat(name); err != nil && name != "" && strings.Trim(name, "0123456789abcdefABCDEF-") == "" {
		return requestlog.Load(db, name)
	}
	_, entry, err := Scanned(db, name)
	switch {
	case err != nil:
		return nil, err
	case entry.Skipped != "":
		return nil, unknown{fmt.Errorf("%s has no prompt, since it was skipped: %s", name, entry.Skipped)}
	case !entry.HasResult():
		return nil, fmt.Errorf("%s has no result (%s); irisd prompt list shows any requests about it", name, entry.Failed)
	case !entry.FromModel:
		return nil, fmt.Errorf("the local analyst made the result for %s, with no model and no prompt; scan with --model to use one", name)
	}
	ids, err := Behind(db, entry)
	if err != nil {
		return nil, err
	}
	if len(ids) == 0 {
		return nil, fmt.Errorf("no stored request is behind the result for %s; irisd prompt list shows any requests about it", name)
	}
	return requestlog.Load(db, ids[len(ids)-1])
}

// Scanned finds a file in the latest scan that covers it.
func Scanned(db *store.DB, path string) (scan *record.Scan, entry record.Entry, err error) {
	place, err := query.Locate(db, path)
	if missing, ok := errors.AsType[*query.NotScanned](err); ok {
		return nil, entry, unknown{missing}
	} else if err != nil {
		return nil, entry, err
	}
	entries, err := place.Entries()
	if err != nil {
		return nil, entry, unknown{err}
	}
	if !place.IsFile(entries) {
		return nil, entry, fmt.Errorf("%s is a folder; name a file, or an id from irisd prompt list", path)
	}
	return place.Scan, entries[0], nil
}
