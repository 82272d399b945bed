package store

import (
	"strings"

	"irisd/internal/record"
	"irisd/internal/record/varint"
)

// folderMark begins a folder's record. Folders are binary because JSON would be
// too slow: every scan reads and encodes all those of its root.
const folderMark = "dir"

// A child is a file or a subfolder in a folder's record, or else the folder's
// own summary. Its Path is only a name.
type child struct {
	record.Entry
	Folder  record.Key
	Summary *record.Summary
}

func (c *child) isFolder() bool { return !c.Folder.IsZero() }

// A child's first byte says what it is, and for a file which fields follow.
const (
	childIsSummary = 1 << iota
	childIsFolder
	childHasKeys
	childIsFromModel
	childIsStale
	childHasFailed
)

func appendChild(b []byte, c *child) []byte {
	if s := c.Summary; s != nil {
		b = append(b, childIsSummary|flagIf(s.Stale, childIsStale)|flagIf(s.Failed, childHasFailed))
		b = varint.AppendTexts(b, s.Text, s.Analyst)
		return append(b, s.Inputs[:]...)
	}
	if c.isFolder() {
		b = varint.AppendTexts(append(b, childIsFolder), c.Path)
		return append(b, c.Folder[:]...)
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

func readChild(r *varint.Reader[string]) (c child) {
	flags := r.Number()
	switch {
	case flags&childIsSummary != 0:
		c.Summary = &record.Summary{Text: r.Text(), Analyst: r.Text()}
		c.Summary.Stale = flags&childIsStale != 0
		c.Summary.Failed = flags&childHasFailed != 0
		r.Fill(c.Summary.Inputs[:])
	case flags&childIsFolder != 0:
		c.Path = r.Text()
		r.Fill(c.Folder[:])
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
