package links

// This file finds the files that Ruby requires.

import (
	"path"
	"strings"

	"irisd/internal/record"
)

func rubyRequire(r *resolver, from *file, feature string) value {
	relative := feature
	if extension := path.Ext(feature); extension != ".rb" && extension != ".rake" {
		relative += ".rb"
	}
	if strings.HasPrefix(feature, ".") {
		return union(missingValue(feature), r.fileAt(join(from.folder(), relative)))
	}
	for folder := range record.Upward(from.folder()) {
		roots := []string{join(folder, "lib")}
		if name := path.Base(join(r.rootName, folder)); name == "lib" || name == "test" || name == "spec" {
			roots = append(roots, folder)
		}
		for _, root := range roots {
			if found := r.fileAt(join(root, relative)); found.isKnown() && found.symbols[0].file != from {
				return found
			}
		}
	}
	gem, _, _ := strings.Cut(feature, "/")
	return union(outsideValue(gem), inOtherGem(r, relative))
}

// inOtherGem finds a file that exactly one gem of the snapshot has.
func inOtherGem(r *resolver, relative string) value {
	var found value
	for _, filePath := range r.pathsNamed(path.Base(relative)) {
		gem, ok := strings.CutSuffix(filePath, "/lib/"+relative)
		if ok && !isAmongTests(record.FolderOf(gem)) && r.hasFile(join(gem, path.Base(gem)+".gemspec")) {
			found = union(found, r.fileAt(filePath))
		}
	}
	return found.unlessAmbiguous()
}
