package nightly

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"irisd/internal/record"
	"irisd/internal/source/role"
	"irisd/internal/source/rules"
	"irisd/internal/source/walk"
	"irisd/stages"
	"irisd/stages/outline"
)

// A treeState is the files that a scan would walk, by their absolute paths. A
// watcher compares two of them to tell whether the source has changed.
type treeState struct {
	top   string
	files map[string]fileState
}

type fileState struct {
	size  int64
	stamp string
	// hash is zero for a file whose changes cause no run.
	hash record.Hash
}

// mayBeSource reports whether a write to the file could change a scan.
func (f fileState) mayBeSource(path string) bool {
	return f.hash != record.Hash{} || f.size == 0 || outline.Detect(path, func() string { return "" }) != nil
}

// readTreeState walks root. It reads only the files whose stamps are not those in last.
func readTreeState(ctx context.Context, root string, generated bool, last map[string]fileState) (*treeState, error) {
	tree, err := walk.Open(ctx, root)
	if err != nil {
		return nil, err
	}
	defer tree.Close()
	s := &treeState{top: tree.Root, files: map[string]fileState{}}
	if tree.SingleFile {
		s.top = filepath.Dir(tree.Root)
	}
	for _, f := range tree.Files {
		if f.Skipped != "" || ctx.Err() != nil {
			continue
		}
		path := filepath.Join(s.top, f.Path)
		state := last[path]
		if f.Stamp == "" || f.Stamp != state.stamp {
			state = fileState{size: f.Size, stamp: f.Stamp, hash: hashOf(tree, f, generated)}
		}
		s.files[path] = state
	}
	return s, ctx.Err()
}

func hashOf(tree *walk.Tree, f walk.File, generated bool) record.Hash {
	read := func(limit int) ([]byte, error) { return tree.Read(f.Path, limit) }
	if name := filepath.Base(f.Path); name == rules.FileName || name == rules.AttributesFileName {
		raw, _ := read(rules.MaxFileSize) // The scan will report an unreadable file.
		return record.HashOf(raw)
	}
	loaded, err := stages.Load(f.Path, f.Size, read, stages.Hints{Generated: generated})
	// Data and text of no known kind may be a log, even the server's own, which would never let it rest.
	if err != nil || role.IsData(f.Path) || loaded.Language == outline.PlainText {
		return record.Hash{}
	}
	return loaded.Hash
}

// hashes returns those of the files that a scan would analyse.
func (s *treeState) hashes() map[string]record.Hash {
	hashes := map[string]record.Hash{}
	for path, state := range s.files {
		if state.hash != (record.Hash{}) {
			hashes[path] = state.hash
		}
	}
	return hashes
}

// folders returns the folders to watch: those that lead to a file, and their
// subfolders, in which source may yet appear.
func (s *treeState) folders() map[string]bool {
	used := map[string]bool{s.top: true}
	for path := range s.files {
		for dir := filepath.Dir(path); !used[dir]; dir = filepath.Dir(dir) {
			used[dir] = true
		}
	}
	// A subfolder in which the walk found nothing is either empty or ignored. If
	// it holds a file it must be ignored, and the folders below it are left out.
	all := map[string]bool{}
	var visit func(dir string, depthLeft int)
	visit = func(dir string, depthLeft int) {
		all[dir] = true
		entries, _ := os.ReadDir(dir) // The folder may have been deleted.
		isFile := func(e fs.DirEntry) bool { return !e.IsDir() }
		if !used[dir] {
			if depthLeft == 0 || slices.ContainsFunc(entries, isFile) {
				return
			}
			depthLeft--
		}
		for _, entry := range entries {
			if entry.IsDir() && entry.Name() != ".git" {
				visit(filepath.Join(dir, entry.Name()), depthLeft)
			}
		}
	}
	const emptyDepth = 8
	visit(s.top, emptyDepth)
	return all
}
