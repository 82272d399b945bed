// Package walk lists and reads the files of a folder, or of a git revision.
//
// A folder's files are those of `git ls-files -co --exclude-standard` that are
// on disk. Ignore files count in the same way outside a repository, and when git
// is missing or refuses one; only files that are both tracked and ignored are
// then left out. A target that an outer ignore file covers is walked as a
// plain folder, since the user named it.
//
// Links, special files, submodules and repositories nested in a repository
// are listed with a reason, and never followed or entered. Repositories in a
// plain folder are entered, each under its own rules.
//
// A revision's files are all that was committed. They are read from git's
// objects, so no filter or line-end conversion applies.
package walk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// These reasons are the same on disk and in a revision.
const (
	skippedLink      = "symbolic link"
	skippedSubmodule = "submodule; scan it on its own"
)

// skippedUnreadable begins the reason for a file or a folder that cannot be read.
const skippedUnreadable = "unreadable "

// A File is something found in a tree.
type File struct {
	// Path is relative to the root, with forward slashes. It need not be UTF-8.
	Path string
	Size int64
	// Stamp differs whenever the content does. It is empty if only reading tells,
	// as for a file that changed in the two seconds before the walk.
	Stamp string
	// Skipped says why there is nothing to read, if there is not.
	Skipped string
}

// A Tree is the outcome of a walk.
type Tree struct {
	// Root is the target's absolute path, with links resolved, or RootOf a URL.
	Root string
	// NamedFrom is the current folder, if the target was a relative path.
	NamedFrom string
	// SingleFile says that Root is a file and not a folder.
	SingleFile bool
	// Commit is the commit that is checked out or was asked for, if any.
	Commit string
	// Uncommitted says that something at or below Root differs from Commit: it is
	// modified, staged, deleted, or untracked and among Files.
	Uncommitted bool
	// Files are sorted bytewise by path.
	Files []File
	// Warnings say where git could not be asked about the files that it tracks.
	Warnings []string

	source source
	// compared is nil for a revision, and for files that have no commit.
	compared *comparison
}

// A source holds the content of a tree's files. It is safe for concurrent use.
type source interface {
	read(path string, limit int) ([]byte, error)
	close() error
}

// Open walks target, which is a folder or a single file. The tree of a single
// file holds its base name, whatever the ignore files say.
func Open(ctx context.Context, target string) (*Tree, error) {
	root, info, err := locate(target)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("%s: %w; check the path, which must name a folder or a file", target, fs.ErrNotExist)
	} else if err != nil {
		return nil, unreadable(target, err)
	}

	tree := &Tree{Root: root, SingleFile: !info.IsDir()}
	if !filepath.IsAbs(target) {
		tree.NamedFrom, _, _ = locate(".") // it was found just now, for the target
	}
	dir, name := splitTarget(root, info)
	tree.source, err = openDisk(dir)
	if err != nil {
		return nil, unreadable(target, err)
	}

	w := newWalker()
	start := w.start(ctx, dir)
	var compared *comparison
	if start.scope.commit != "" {
		compared = startComparison(ctx, start, name)
	}
	if info.IsDir() {
		w.walk(ctx, start)
	} else {
		w.files = []File{describe(root, name, info, w.began)}
	}
	slices.SortFunc(w.files, func(a, b File) int { return strings.Compare(a.Path, b.Path) })
	slices.Sort(w.warnings)
	tree.Commit = start.scope.commit
	tree.Files = w.files
	tree.Warnings = w.warnings
	tree.compared = compared
	if compared != nil {
		tree.Uncommitted, err = compared.differs(ctx, tree)
		if err != nil {
			tree.Warnings = append(tree.Warnings, fmt.Sprintf("%v; uncommitted edits go unnoticed until git can read the repository", err))
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, errors.Join(err, tree.Close())
	}
	return tree, nil
}

// Read returns at most limit bytes from the start of a file. It is safe for
// concurrent use. It fails, and does not block, if a link or a special file
// has taken the place of any part of path since the walk.
func (t *Tree) Read(path string, limit int) ([]byte, error) {
	data, err := t.source.read(path, limit)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, cause(err))
	}
	return data, nil
}

// DropListing frees Files, and git's index, for a caller that has taken what it needs from
// them. Files can still be read, but changes can no longer be listed.
func (t *Tree) DropListing() {
	t.Files = nil
	t.compared = nil
}

// Close releases the tree. No Read may be under way.
func (t *Tree) Close() error { return t.source.close() }

// splitTarget returns the folder to read from and, for a single file, its name there.
func splitTarget(root string, info fs.FileInfo) (dir, name string) {
	if info.IsDir() {
		return root, ""
	}
	return filepath.Dir(root), filepath.Base(root)
}

func locate(target string) (root string, info fs.FileInfo, err error) {
	info, err = os.Stat(target)
	if err != nil {
		return "", nil, err
	}
	if !filepath.IsAbs(target) {
		// Joining would cancel ".." against a link before it is resolved.
		cwd, err := os.Getwd()
		if err != nil {
			return "", nil, err
		}
		target = cwd + string(filepath.Separator) + target
	}
	root, err = filepath.EvalSymlinks(target)
	return root, info, err
}

func unreadable(target string, err error) error {
	return fmt.Errorf("cannot read %s: %w; check the path and its permissions", target, cause(err))
}

// cause strips the operation and the absolute path from a file system error.
func cause(err error) error {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		return pathErr.Err
	}
	return err
}
