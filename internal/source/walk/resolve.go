package walk

import "path/filepath"

// ResolveRoot returns the root that the scans of a path or a git URL record.
// The path need not exist.
func ResolveRoot(target string) string {
	if IsRemote(target) {
		return RootOf(target)
	}
	return RealPath(target)
}

// RealPath makes a path absolute, and follows the links in the part that exists.
func RealPath(path string) string {
	if absolute, err := filepath.Abs(path); err == nil {
		path = absolute
	}
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	dir := filepath.Dir(path)
	if dir == path {
		return path
	}
	return filepath.Join(RealPath(dir), filepath.Base(path))
}
