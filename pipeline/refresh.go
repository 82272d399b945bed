package pipeline

import (
	"fmt"
	"path"
	"slices"
	"strings"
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
		case within(root, strings.TrimSuffix(target, "/")):
			paths = append(paths, "")
		case !path.IsAbs(target):
			paths = append(paths, strings.TrimPrefix(path.Clean("/"+target), "/"))
		}
	}
	for _, top := range paths {
		found := false
		for _, f := range files {
			if !f.isSettled() && within(f.Path, top) {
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
	return slices.ContainsFunc(r, func(top string) bool { return within(folder, top) })
}

// touch reports whether anything in a folder is.
func (r refreshPaths) touch(folder string) bool {
	return r.cover(folder) || slices.ContainsFunc(r, func(top string) bool { return within(top, folder) })
}

// within reports whether path is folder or lies below it. All lies within "".
func within(path, folder string) bool {
	return folder == "" || strings.HasPrefix(path+"/", folder+"/")
}
