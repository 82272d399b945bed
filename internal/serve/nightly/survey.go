package nightly

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"irisd/internal/record"
	"irisd/internal/source/rules"
	"irisd/internal/source/walk"
	"irisd/stages"
	"irisd/stages/outline"
)

// A survey is the files that a scan would walk, by their absolute paths.
type survey struct {
	top   string
	files map[string]fileState
}

type fileState struct {
	size int64
	// modified is zero if it was too recent to show the next change.
	modified time.Time
	// hash is zero for a file whose content means nothing to a scan.
	hash record.Hash
}

// mayBeSource reports whether a write to the file could change a scan.
func (f fileState) mayBeSource(path string) bool {
	return f.hash != record.Hash{} || f.size == 0 || outline.Detect(path, func() string { return "" }) != nil
}

// takeSurvey reads only the files that may differ from the last survey, if any.
func takeSurvey(ctx context.Context, root string, generated bool, last *survey) (*survey, error) {
	tree, err := walk.Open(ctx, root)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	s := &survey{top: tree.Root, files: map[string]fileState{}}
	if tree.SingleFile {
		s.top = filepath.Dir(tree.Root)
	}
	if last == nil {
		last = &survey{}
	}
	for _, f := range tree.Files {
		path := filepath.Join(s.top, f.Path)
		info, err := os.Lstat(path)
		if err != nil || f.Skipped != "" || ctx.Err() != nil {
			continue
		}
		state := last.files[path]
		if state.size != info.Size() || !state.modified.Equal(info.ModTime()) {
			state = fileState{size: info.Size()}
			if time.Since(info.ModTime()) > 2*time.Second {
				state.modified = info.ModTime()
			}
			state.hash = hashOf(tree, f, generated)
		}
		s.files[path] = state
	}
	return s, ctx.Err()
}

func hashOf(tree *walk.Tree, f walk.File, generated bool) record.Hash {
	read := func(limit int) ([]byte, error) { return tree.Read(f.Path, limit) }
	if filepath.Base(f.Path) == rules.FileName {
		raw, _ := read(rules.MaxFileSize) // the scan will say if it cannot be read
		return record.HashOf(raw)
	}
	if loaded, err := stages.Load(f.Path, f.Size, read, generated); err == nil {
		return loaded.Hash
	}
	return record.Hash{}
}

func (s *survey) sameSource(other *survey) bool {
	covers := func(a, b *survey) bool {
		for path, state := range a.files {
			if state.hash != b.files[path].hash {
				return false
			}
		}
		return true
	}
	return covers(s, other) && covers(other, s)
}

// folders returns where source may appear: the folders on the way to a file,
// and the empty ones beside them.
func (s *survey) folders() map[string]bool {
	used := map[string]bool{s.top: true}
	for path := range s.files {
		for dir := filepath.Dir(path); !used[dir]; dir = filepath.Dir(dir) {
			used[dir] = true
		}
	}
	// A walk does not tell an empty folder from an ignored one. So each is
	// watched, but only entered if it holds no file, and then only so far.
	all := map[string]bool{}
	var visit func(dir string, spare int)
	visit = func(dir string, spare int) {
		all[dir] = true
		entries, _ := os.ReadDir(dir) // it may have gone
		isFile := func(e fs.DirEntry) bool { return !e.IsDir() }
		if !used[dir] {
			if spare--; spare < 0 || slices.ContainsFunc(entries, isFile) {
				return
			}
		}
		for _, entry := range entries {
			if entry.IsDir() && entry.Name() != ".git" {
				visit(filepath.Join(dir, entry.Name()), spare)
			}
		}
	}
	const emptyDepth = 8
	visit(s.top, emptyDepth)
	return all
}
