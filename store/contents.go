package store

// This file reads a snapshot, or a part of one, in the order of its paths.

import (
	"fmt"
	"slices"
	"strings"

	"irisd/internal/record"
)

// Contents are what a snapshot has at or below a path.
type Contents struct {
	// Entries are sorted bytewise by their full paths.
	Entries []record.Entry
	// Summaries are those of the folder at the path and of the folders below it, by their paths.
	Summaries map[string]record.Summary
	// Unread lists, in the order of their files' paths, the folders whose files are not among Entries.
	Unread []UnreadFolder
}

// An UnreadFolder is known only by its summary and its tally.
type UnreadFolder struct {
	Path string
	Tally
}

// Entries returns the file at path in a snapshot, or all files below the folder
// at path, sorted bytewise by their full paths. The path "" is the top folder.
// The error wraps ErrNotFound only if the snapshot has no such path.
func (db *DB) Entries(snapshot record.Key, path string) ([]record.Entry, error) {
	entries, _, err := db.Contents(snapshot, path)
	return entries, err
}

// HaveSameEntries reports whether two snapshots list the same. Their keys may differ all the
// same, by their summaries or their format. One that cannot be read equals only itself.
func (db *DB) HaveSameEntries(a, b record.Key) bool {
	if a == b {
		return true
	}
	ofA, errA := db.Entries(a, "")
	ofB, errB := db.Entries(b, "")
	return errA == nil && errB == nil && slices.Equal(ofA, ofB)
}

// TopContents reads only some levels below path, or all for a depth of 0. It reads the
// whole of a folder that has no tally. Its errors are those of Entries.
func (db *DB) TopContents(snapshot record.Key, path string, depth int) (Contents, error) {
	var entries []record.Entry
	r := newSnapshotReader(db, path, func(e *record.Entry) { entries = append(entries, *e) })
	r.depth = depth
	if err := r.read(snapshot); err != nil {
		return Contents{}, err
	}
	if len(entries)+len(r.unread) == 0 && path != "" {
		return Contents{}, fmt.Errorf("%q: %w in the scan", path, ErrNotFound)
	}
	slices.SortFunc(r.unread, func(a, b UnreadFolder) int { return strings.Compare(a.Path+"/", b.Path+"/") })
	return Contents{Entries: entries, Summaries: r.summaries, Unread: r.unread}, nil
}

// EachEntry calls visit with each entry of a snapshot, in order, and holds few of them at
// a time. The pointer is valid only during the call. It returns the folders' summaries.
func (db *DB) EachEntry(snapshot record.Key, visit func(*record.Entry)) (map[string]record.Summary, error) {
	r := newSnapshotReader(db, "", visit)
	err := r.read(snapshot)
	return r.summaries, err
}

// A snapshotReader replaces folders by their children until only files are left. Each
// child that it holds has its full path, with a slash after a folder's.
type snapshotReader struct {
	db *DB
	// wanted is the path that is asked for, and a slash. It is empty for the top.
	wanted string
	depth  int
	visit  func(*record.Entry)

	summaries map[string]record.Summary
	unread    []UnreadFolder
	texts     map[string]string // see intern
}

func newSnapshotReader(db *DB, path string, visit func(*record.Entry)) *snapshotReader {
	r := &snapshotReader{db: db, visit: visit, summaries: map[string]record.Summary{}, texts: map[string]string{}}
	if path != "" {
		r.wanted = path + "/"
	}
	return r
}

func (r *snapshotReader) read(snapshot record.Key) error {
	if snapshot.IsZero() {
		return r.damaged("")
	}
	return r.descend([]*child{{Folder: snapshot}})
}

