package links

// This file holds what a language may ask about the snapshot's paths and manifests.

import (
	"iter"
	"path"
	"slices"
	"strings"

	"irisd/internal/record"
)

// fileAt returns the namespace of the file at a path, or the unknown value.
func (r *resolver) fileAt(filePath string) value {
	if !r.hasFile(filePath) {
		return value{}
	}
	f := r.file(filePath)
	r.load(f)
	return f.top().value()
}

func (r *resolver) hasFile(filePath string) bool {
	r.lookups.note(lookupOf(amongPaths, filePath))
	return r.file(filePath) != nil
}

// hasFolder reports whether any file lies below a folder.
func (r *resolver) hasFolder(folder string) bool {
	r.lookups.note(lookupOf(amongFolders, folder))
	return r.catalog.hasFolder(folder)
}

// hasSpace reports whether any file shares something in a space.
func (r *resolver) hasSpace(name string) bool {
	d := digestOf(name)
	r.lookups.note(spaceLookup(d))
	return r.hasGroup(d)
}

func spaceLookup(d digest) lookup { return lookupIn(d, amongSpaces) }

// pathsNamed returns, sorted, the paths that end in a base name such as "go.mod".
func (r *resolver) pathsNamed(baseName string) []string {
	r.lookups.note(lookupOf(amongBaseNames, baseName))
	paths, isKnown := r.byBaseName[baseName]
	if !isKnown {
		for _, m := range r.members(baseNameGroup(baseName)) {
			paths = append(paths, m.Path)
		}
		r.byBaseName[baseName] = paths
	}
	return paths
}

// manifest returns the text of a file that is not linked itself, such as tsconfig.json, or "".
func (r *resolver) manifest(filePath string) string {
	if !r.hasFile(filePath) || r.file(filePath).isLinked() {
		return ""
	}
	text, _ := r.source(r.file(filePath))
	return text
}

// manifests yields the folder and the text of each manifest with a base name.
func (r *resolver) manifests(baseName string) iter.Seq2[string, string] {
	return func(yield func(folder, text string) bool) {
		for _, filePath := range r.pathsNamed(baseName) {
			text, _ := r.source(r.file(filePath))
			if !yield(record.FolderOf(filePath), text) {
				return
			}
		}
	}
}

// join is path.Join, but gives "" for the root. A path above the root begins with "..", and names no file.
func join(elements ...string) string {
	if joined := path.Join(elements...); joined != "." {
		return joined
	}
	return ""
}

// isAmongTests reports whether a folder lies among tests, where a project is only their data.
func isAmongTests(folder string) bool {
	return slices.ContainsFunc(strings.Split(folder, "/"), func(name string) bool {
		return name == "test" || name == "tests" || name == "testing" || name == "testdata" || name == "fixtures"
	})
}
