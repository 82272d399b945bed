package prompts

import (
	"slices"
	"time"

	"irisd/internal/dispatch/requestlog"
	"irisd/internal/record"
	"irisd/store"
)

// An askedQuestion is one file of a request.
type askedQuestion struct {
	request *record.Request
	index   int
}

func (q askedQuestion) file() *record.RequestFile { return &q.request.Files[q.index] }

// A lineage is all the questions that were asked about one file, under any name.
// It is gathered by following four links until they lead to nothing new:
//   - from a path to the contents that scans found there;
//   - from a content to the paths that it was sent from;
//   - from a result to the questions whose answers it used;
//   - from a path that was new in a scan to those that it may have been renamed from.
type lineage struct {
	db         *store.DB
	root, path string // the path is a full path
	singleFile bool
	// current is the content that was last seen at the path, if any was.
	current   record.Hash
	seenAt    time.Time
	questions []askedQuestion
	// contents are those that scans found at the path itself.
	contents map[record.Hash]bool
	// localIntents were worded from the file's own text, with no model.
	localIntents []string

	versions map[record.Hash]*version // those that have been loaded

	// pending holds the subjects whose requests are still to be read.
	pending  []record.Key
	followed map[record.Key]bool
	known    map[record.QuestionRef]bool
	// walked holds the paths whose entries in scans have been read.
	walked map[string]bool
}

func lineageOf(db *store.DB, root string, entry record.Entry) (*lineage, error) {
	scans, err := db.Scans(root)
	if err != nil {
		return nil, err
	}
	l := &lineage{
		db: db, root: root, versions: map[record.Hash]*version{}, contents: map[record.Hash]bool{},
		followed: map[record.Key]bool{}, known: map[record.QuestionRef]bool{}, walked: map[string]bool{},
	}
	l.singleFile = len(scans) > 0 && scans[len(scans)-1].SingleFile
	l.path = record.FullPath(root, l.singleFile, entry.Path)

	versions, err := l.versionsIn(scans, entry.Path)
	if err != nil {
		return nil, err
	}
	if err := l.addVersions(append(versions, entry)); err != nil {
		return nil, err
	}
	for len(l.pending) > 0 {
		if err := l.addSubject(); err != nil {
			return nil, err
		}
	}
	// A failed file has the hash of the older result that it kept, so a request may know a newer one.
	if entry.Hash != (record.Hash{}) && (entry.Failed == "" || !l.wasRead()) {
		l.current = entry.Hash
	}
	return l, nil
}

// wasRead reports whether any content of the file is known.
func (l *lineage) wasRead() bool { return l.current != (record.Hash{}) }

// see notes that the file had a content at some time.
func (l *lineage) see(hash record.Hash, at time.Time) {
	if at.After(l.seenAt) {
		l.current = hash
		l.seenAt = at
	}
}

func (l *lineage) addVersions(entries []record.Entry) error {
	keys := make([]record.FileKey, len(entries))
	for i, e := range entries {
		keys[i] = e.ResultKey()
		if e.Hash != (record.Hash{}) {
			l.follow(record.HashSubject(e.Hash))
		}
	}
	results, err := l.db.Results(keys)
	if err != nil {
		return err
	}
	var trail []record.QuestionRef
	for _, result := range results {
		if result == nil {
			continue
		}
		if result.Metadata.Analyst == record.LocalAnalyst && !slices.Contains(l.localIntents, result.Intent) {
			l.localIntents = append(l.localIntents, result.Intent)
		}
		trail = append(trail, result.Trail.Requests...)
	}
	for _, asked := range trail {
		if l.known[asked] {
			continue
		}
		found, err := l.db.Requests(asked.Request)
		if err != nil {
			return err
		}
		if len(found) != 1 || asked.File >= len(found[0].Files) {
			return requestlog.Damaged(asked.Request, store.ErrNotFound)
		}
		l.add(askedQuestion{&found[0], asked.File})
	}
	return nil
}

func (l *lineage) follow(subject record.Key) {
	if !l.followed[subject] {
		l.followed[subject] = true
		l.pending = append(l.pending, subject)
	}
}

// addSubject adds the questions about the next subject.
func (l *lineage) addSubject() error {
	subject := l.pending[0]
	l.pending = l.pending[1:]
	requests, err := l.db.RequestsAbout(subject)
	for i := range requests {
		r := &requests[i]
		for n := range r.Files {
			if f := &r.Files[n]; subject == record.HashSubject(f.Hash) || subject == record.PathSubject(r.FullPath(f)) {
				l.add(askedQuestion{r, n})
			}
		}
	}
	return err
}

func (l *lineage) add(q askedQuestion) {
	asked := record.QuestionRef{Request: q.request.ID, File: q.index}
	if l.known[asked] {
		return
	}
	l.known[asked] = true
	l.questions = append(l.questions, q)
	f := q.file()
	if f.Hash == (record.Hash{}) {
		return
	}
	path := q.request.FullPath(f)
	if path == l.path && q.request.Scan != "" {
		l.see(f.Hash, q.request.Sent)
	}
	l.follow(record.HashSubject(f.Hash))
	l.follow(record.PathSubject(path))
}
