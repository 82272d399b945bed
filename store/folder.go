package store

import (
	"encoding/binary"
	"strings"

	"irisd/internal/record"
	"irisd/internal/record/varint"
)

// folderMark begins a folder's record. Folders are binary because JSON would be
// too slow: every scan reads and encodes all those of its root.
const folderMark = "dir"

// A child is a file, a subfolder or a piece in a folder's record, or else the folder's
// own summary. Its Path is only a name.
type child struct {
	record.Entry
	// Folder is the key of a subfolder's record, or of a piece's.
	Folder record.Key
	// IsPiece says that Folder holds a run of this folder's own children, the first
	// of which has Path as its sortName.
	IsPiece bool
	// Tally is zero for a subfolder that was stored in format 1.
	Tally   Tally
	Summary *record.Summary
}

// A Tally sums up all that is below a folder, so that a listing need not read it.
type Tally struct {
	// Files includes those that are Skipped.
	Files, Skipped int
	// Children counts only its own files and subfolders.
	Children int
	// HasStale says that some result or summary is stale.
	HasStale bool
}

// add counts a file or a subfolder.
func (t *Tally) add(c *child) {
	below := c.Tally
	if !c.hasRecord() {
		below = Tally{Files: 1, HasStale: c.HasResult() && c.Failed != ""}
	}
	if c.Skipped != "" {
		below.Skipped = 1
	}
	t.Children++
	t.Files += below.Files
	t.Skipped += below.Skipped
	t.HasStale = t.HasStale || below.HasStale
}

// hasRecord reports whether the child is a subfolder or a piece.
func (c *child) hasRecord() bool { return !c.Folder.IsZero() }

// sortName returns what orders a file or a subfolder as the full paths are ordered.
func (c *child) sortName() string {
	if c.hasRecord() {
		return c.Path + "/"
	}
	return c.Path
}

// A child's first byte says what it is, and which fields follow.
const (
	childIsSummary = 1 << iota
	childIsFolder
	childHasKeys
	childIsFromModel
	childIsStale
	childHasFailed
	childIsPiece

	childHasTally = childHasKeys
)

func appendChild(b []byte, c *child) []byte {
	if s := c.Summary; s != nil {
		b = append(b, childIsSummary|flagIf(s.Stale, childIsStale)|flagIf(s.Failed, childHasFailed))
		b = varint.AppendTexts(b, s.Text, s.Analyst)
		return append(b, s.Inputs[:]...)
	}
	if c.IsPiece {
		b = varint.AppendTexts(append(b, childIsPiece), c.Path)
		return append(b, c.Folder[:]...)
	}
	if c.hasRecord() {
		b = append(b, childIsFolder|childHasTally|flagIf(c.Tally.HasStale, childIsStale))
		b = varint.AppendTexts(b, c.Path)
		b = append(b, c.Folder[:]...)
		for _, count := range []int{c.Tally.Files, c.Tally.Skipped, c.Tally.Children} {
			b = binary.AppendUvarint(b, uint64(count))
		}
		return b
	}
	hasKeys := c.Hash != record.Hash{} || !c.Outline.IsZero() || !c.Result.IsZero()
	b = append(b, flagIf(hasKeys, childHasKeys)|flagIf(c.FromModel, childIsFromModel))
	b = varint.AppendTexts(b, c.Path, c.Language, c.Skipped, failureText(&c.Entry))
	if hasKeys {
		b = append(b, c.Hash[:]...)
		b = append(b, c.Outline[:]...)
		b = append(b, c.Result[:]...)
	}
	return b
}

func flagIf(set bool, flag byte) byte {
	if set {
		return flag
	}
	return 0
}

// parseFolder returns a folder's children, and false if content is no whole folder.
func parseFolder(content []byte) (children []child, ok bool) {
	rest, ok := strings.CutPrefix(string(content), folderMark)
	r := varint.Reader[string]{Rest: rest}
	for ok && r.More() {
		children = append(children, readChild(&r))
	}
	return children, ok && !r.Broken
}

// parseSummary returns the summary in a folder's record, or nil, without reading the other children.
func parseSummary(content []byte) *record.Summary {
	return readChild(&varint.Reader[string]{Rest: strings.TrimPrefix(string(content), folderMark)}).Summary
}

func readChild(r *varint.Reader[string]) (c child) {
	flags := r.Number()
	switch {
	case flags&childIsSummary != 0:
		c.Summary = &record.Summary{Text: r.Text(), Analyst: r.Text()}
		c.Summary.Stale = flags&childIsStale != 0
		c.Summary.Failed = flags&childHasFailed != 0
		r.Fill(c.Summary.Inputs[:])
	case flags&(childIsFolder|childIsPiece) != 0:
		c.IsPiece = flags&childIsPiece != 0
		c.Path = r.Text()
		r.Fill(c.Folder[:])
		if flags&childHasTally != 0 {
			c.Tally = Tally{Files: int(r.Number()), Skipped: int(r.Number()), Children: int(r.Number())}
			c.Tally.HasStale = flags&childIsStale != 0
		}
	default:
		c.Entry = record.Entry{Path: r.Text(), Language: r.Text(), Skipped: r.Text(), Failed: r.Text()}
		c.FromModel = flags&childIsFromModel != 0
		c.Pending = strings.HasPrefix(c.Failed, pendingPrefix)
		if flags&childHasKeys != 0 {
			r.Fill(c.Hash[:])
			r.Fill(c.Outline[:])
			r.Fill(c.Result[:])
		}
	}
	return c
}