// descend visits the files among some children and below them. It reads as many
// records at once as one lock allows, which also bounds the children in memory.
func (r *snapshotReader) descend(children []*child) error {
	for len(children) > 0 {
		if !children[0].hasRecord() {
			r.visit(&children[0].Entry)
			children = children[1:]
			continue
		}
		var keys [][]byte
		count := 0
		for ; count < len(children) && len(keys) < scatteredKeys; count++ {
			if children[count].hasRecord() {
				keys = append(keys, children[count].Folder[:])
			}
		}
		below, err := r.open(children[:count], keys)
		if err != nil {
			return err
		}
		if err := r.descend(below); err != nil {
			return err
		}
		children = children[count:]
	}
	return nil
}

// open returns some children, with what is wanted of the folders and pieces in their place.
func (r *snapshotReader) open(children []*child, keys [][]byte) (below []*child, err error) {
	records, err := r.db.contents(folders, keys)
	if err != nil {
		return nil, err
	}
	for _, parent := range children {
		if !parent.hasRecord() {
			below = append(below, parent)
			continue
		}
		content := records[0]
		records = records[1:]
		if content == nil {
			return nil, r.damaged(parent.Path)
		}
		if r.isAtLastLevel(parent) {
			r.addSummary(parent.Path, parseSummary(content))
			r.unread = append(r.unread, UnreadFolder{Path: record.FolderOf(parent.Path), Tally: parent.Tally})
			continue
		}
		own, ok := parseFolder(content)
		if !ok {
			return nil, r.damaged(parent.Path)
		}
		below = r.appendWanted(below, parent.Path, own)
	}
	return below, nil
}

func (r *snapshotReader) isAtLastLevel(folder *child) bool {
	below, isInside := strings.CutPrefix(folder.Path, r.wanted)
	hasTally := folder.Tally.Files > 0
	return r.depth > 0 && isInside && hasTally && strings.Count(below, "/") == r.depth
}

// appendWanted adds those of a folder's own children that are wanted, with their full paths.
func (r *snapshotReader) appendWanted(below []*child, prefix string, children []child) []*child {
	if len(children) > 0 && children[0].Summary != nil {
		r.addSummary(prefix, children[0].Summary)
		children = children[1:]
	}
	if !strings.HasPrefix(prefix, r.wanted) {
		children = leadingTo(children, r.wanted[len(prefix):])
	}
	for i := range children {
		c := &children[i]
		switch {
		case c.IsPiece:
			c.Path = prefix
		case c.hasRecord():
			c.Path = prefix + c.Path + "/"
		default:
			c.Path = prefix + c.Path
			c.Language = r.intern(c.Language)
			c.Skipped = r.intern(c.Skipped)
			c.Failed = r.intern(c.Failed)
		}
		below = append(below, c)
	}
	return below
}

// leadingTo returns the children that are at a relative path or may hold it. The path ends in a slash.
func leadingTo(children []child, path string) (leading []child) {
	name, rest, _ := strings.Cut(path, "/")
	for i, c := range children {
		leads := c.Path == name && (c.hasRecord() || rest == "")
		if c.IsPiece {
			// As a file the name would sort bare, and as a folder with a slash.
			isLast := i == len(children)-1
			leads = c.Path <= name+"/" && (isLast || name < children[i+1].Path)
		}
		if leads {
			leading = append(leading, c)
		}
	}
	return leading
}

func (r *snapshotReader) addSummary(prefix string, s *record.Summary) {
	if s == nil || !strings.HasPrefix(prefix, r.wanted) {
		return
	}
	s.Path = record.FolderOf(prefix)
	s.Text = strings.Clone(s.Text)
	s.Analyst = r.intern(s.Analyst)
	r.summaries[s.Path] = *s
}

// intern returns one copy of a text that many entries repeat. The text as it was parsed
// would keep its whole record in memory.
func (r *snapshotReader) intern(text string) string {
	if text == "" {
		return ""
	}
	copied, isKnown := r.texts[text]
	if !isKnown {
		copied = strings.Clone(text)
		r.texts[copied] = copied
	}
	return copied
}

func (r *snapshotReader) damaged(prefix string) error {
	return explain(r.db.path, fmt.Errorf("the record of folder %q is missing or damaged; run irisd db repair and scan again", "./"+prefix))
}
