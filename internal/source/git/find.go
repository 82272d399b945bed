package git

import (
	"context"
	"io/fs"
	"path"
	"strings"
)

// FindFile returns the id of a file in commit, or fs.ErrNotExist. The path
// starts from the repository's folder, and may lead above it.
func (r Repository) FindFile(ctx context.Context, commit, relative string) (string, error) {
	fromTop := path.Clean(r.prefix + relative)
	if strings.HasPrefix(fromTop, "../") {
		return "", fs.ErrNotExist
	}
	out, err := r.git.run(ctx, "ls-tree", "-z", "--full-tree", commit, "--", fromTop)
	if err != nil {
		return "", incomplete(commit, err)
	}
	about, _, _ := strings.Cut(out, "\t")
	fields := strings.Fields(about) // the mode, the type and the id
	if len(fields) != 3 || fields[1] != "blob" {
		return "", fs.ErrNotExist
	}
	return fields[2], nil
}
