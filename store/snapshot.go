package store

// This file stores a snapshot as a tree of folders' records.

import (
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"irisd/internal/record"
)

const (
	// widestFolder is the most children that one record holds. A wider folder is stored
	// in pieces, so that an edit stores one piece anew, and not the whole list.
	widestFolder = 512
	// usualPiece is the mean number of children in a piece.
	usualPiece = 128
)

// A snapshotWriter stores whichever folders are absent or damaged, each after its subfolders.
type snapshotWriter struct {
	db        *DB
	summaries map[string]*record.Summary // by the folder's path

	// These records have not been looked for yet.
	keys     [][]byte
	contents [][]byte
	size     int
	// err is the first failure, after which nothing more is stored.
	err error
}

func (db *DB) saveSnapshot(entries []record.Entry, summaries []record.Summary) (record.Key, error) {
	if !slices.IsSortedFunc(entries, byPath) {
		entries = slices.SortedFunc(slices.Values(entries), byPath)
	}
	if err := checkPaths(entries); err != nil {
		return record.Key{}, err
	}
	w := snapshotWriter{db: db, summaries: map[string]*record.Summary{}}
	for i := range summaries {
		w.summaries[summaries[i].Path] = &summaries[i]
	}
	top, _ := w.addFolder(entries, "")
	w.flush()
	return top, w.err
}

// addFolder encodes the folder that holds some sorted entries, whose paths all have a prefix.
func (w *snapshotWriter) addFolder(entries []record.Entry, prefix string) (record.Key, Tally) {
	var tally Tally
	head := []byte(folderMark)
	if summary := w.summaries[record.FolderOf(prefix)]; summary != nil && len(entries) > 0 {
		tally.HasStale = summary.Stale
		head = appendChild(head, &child{Summary: summary})
	}
	var pieces []piece
	for len(entries) > 0 {
		c, count := w.firstChild(entries, prefix)
		tally.add(&c)
		pieces = appendToPieces(pieces, &c)
		entries = entries[count:]
	}
	for _, p := range pieces {
		if tally.Children <= widestFolder {
			head = append(head, p.children...)
			continue
		}
		key := w.addRecord(append([]byte(folderMark), p.children...))
		head = appendChild(head, &child{Entry: record.Entry{Path: p.first}, Folder: key, IsPiece: true})
	}
	return w.addRecord(head), tally
}

// firstChild returns the file or subfolder that some entries begin with, and how many of them it stands for.
func (w *snapshotWriter) firstChild(entries []record.Entry, prefix string) (c child, count int) {
	path := entries[0].Path
	name, _, isNested := strings.Cut(path[len(prefix):], "/")
	if !isNested {
		c.Entry = entries[0]
		c.Path = name
		return c, 1
	}
	inner := path[:len(prefix)+len(name)+1]
	for count < len(entries) && strings.HasPrefix(entries[count].Path, inner) {
		count++
	}
	c.Path = name
	c.Folder, c.Tally = w.addFolder(entries[:count], inner)
	return c, count
}

// A piece is a run of a folder's encoded children.
type piece struct {
	first    string // the sortName of the first
	children []byte
}

// appendToPieces lets a child's name alone decide whether it begins a piece. A file that
// comes or goes then leaves the other pieces as they are.
func appendToPieces(pieces []piece, c *child) []piece {
	if len(pieces) == 0 || crc32.ChecksumIEEE([]byte(c.Path))%usualPiece == 0 {
		pieces = append(pieces, piece{first: c.sortName()})
	}
	last := &pieces[len(pieces)-1]
	last.children = appendChild(last.children, c)
	return pieces
}

func (w *snapshotWriter) addRecord(content []byte) record.Key {
	key := record.KeyOf(string(content))
	w.keys = append(w.keys, key[:])
	w.contents = append(w.contents, content)
	w.size += len(content)
	if len(w.keys) >= scatteredKeys || w.size >= 2*CommitSize {
		w.flush()
	}
	return key
}

func (w *snapshotWriter) flush() {
	if w.err == nil {
		w.err = w.db.storeMissingFolders(w.keys, w.contents)
	}
	w.keys = nil
	w.contents = nil
	w.size = 0
}

func (db *DB) storeMissingFolders(keys, contents [][]byte) error {
	isStored := make([]bool, len(keys))
	if err := db.visit(folders, keys, func(i int, _ value) { isStored[i] = true }); err != nil {
		return err
	}
	var missing Batch
	for i, content := range contents {
		if !isStored[i] {
			missing.put(folders, keys[i], 0, content)
		}
	}
	return db.Commit(&missing)
}

func byPath(a, b record.Entry) int { return strings.Compare(a.Path, b.Path) }

// checkPaths refuses sorted entries that Entries could not find again.
func checkPaths(entries []record.Entry) error {
	for i := range entries {
		path := entries[i].Path
		if i > 0 && path == entries[i-1].Path {
			return fmt.Errorf("cannot save a scan that lists %q twice", path)
		}
		for name := range strings.SplitSeq(path, "/") {
			if name == "" || name == "." || name == ".." {
				return fmt.Errorf("cannot save a scan that lists %q, which is not a clean relative path", path)
			}
		}
	}
	return nil
}
