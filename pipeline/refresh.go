package pipeline

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"irisd/internal/record"
)

// refreshPaths are the files and folders of a tree that the model is to be asked
// about again. The tree's top is "".
type refreshPaths []string

// markRefresh marks the files at or below the targets. An absolute target that
// lies outside the root may be meant for another scan, and is passed over.
func markRefresh(files []*File, root string, targets []string) (refreshPaths, error) {
	root = strings.TrimSuffix(root, "/")
	var paths refreshPaths
	for _, target := range targets {
		below, inside := strings.CutPrefix(target, root+"/")
		switch {
		case inside:
			paths = append(paths, below)
		case record.Within(root, strings.TrimSuffix(target, "/")):
			paths = append(paths, "")
		case !path.IsAbs(target):
			paths = append(paths, strings.TrimPrefix(path.Clean("/"+target), "/"))
		}
	}
	for _, top := range paths {
		found := false
		for _, f := range files {
			if !f.isSettled() && record.Within(f.Path, top) {
				f.refresh = true
				found = true
			}
		}
		if !found {
			return nil, fmt.Errorf("%s has nothing to refresh at %q; check the path, and that it is not ignored or excluded", root, top)
		}
	}
	return paths, nil
}

// cover reports whether a folder is itself to be asked about again.
func (r refreshPaths) cover(folder string) bool {
	return slices.ContainsFunc(r, func(top string) bool { return record.Within(folder, top) })
}

// touch reports whether anything in a folder is.
func (r refreshPaths) touch(folder string) bool {
	return r.cover(folder) || slices.ContainsFunc(r, func(top string) bool { return record.Within(top, folder) })
}
