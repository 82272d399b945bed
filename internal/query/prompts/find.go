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

// ErrLocalResult is the error for a file whose result needed no prompt.
var ErrLocalResult = errors.New("with no model and no prompt")

// A notFound counts as store.ErrNotFound, but keeps its own message.
type notFound struct{ error }

func (notFound) Is(target error) bool { return target == store.ErrNotFound }

// Find returns the prompt with an id, or else the one that [FindAt] gives for a
// path. If the name is neither an id nor a file that a scan took for source, the
// error is store.ErrNotFound.
func Find(db *store.DB, name string) (*requestlog.Prompt, error) {
	looksLikeID := name != "" && strings.Trim(name, "0123456789abcdefABCDEF-") == ""
	if _, err := os.Stat(name); err != nil && looksLikeID {
		return requestlog.Load(db, name)
	}
	place, err := query.Locate(db, name)
	if _, ok := errors.AsType[*query.NotScanned](err); ok {
		return nil, notFound{err}
	} else if err != nil {
		return nil, err
	}
	return FindAt(place, name)
}

// FindAt returns the final Stage 2 behind the result of the file at a place. Its
// errors call the file by name.
func FindAt(place *query.Place, name string) (*requestlog.Prompt, error) {
	entry, err := fileAt(place, name)
	switch {
	case err != nil:
		return nil, err
	case entry.Skipped != "":
		return nil, notFound{fmt.Errorf("%s has no prompt, since it was skipped: %s", name, entry.Skipped)}
	case !entry.HasResult():
		return nil, fmt.Errorf("%s has no result (%s); irisd prompt list shows any requests about it", name, entry.Failed)
	case !entry.FromModel:
		return nil, fmt.Errorf("the local analyst made the result for %s, %w", name, ErrLocalResult)
	}
	ids, err := Behind(place.DB(), entry)
	if err != nil {
		return nil, err
	}
	if len(ids) == 0 {
		return nil, fmt.Errorf("no stored request is behind the result for %s; irisd prompt list shows any requests about it", name)
	}
	return requestlog.Load(place.DB(), ids[len(ids)-1])
}

func fileAt(place *query.Place, name string) (record.Entry, error) {
	entries, err := place.Entries()
	if err != nil {
		return record.Entry{}, notFound{err}
	}
	if !place.IsFile(entries) {
		return record.Entry{}, fmt.Errorf("%s is a folder; name a file, or an id from irisd prompt list", name)
	}
	return entries[0], nil
}
