package store

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"irisd/internal/record"
)

// wideFolder returns the sorted entries of a folder whose children are files and
// subfolders, with names that sort on both sides of a slash.
func wideFolder(children int) (entries []record.Entry) {
	for n := range children {
		ending := []string{"", ".go", "-a/x", "a/y"}[n%4]
		if n%8 == 0 {
			ending = "/z"
		}
		entries = append(entries, entryAt(fmt.Sprintf("wide/f%d%s", n/4, ending), n))
	}
	slices.SortFunc(entries, byPath)
	return entries
}

func TestEveryPathOfAWideFolderIsFound(t *testing.T) {
	db := newDB(t)
	entries := wideFolder(2 * widestFolder)
	snapshot := save(t, db, entries...)
	equal(t, must(db.Entries(snapshot, "")), entries)
	equal(t, must(db.Entries(snapshot, "wide")), entries)
	for _, e := range entries {
		name, _, _ := strings.Cut(strings.TrimPrefix(e.Path, "wide/"), "/")
		equal(t, must(db.Entries(snapshot, "wide/"+name)), []record.Entry{e})
	}
	for _, absent := range []string{"wide/a", "wide/f7.", "wide/z", "wide/f1.go/x"} {
		equal(t, notFound(db.Entries(snapshot, absent)), true)
	}
}

func TestAnEditInAWideFolderStoresOnePiece(t *testing.T) {
	db := newDB(t)
	var entries []record.Entry
	for n := range 20_000 {
		entries = append(entries, entryAt(fmt.Sprintf("file%05d.go", n), n))
	}
	storedBytes := func() (size int) {
		for _, it := range must(db.prefixed(folders, nil)) {
			size += len(it.value)
		}
		return size
	}
	save(t, db, entries...)
	whole, records := storedBytes(), countFolders(t, db)

	entries[9000].Hash = keyOf(-1).Hash
	save(t, db, entries...)
	save(t, db, slices.Delete(entries, 100, 101)...)
	equal(t, countFolders(t, db), records+4)
	if added := storedBytes() - whole; added > whole/20 {
		t.Errorf("two edits added %d bytes to %d", added, whole)
	}
}

func TestTopContentsTallyWhatIsNotRead(t *testing.T) {
	db := newDB(t)
	stale := entryAt("a/b/c/stale", 1)
	stale.Failed = "refused"
	entries := append(wideFolder(2*widestFolder), stale, entryAt("a/x", 2), entryAt("top", 3), record.Entry{Path: "a/b/logo", Skipped: "binary"})
	scan := record.Scan{Root: "/repo"}
	ok(t, db.SaveScan(&scan, entries, record.Summary{Path: "a", Text: "A"}, record.Summary{Path: "a/b", Text: "B"}, record.Summary{Path: "wide", Text: "W"}))

	top := must(db.TopContents(scan.Snapshot, "", 1))
	equal(t, top.Entries, []record.Entry{entryAt("top", 3)})
	equal(t, top.Unread, []UnreadFolder{{"a", Tally{Files: 3, Skipped: 1, Children: 2, HasStale: true}}, {"wide", Tally{Files: 2 * widestFolder, Children: 2 * widestFolder}}})
	equal(t, top.Summaries, map[string]record.Summary{"a": {Path: "a", Text: "A"}, "wide": {Path: "wide", Text: "W"}})

	inner := must(db.TopContents(scan.Snapshot, "a", 2))
	equal(t, len(inner.Entries), 2)
	equal(t, inner.Unread, []UnreadFolder{{"a/b/c", Tally{Files: 1, Children: 1, HasStale: true}}})
}

func TestTopContentsNameADamagedFolderThatTheyDoNotRead(t *testing.T) {
	db := newDB(t)
	snapshot := save(t, db, entryAt("a/x", 1), entryAt("top", 2))
	children, _ := parseFolder(must(db.content(folders, snapshot[:])))
	spoil(t, db, folders, children[0].Folder[:])
	_, err := db.TopContents(snapshot, "", 1)
	failsWith(t, err, `folder "./a/" is missing or damaged; run irisd db repair`)
}
