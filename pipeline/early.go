package pipeline

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"irisd/internal/record"
)

// Each summary waits for those below it, so a deep tree would leave the model
// nearly idle at the end of a scan. Instead, a folder that is new throughout is
// asked about as soon as its last child is done. That only fills the second
// cache: summarize still decides what each folder gets.

// deepestFirst puts first the files that the longest chains of summaries wait
// for. The files of a folder stay together.
func deepestFirst(a, b *file) int {
	return cmp.Compare(strings.Count(b.Path, "/"), strings.Count(a.Path, "/"))
}

// earlyFolders holds folders by path. It is nil in a scan that asks for no summaries.
type earlyFolders map[string]*folder

func (r *run) earlyFolders() earlyFolders {
	if r.model == nil || r.tree.SingleFile {
		return nil
	}
	folders := earlyFolders{}
	for _, f := range slices.Concat(foldersByHeight(r.files, func(f *file) bool { return f.outcome != skipped })...) {
		f.awaited.Store(int32(len(f.files) + len(f.subfolders)))
		folders[f.Path] = f
	}
	return folders
}

// summarizeEarly asks about the folders that waited only for a file.
func (r *run) summarizeEarly(ctx context.Context, folders earlyFolders, done *file, t *task) {
	for f := folders[record.FolderOf(done.Path)]; f != nil && f.awaited.Add(-1) == 0; f = f.parent {
		var err error
		if f.Text, err = r.model.Summarize(ctx, f.Path+"/", f.children(), t.ask); err != nil {
			return // summarize tries again, and reports it
		}
	}
}
