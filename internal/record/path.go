package record

import "strings"

// RelativeTo returns the way from a folder down to a path, and whether the path
// is that folder or lies below it. Both are absolute, or both are URLs, or both
// are relative to a root, which is itself the folder "".
func RelativeTo(folder, path string) (relative string, inside bool) {
	if folder == "" {
		return path, true
	}
	folder = strings.TrimSuffix(folder, "/")
	path = strings.TrimSuffix(path, "/")
	if path == folder {
		return "", true
	}
	return strings.CutPrefix(path, folder+"/")
}

// Within reports whether a path is the folder itself or lies below it.
func Within(path, folder string) bool {
	_, inside := RelativeTo(folder, path)
	return inside
}
