package prompts

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"

	"irisd/internal/query"
	"irisd/internal/record"
	"irisd/store"
)

// A Line is all that is known of where one line of a file has been.
type Line struct {
	// Path is a full path. Hash and Text are of the file as it was last scanned,
	// with secrets masked, and are missing if no scan has read it.
	Path string      `json:"path"`
	Line int         `json:"line"`
	Hash record.Hash `json:"hash,omitzero"`
	Text string      `json:"text"`
	// Changed says that the file on disk has other content, and Gone that it was
	// deleted. Neither is set for a file of a git URL.
	Changed bool `json:"changed"`
	Gone    bool `json:"gone,omitempty"`

	Sent     bool      `json:"sent"`
	Requests []Sending `json:"requests"`
}

// FindLine returns the requests that held a line of a file as it was last
// scanned, newest first. The target is a path on this machine or in a root. It
// need not be in the latest scan: it may be deleted, ignored, or from a killed scan.
func FindLine(db *store.DB, target string, line int) (*Line, error) {
	root, entry, absent, err := locateEntry(db, target)
	if err != nil {
		return nil, err
	}
	l, err := lineageOf(db, root, entry)
	if err != nil {
		return nil, err
	}
	onDisk, readErr := hashOnDisk(l.path)
	if !l.wasRead() && readErr == nil {
		// No scan has read it here, but it may be a copy of a file that one has.
		if _, err := db.Source(onDisk); err == nil {
			entry.Hash = onDisk
			entry.Failed = ""
			l, err = lineageOf(db, root, entry)
			if err != nil {
				return nil, err
			}
		}
	}
	if !l.wasRead() && absent != nil {
		return nil, absent
	}
	found := &Line{Path: l.path, Line: line, Hash: l.current, Requests: []Sending{}}
	if l.wasRead() {
		if err := l.search(found); err != nil {
			return nil, err
		}
	}
	found.Sent = len(found.Requests) > 0
	found.Changed = readErr == nil && l.wasRead() && onDisk != l.current
	found.Gone = filepath.IsAbs(l.path) && errors.Is(readErr, os.ErrNotExist)
	return found, nil
}

// locateEntry returns a target's entry in the latest scan. If there is none, it
// returns one with only a path, and absent says why.
func locateEntry(db *store.DB, target string) (root string, entry record.Entry, absent, err error) {
	place, err := query.Locate(db, target)
	if missing, ok := errors.AsType[*query.NotScanned](err); ok {
		return record.FolderOf(missing.Path), record.Entry{Path: path.Base(missing.Path)}, err, nil
	} else if err != nil {
		return "", entry, nil, err
	}
	entries, absent := place.Entries()
	switch {
	case absent != nil:
		return place.Scan.Root, record.Entry{Path: place.Path}, absent, nil
	case !place.IsFile(entries):
		return "", entry, nil, fmt.Errorf("%s is a folder; name a file in it", target)
	}
	return place.Scan.Root, entries[0], nil, nil
}

func hashOnDisk(path string) (record.Hash, error) {
	info, err := os.Stat(path)
	if err != nil {
		return record.Hash{}, err
	}
	if !info.Mode().IsRegular() {
		return record.Hash{}, os.ErrInvalid
	}
	file, err := os.Open(path)
	if err != nil {
		return record.Hash{}, err
	}
	defer file.Close()
	digest := sha256.New()
	_, err = io.Copy(digest, file)
	return record.Hash(digest.Sum(nil)), err
}
