package pipeline

// This file gathers what a folder's summary is made from, and digests it.

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"irisd/internal/record"
	"irisd/internal/source/about"
	"irisd/internal/source/secret"
	"irisd/stages"
	"irisd/stages/local"
	"irisd/stages/local/folders"
)

// loadedAtOnce bounds the records in memory.
const loadedAtOnce = 1024

// A folderEvidence is what a file says of the folder that it is in.
type folderEvidence struct {
	statement string
	readme    string // the whole text of one, to which its opening is traced
}

// noEvidence is shared by the files that say nothing, as most do.
var noEvidence = &folderEvidence{}

func (f *File) noteEvidence(text string, parsed *record.Outline) {
	found := folderEvidence{statement: strings.Clone(folders.Statement(f.Path, text, parsed))}
	if about.IsReadme(f.Path) {
		found.readme = text
	}
	f.evidence = noEvidence
	if found != *noEvidence {
		f.evidence = new(found)
	}
}

// loadIntents reads the intents of those of the folders' files that were cached.
func (sc *scan) loadIntents(todo []*Folder) error {
	var unknown []*File
	for _, f := range todo {
		unknown = append(unknown, f.files...)
	}
	unknown = slices.DeleteFunc(unknown, func(f *File) bool { return f.intent != "" })
	return loadEach(unknown, (*File).ResultKey, sc.db.Results, func(f *File, result *record.Result) {
		f.intent = sc.intents.keep(result.Intent)
	})
}

// loadEvidence reads what those of the folders' files that were cached say of them.
func (sc *scan) loadEvidence(todo []*Folder) error {
	var documents, code []*File
	for _, f := range todo {
		documents = append(documents, f.documents...)
		code = append(code, f.files...)
	}
	documents = slices.DeleteFunc(documents, func(f *File) bool { return f.evidence != nil })
	code = slices.DeleteFunc(code, func(f *File) bool { return f.evidence != nil || !folders.MayHavePackageComment(f.Path) })
	hashOf := func(f *File) record.Hash { return f.Hash }
	if err := loadEach(documents, hashOf, sc.db.Sources, func(f *File, text *string) { f.noteEvidence(*text, nil) }); err != nil {
		return err
	}
	return loadEach(code, (*File).OutlineKey, sc.db.Outlines, func(f *File, parsed *record.Outline) { f.noteEvidence("", parsed) })
}

// loadEach calls use for each file whose record is stored.
func loadEach[K, V any](files []*File, keyOf func(*File) K, load func([]K) ([]*V, error), use func(*File, *V)) error {
	for chunk := range slices.Chunk(files, loadedAtOnce) {
		keys := make([]K, len(chunk))
		for i, f := range chunk {
			keys[i] = keyOf(f)
		}
		values, err := load(keys)
		if err != nil {
			return err
		}
		for i, value := range values {
			if value != nil {
				use(chunk[i], value)
			}
		}
	}
	return nil
}

// modelText returns the folder's summary if a model wrote it. A local one may quote
// a manifest, and changes with the README, so no model is shown it.
func (f *Folder) modelText() string {
	if f.Analyst == record.LocalAnalyst {
		return ""
	}
	return f.Text
}

// digestChildren digests all that a model's summary depends on, without loading a result.
func (f *Folder) digestChildren() record.Key {
	inputs := []string{stages.SummaryKey().String(), f.name}
	for _, child := range f.files {
		inputs = append(inputs, path.Base(child.Path), string(child.Hash[:]), string(child.Result[:]))
	}
	for _, sub := range f.subfolders {
		inputs = append(inputs, path.Base(sub.Path), sub.modelText(), string(sub.childInputs[:]))
	}
	return record.KeyOf(inputs...)
}

// digestLocal digests all that a local summary on a basis depends on.
func (f *Folder) digestLocal(basis folders.Basis) record.Key {
	inputs := []string{local.Version, strconv.Itoa(int(basis))}
	for _, document := range f.documents {
		inputs = append(inputs, path.Base(document.Path), string(document.Hash[:]))
	}
	// Among a model's results, a change to the code may bring a stored answer into play.
	if basis == folders.Documents && !f.hasModelResult {
		return record.KeyOf(inputs...)
	}
	inputs = append(inputs, string(f.childInputs[:]), f.Path, strconv.FormatBool(f.hasStrayCode()))
	for _, file := range f.files {
		inputs = append(inputs, strconv.Itoa(file.weight))
	}
	for _, sub := range f.subfolders {
		inputs = append(inputs, string(sub.Inputs[:]), strconv.Itoa(sub.weight))
	}
	return record.KeyOf(inputs...)
}

// matchPrevious reports whether the last scan's summary has the inputs that it would
// have now. A local summary's basis is part of those, and so is found again here.
func (f *Folder) matchPrevious() (basis folders.Basis, matches bool) {
	if f.previous.Analyst != record.LocalAnalyst {
		return folders.Child, f.previous.Inputs == f.childInputs
	}
	for _, basis := range [...]folders.Basis{folders.List, folders.Child, folders.Documents} {
		if f.previous.Inputs == f.digestLocal(basis) {
			return basis, true
		}
	}
	return folders.Child, false
}

// hasStrayCode reports whether code is a small part of the folder, as a script among documents is.
func (f *Folder) hasStrayCode() bool { return f.codeBelow*8 < f.allBelow }

func (f *File) asChild() record.Child {
	child := record.Child{Name: secret.Mask(path.Base(f.Path))}
	if f.evidence != nil {
		child.Statement = f.evidence.statement
	}
	return child
}

// localChildren returns what the local analyst's summary is made from.
func (f *Folder) localChildren() []record.Child {
	var children []record.Child
	for _, document := range f.documents {
		children = append(children, document.asChild())
	}
	if f.hasStrayCode() {
		return children
	}
	for _, file := range f.files {
		child := file.asChild()
		child.Intent = file.intent
		child.Weight = file.weight
		children = append(children, child)
	}
	for _, sub := range f.subfolders {
		name := secret.Mask(path.Base(sub.Path)) + "/"
		children = append(children, record.Child{Name: name, Intent: sub.Text, Weight: sub.weight, IsList: sub.basis == folders.List})
	}
	return children
}

// modelChildren returns the children that a model is told of.
func (f *Folder) modelChildren() []record.Child {
	var children []record.Child
	for _, file := range f.files {
		children = append(children, record.Child{Name: path.Base(file.Path), Intent: file.intent})
	}
	for _, sub := range f.subfolders {
		if text := sub.modelText(); text != "" {
			children = append(children, record.Child{Name: path.Base(sub.Path) + "/", Intent: text})
		}
	}
	return children
}

// readme returns the folder's first README that has an opening and is up to date.
func (f *Folder) readme() stages.Readme {
	for _, d := range f.documents {
		if about.IsReadme(d.Path) && d.Failed == "" && d.evidence != nil && d.evidence.statement != "" {
			return stages.Readme{Path: d.Path, Hash: d.Hash, Text: d.evidence.readme, Opening: d.evidence.statement}
		}
	}
	return stages.Readme{}
}
