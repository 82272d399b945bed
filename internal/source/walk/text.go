package walk

import "io/fs"

// OfText returns a tree of one file that is held in memory. Neither root nor
// name is looked for on disk.
func OfText(root, name, content string) *Tree {
	return &Tree{Root: root, Files: []File{{Path: name, Size: int64(len(content))}}, source: text{name, content}}
}

type text struct{ name, content string }

func (t text) read(path string, limit int) ([]byte, error) {
	if path != t.name {
		return nil, fs.ErrNotExist
	}
	return []byte(t.content[:min(limit, len(t.content))]), nil
}

func (text) close() error { return nil }
