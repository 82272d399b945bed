package query

// This file reads what a scan holds at a place.

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"

	"irisd/internal/index/search"
	"irisd/internal/record"
	"irisd/internal/source/role"
	"irisd/store"
)

// A File is all that a scan knows of one file. It has a result, or a reason
// for having none.
type File struct {
	Path     string      `json:"path"`
	Role     string      `json:"role,omitempty"`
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

// IsCode tells program text from documents, settings, data and text of no known kind.
func IsCode(path, language string) bool { return search.IsCode(path, language) }

// A Summary says what a folder is for. Its text is empty if there is no
// more to say than the names in the folder do.
type Summary struct {
	Path    string `json:"path"`
	Text    string `json:"summary"`
	Analyst string `json:"analyst,omitempty"`
	Stale   bool   `json:"stale,omitempty"`
}

// Entries returns the file at the place, or all files below it, by path. An
// entry with both a result and a reason in Failed is stale.
func (p *Place) Entries() ([]record.Entry, error) {
	entries, _, err := p.Contents()
	return entries, err
}

// Contents is like Entries, and also returns the summary of the place itself,
// followed by those of the folders below it, by path.
func (p *Place) Contents() ([]record.Entry, []Summary, error) {
	entries, stored, err := p.db.Contents(p.Scan.Snapshot, p.Path)
	if err != nil {
		return nil, nil, p.explainAbsence(err)
	}
	p.markStale(store.Contents{Entries: entries, Summaries: stored})
	return entries, p.listSummaries(stored), nil
}

// Levels are the top levels of a place. Entries and Summaries are as Contents gives them.
type Levels struct {
	Entries   []record.Entry
	Summaries []Summary
	// Unread lists the folders at the last level, whose files are not among Entries.
	Unread []store.UnreadFolder
}

// TopLevels reads only some levels of the place, so its time does not grow with what is below them.
func (p *Place) TopLevels(depth int) (Levels, error) {
	top, err := p.db.TopContents(p.Scan.Snapshot, p.Path, depth)
	if err != nil {
		return Levels{}, p.explainAbsence(err)
	}
	p.markStale(top)
	return Levels{Entries: top.Entries, Summaries: p.listSummaries(top.Summaries), Unread: top.Unread}, nil
}

func (p *Place) listSummaries(stored map[string]record.Summary) (summaries []Summary) {
	paths := slices.AppendSeq([]string{p.Path}, maps.Keys(stored))
	slices.Sort(paths)
	for _, path := range slices.Compact(paths) {
		s := stored[path]
		summaries = append(summaries, Summary{Path: path, Text: s.Text, Analyst: s.Analyst, Stale: s.Stale})
	}
	return summaries
}

func (p *Place) explainAbsence(err error) error {
	if errors.Is(err, store.ErrNotFound) {
		return &NotInScan{Scan: p.Scan, Path: p.Path, WasThere: p.wasThere()}
	}
	return err
}

// A NotInScan is the error for a path at which a scan has nothing.
type NotInScan struct {
	Scan *record.Scan
	Path string
	// WasThere says that an earlier scan had something there.
	WasThere bool
}

func (e *NotInScan) Error() string {
	if e.Scan.Rev != "" {
		return fmt.Sprintf("the scan of revision %s of %s has no %s; check the path, or choose another revision", e.Scan.Rev, e.Scan.Root, e.Path)
	}
	missing := fmt.Sprintf("the latest scan of %s has no %s", e.Scan.Root, e.Path)
	if e.WasThere {
		return missing + ", which was deleted or became ignored; if it is on disk, scan it by name"
	}
	return missing + "; if it is new, scan again, and if it is ignored, scan it by name"
}

// wasThere ignores a failure to read, since it only chooses an error's wording.
func (p *Place) wasThere() bool {
	if p.superseded != nil {
		if entries, _ := p.superseded.recorded(); len(entries) > 0 {
			return true
		}
	}
	return p.wasInScanBefore()
}

// IsFile reports whether the place is a file, given what Entries returned for it.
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

// Files yields the file of each entry.
func (p *Place) Files(entries []record.Entry) iter.Seq2[*File, error] {
	return func(yield func(*File, error) bool) {
		err := EachResult(p.db, entries, func(i int, result *record.Result) bool {
			return yield(newFile(&entries[i], result), nil)
		})
		if err != nil {
			yield(nil, err)
		}
	}
}

// EachResult calls visit with the index and the result of each entry, until it
// returns false. A result is nil if it is absent or damaged.
func EachResult(db *store.DB, entries []record.Entry, visit func(int, *record.Result) bool) error {
	const batchSize = 512 // It bounds both memory and the time that the database is held.
	for start := 0; start < len(entries); start += batchSize {
		keys := make([]record.FileKey, min(batchSize, len(entries)-start))
		for i := range keys {
			keys[i] = entries[start+i].ResultKey()
		}
		results, err := db.Results(keys)
		if err != nil {
			return err
		}
		for i, result := range results {
			if !visit(start+i, result) {
				return nil
			}
		}
	}
	return nil
}

func newFile(e *record.Entry, result *record.Result) *File {
	part := role.Of(e.Path).String()
	switch {
	case result != nil:
		result.Trail = record.Trail{}
		return &File{
			Path: e.Path, Role: part, Language: e.Language, Hash: e.Hash, Result: result,
			Stale: e.Failed != "", StaleReason: e.Failed,
		}
	case e.HasResult():
		return &File{Path: e.Path, Failed: "its stored result is damaged; run irisd db repair and scan again"}
	default:
		return &File{Path: e.Path, Skipped: e.Skipped, Failed: e.Failed, Pending: e.Pending}
	}
}
