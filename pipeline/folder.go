package pipeline

// This file joins the files of a snapshot into folders.

import (
	"path"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/source/secret"
	"irisd/stages/local/folders"
)

// A Folder is one that holds a result, at any depth.
type Folder struct {
	record.Summary
	name       string
	files      []*File
	subfolders []*Folder
	height     int // 0 for one without subfolders
	weight     int // of the code below it
	// allBelow counts the files below it, and codeBelow those of them that are code.
	allBelow, codeBelow int
	hasCode             bool
	// hasModelResult says that a model analysed some file below it.
	hasModelResult bool
	// documents are its README and manifests, whether or not they are among its files.
	documents []*File

	childInputs record.Key    // all that a model's summary depends on
	basis       folders.Basis // of a local summary

	previous record.Summary // the last scan's, if there is one
	refresh  bool           // the model is to be asked again
	// changed names the children that are new or have changed since the previous
	// summary. It is nil if that summary is nothing to build on.
	changed map[string]bool
}

// keepOnlyCode leaves a folder that has any code with only that as its children. A
// model is then asked nothing when its documents and settings change.
func (f *Folder) keepOnlyCode(isCode func(*File) bool) {
	files, _ := partition(f.files, isCode)
	subfolders, _ := partition(f.subfolders, func(sub *Folder) bool { return sub.hasCode })
	f.hasCode = len(files)+len(subfolders) > 0
	if f.hasCode {
		f.files = files
		f.subfolders = subfolders
	}
	for _, file := range f.files {
		file.isChild = true
	}
}

// measure sums up what is below the folder, once its subfolders are measured.
func (f *Folder) measure() {
	f.allBelow = len(f.files)
	for _, file := range f.files {
		if file.weight > 0 {
			f.weight += file.weight
			f.codeBelow++
		}
		f.hasModelResult = f.hasModelResult || file.FromModel
	}
	for _, sub := range f.subfolders {
		f.weight += sub.weight
		f.allBelow += sub.allBelow
		f.codeBelow += sub.codeBelow
		f.hasModelResult = f.hasModelResult || sub.hasModelResult
	}
}

// foldersByHeight returns the folders in levels, each in a later level than its subfolders.
func foldersByHeight(root string, files []*File, isCode func(*File) bool) [][]*Folder {
	byPath := map[string]*Folder{}
	var parentsFirst []*Folder
	var folderAt func(dir string) *Folder
	folderAt = func(dir string) *Folder {
		if byPath[dir] != nil {
			return byPath[dir]
		}
		name := strings.TrimSuffix(path.Base(path.Join(root, dir)), ".git")
		f := &Folder{Summary: record.Summary{Path: dir}, name: secret.Mask(name)}
		if dir != "" {
			parent := folderAt(record.FolderOf(dir))
			parent.subfolders = append(parent.subfolders, f)
		}
		byPath[dir] = f
		parentsFirst = append(parentsFirst, f)
		return f
	}
	for _, f := range files {
		if f.HasResult() {
			parent := folderAt(record.FolderOf(f.Path))
			parent.files = append(parent.files, f)
			if folders.IsDocument(f.Path) {
				parent.documents = append(parent.documents, f)
			}
		}
	}

	var levels [][]*Folder
	for _, f := range slices.Backward(parentsFirst) {
		f.measure()
		f.keepOnlyCode(isCode)
		for _, sub := range f.subfolders {
			f.height = max(f.height, sub.height+1)
		}
		if f.height == len(levels) {
			levels = append(levels, nil)
		}
		levels[f.height] = append(levels[f.height], f)
	}
	return levels
}
