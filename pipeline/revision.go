package pipeline

// This file finds what has changed in a folder, so that a model can revise the
// folder's summary without being sent all its children again.

import (
	"path"
	"slices"

	"irisd/internal/record"
	"irisd/stages"
	"irisd/stages/outline"
)

// shrunkFolders returns the folders above each file that is gone. Their summaries may
// tell of that file, so they are written anew.
func (p *previousScan) shrunkFolders() map[string]bool {
	shrunk := map[string]bool{}
	lose := func(old *record.Entry) {
		if !wasChild(old) {
			return
		}
		for dir := range record.Upward(record.FolderOf(old.Path)) {
			shrunk[dir] = true
		}
	}
	for _, f := range p.files {
		if !f.isChild {
			lose(f.last)
		}
	}
	for i := range p.gone {
		lose(&p.gone[i])
	}
	return shrunk
}

// wasChild reports whether the summaries above an earlier entry may tell of it.
func wasChild(old *record.Entry) bool {
	return old.HasResult() && (old.FromModel || classOf(old) == outline.Code)
}

// changedChildren returns the names of a folder's children that are not as the last scan left them.
func (f *Folder) changedChildren() map[string]bool {
	changed := map[string]bool{}
	for _, file := range f.files {
		if file.last.ResultKey() != file.ResultKey() {
			changed[path.Base(file.Path)] = true
		}
	}
	for _, sub := range f.subfolders {
		if sub.Text != sub.previous.Text {
			changed[path.Base(sub.Path)+"/"] = true
		}
	}
	return changed
}

// revisionBy returns what a model can build on, which is only a summary of its own that was up to date.
func (f *Folder) revisionBy(model stages.Model) stages.Revision {
	if f.previous.Analyst != model.Name || f.previous.Stale {
		return stages.Revision{}
	}
	changed := slices.DeleteFunc(f.modelChildren(), func(child record.Child) bool { return !f.changed[child.Name] })
	return stages.Revision{Summary: f.previous.Text, Changed: changed}
}
