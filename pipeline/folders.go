package pipeline

import (
	"path"
	"slices"

	"irisd/internal/record"
	"irisd/internal/secret"
)

// A folder is one that holds a result, at any depth.
type folder struct {
	record.Summary
	files      []*file
	subfolders []*folder
	height     int // 0 for one without subfolders
	size       int // the files below it
}

// foldersByHeight returns the folders of the files that count in levels, each
// folder in a later level than its subfolders.
func foldersByHeight(files []*file, counts func(*file) bool) [][]*folder {
	byPath := map[string]*folder{}
	var parentsFirst []*folder
	var folderAt func(dir string) *folder
	folderAt = func(dir string) *folder {
		if byPath[dir] == nil {
			f := &folder{Summary: record.Summary{Path: dir}}
			if dir != "" {
				parent := folderAt(record.FolderOf(dir))
				parent.subfolders = append(parent.subfolders, f)
			}
			byPath[dir], parentsFirst = f, append(parentsFirst, f)
		}
		return byPath[dir]
	}
	for _, f := range files {
		if counts(f) {
			parent := folderAt(record.FolderOf(f.Path))
			parent.files = append(parent.files, f)
		}
	}
	var levels [][]*folder
	for _, f := range slices.Backward(parentsFirst) {
		f.size = len(f.files)
		for _, sub := range f.subfolders {
			f.height, f.size = max(f.height, sub.height+1), f.size+sub.size
		}
		if f.height == len(levels) {
			levels = append(levels, nil)
		}
		levels[f.height] = append(levels[f.height], f)
	}
	return levels
}

// children returns what the folder's summary is made from.
func (f *folder) children() []record.Child {
	var children []record.Child
	for _, child := range f.files {
		children = append(children, record.Child{Name: secret.Mask(path.Base(child.Path)), Intent: child.intent, Files: 1})
	}
	for _, sub := range f.subfolders {
		children = append(children, record.Child{Name: secret.Mask(path.Base(sub.Path)) + "/", Intent: sub.Text, Files: sub.size})
	}
	return children
}

// allPaid reports whether a model worded every child as it is now.
func (f *folder) allPaid() bool {
	return !slices.ContainsFunc(f.files, func(child *file) bool { return !child.Paid || child.Failed != "" }) &&
		!slices.ContainsFunc(f.subfolders, func(sub *folder) bool { return sub.Analyst == record.LocalAnalyst || sub.Stale })
}
