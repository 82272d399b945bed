package store

import (
	"encoding/binary"
	"strings"

	"irisd/internal/record"
)

// folderMark begins a folder's record. Every scan reads and makes all the
// folders of its root, which is why they are not JSON.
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
	childIsPaid
	childIsStale
	childHasFailed
)

func appendChild(b []byte, c *child) []byte {
	if s := c.Summary; s != nil {
		b = append(b, childIsSummary|flagIf(s.Stale, childIsStale)|flagIf(s.Failed, childHasFailed))
		return append(appendTexts(b, s.Text, s.Analyst), s.Inputs[:]...)
	}
	if c.isFolder() {
		return append(appendTexts(append(b, childIsFolder), c.Path), c.Folder[:]...)
	}
	hasKeys := c.Hash != record.Hash{} || !c.Outline.IsZero() || !c.Result.IsZero()
	b = append(b, flagIf(hasKeys, childHasKeys)|flagIf(c.FromModel, childIsPaid))
	b = appendTexts(b, c.Path, c.Language, c.Skipped, failureText(&c.Entry))
	if hasKeys {
		b = append(append(append(b, c.Hash[:]...), c.Outline[:]...), c.Result[:]...)
	}
	return b
}

func flagIf(set bool, flag byte) byte {
	if set {
		return flag
	}
	return 0
}

func appendTexts(b []byte, texts ...string) []byte {
	for _, text := range texts {
		b = append(binary.AppendUvarint(b, uint64(len(text))), text...)
	}
	return b
}

// decodeFolder returns the children in v, and false if it holds no folder.
func decodeFolder(v value) ([]child, bool) {
	content, _ := v.content()
	return parseFolder(content)
}

func parseFolder(content []byte) (children []child, ok bool) {
	var r folderReader
	if r.rest, ok = strings.CutPrefix(string(content), folderMark); !ok {
		return nil, false
	}
	for r.rest != "" {
		children = append(children, r.child())
	}
	return children, !r.short
}

// A folderReader hands out parts of one string, and empty ones past its end.
type folderReader struct {
	rest  string
	short bool
}

func (r *folderReader) child() (c child) {
	switch flags := r.take(1)[0]; {
	case flags&childIsSummary != 0:
		c.Summary = &record.Summary{Text: r.text(), Analyst: r.text(), Stale: flags&childIsStale != 0, Failed: flags&childHasFailed != 0}
		r.fill(c.Summary.Inputs[:])
	case flags&childIsFolder != 0:
		c.Path = r.text()
		r.fill(c.Folder[:])
	default:
		c.Entry = record.Entry{Path: r.text(), Language: r.text(), Skipped: r.text(), Failed: r.text(), FromModel: flags&childIsPaid != 0}
		c.Pending = strings.HasPrefix(c.Failed, pendingPrefix)
		if flags&childHasKeys != 0 {
			r.fill(c.Hash[:])
			r.fill(c.Outline[:])
			r.fill(c.Result[:])
		}
	}
	return c
}

func (r *folderReader) take(n uint64) (part string) {
	if n > uint64(len(r.rest)) {
		r.rest, r.short = "", true
		return ""
	}
	part, r.rest = r.rest[:n], r.rest[n:]
	return part
}

func (r *folderReader) fill(field []byte) { copy(field, r.take(uint64(len(field)))) }

func (r *folderReader) text() string {
	length, size := binary.Uvarint([]byte(r.rest[:min(len(r.rest), binary.MaxVarintLen64)]))
	if size <= 0 {
		r.rest, r.short = "", true
		return ""
	}
	r.rest = r.rest[size:]
	return r.take(length)
}
