package pipeline

import (
	"errors"
	"slices"

	"irisd/internal/record"
	"irisd/store"
)

// A previousScan is what the last scan of the root found. It is empty for a
// root that was never scanned.
type previousScan struct {
	record.Scan
	statDigests []uint64 // sorted
	// paidSnapshot, if set, is another snapshot whose results from a model count too.
	paidSnapshot record.Key

	// The rest is set by recallEntries.
	files     []*File                   // this scan's, each with its last entry
	gone      []record.Entry            // at the paths that no file has now
	summaries map[string]record.Summary // by path
}

// noEntry is the last entry of a file that is new. It is never written to.
var noEntry = &record.Entry{}

// recallEntries gives each of a scan's files, which are sorted, its last entry.
func (p *previousScan) recallEntries(db *store.DB, files []*File) {
	p.files = files
	if p.Snapshot.IsZero() {
		return
	}
	var err error
	p.summaries, err = db.EachEntry(p.Snapshot, p.recaller())
	if err != nil {
		// Doing without a damaged snapshot only costs the old results of files that fail now.
		for _, f := range files {
			f.last = noEntry
		}
		p.gone = nil
		p.summaries = nil
	}
	if p.paidSnapshot.IsZero() {
		return
	}
	recall := p.recaller()
	_, _ = db.EachEntry(p.paidSnapshot, func(e *record.Entry) { // What is damaged has no results to offer.
		if e.FromModel {
			recall(e)
		}
	})
}

// recaller returns a function that is to be given entries in the order of their paths. It makes
// each the last entry of its file, unless the file has one with a model's result.
func (p *previousScan) recaller() func(*record.Entry) {
	files := p.files
	return func(e *record.Entry) {
		for len(files) > 0 && files[0].Path < e.Path {
			files = files[1:]
		}
		if len(files) == 0 || files[0].Path != e.Path {
			p.gone = append(p.gone, *e)
		} else if f := files[0]; !f.last.FromModel {
			f.last = new(*e)
			f.last.Path = f.Path // One copy of the text will do.
		}
	}
}

// shareUnchangedEntries frees the last entries that only repeat those of today, which most do.
// It is for the files whose entries are final.
func shareUnchangedEntries(files []*File) {
	for _, f := range files {
		isFinal := f.outcome == cached || f.outcome == skipped
		if isFinal && *f.last == *f.Entry {
			f.last = f.Entry
		}
	}
}

// entries yields all that the scan had, in no order.
func (p *previousScan) entries(yield func(*record.Entry) bool) {
	for _, f := range p.files {
		if f.last != noEntry && !yield(f.last) {
			return
		}
	}
	for i := range p.gone {
		if !yield(&p.gone[i]) {
			return
		}
	}
}

// hasSameEntries reports whether the files are now just as the scan had them.
func (p *previousScan) hasSameEntries() bool {
	return len(p.gone) == 0 && !slices.ContainsFunc(p.files, func(f *File) bool { return *f.last != *f.Entry })
}

// loadPrevious reads the scan that next follows.
func loadPrevious(db *store.DB, next *record.Scan) (*previousScan, error) {
	if next.Comparison {
		return loadBeforeSide(db, next)
	}
	last, err := lastOfKind(db, next)
	if errors.Is(err, store.ErrNotFound) {
		return &previousScan{}, nil
	}
	if err != nil {
		return nil, err
	}
	return readPrevious(db, last)
}

func readPrevious(db *store.DB, last *record.Scan) (*previousScan, error) {
	digests, err := db.StatDigests(last.Series())
	return &previousScan{Scan: *last, statDigests: digests}, err
}

// lastOfKind returns the last scan of the work tree, or of the revision of the
// same name. For a revision that is new, it is the latest of any kind.
func lastOfKind(db *store.DB, next *record.Scan) (*record.Scan, error) {
	if next.Rev == "" {
		return db.CurrentScan(next.Root)
	}
	scans, err := db.Scans(next.Root)
	if err != nil {
		return nil, err
	}
	for i := range slices.Backward(scans) {
		if scans[i].Rev == next.Rev {
			return &scans[i], nil
		}
	}
	return db.LatestScan(next.Root)
}
