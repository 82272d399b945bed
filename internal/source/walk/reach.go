package walk

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"irisd/internal/source/git"
)

// PassesOver reports whether a walk of the folder root leaves out what is on
// disk at a relative path, because it is ignored or lies in a nested repository.
// Such a path is scanned only when it is named.
func PassesOver(ctx context.Context, root, path string) bool {
	info, err := os.Lstat(filepath.Join(root, path))
	if err != nil {
		return false
	}
	w := newWalker()
	f := w.start(ctx, root)
	names := strings.Split(path, "/")
	for i, name := range names {
		f.readIgnoreFile()
		if i == len(names)-1 && !info.IsDir() {
			return !f.admits(name)
		}
		f = f.child(name)
		if f.tracking() == parent || git.CommonDir(f.abs) == "" {
			continue
		}
		if f.ignored || f.scope.repository {
			return true
		}
		f = w.top(ctx, f.abs)
	}
	return f.ignored
}

// RepositoriesBelow lists the git repositories up to three folders below root,
// whether a walk enters them or not.
func RepositoriesBelow(root string) []string {
	for _, pattern := range []string{"*/.git", "*/*/.git", "*/*/*/.git"} {
		found, _ := fs.Glob(os.DirFS(root), pattern) // the patterns are well-formed
		for i := range found {
			found[i] = filepath.Dir(found[i])
		}
		if len(found) > 0 {
			return found
		}
	}
	return nil
}
