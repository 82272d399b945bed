package git

import (
	"context"
	"os"
	"path/filepath"
	"strings"
)

// Head returns the commit checked out in the work tree whose top folder is
// top, or "" if there is none yet.
func Head(ctx context.Context, top string) (string, error) {
	return in(top).lookUp(ctx, "rev-parse", "--quiet", "--verify", "HEAD")
}

// An Entry is a path that git tracks. It need not exist on disk.
type Entry struct {
	// Path is relative to the top folder, with forward slashes.
	Path      string
	Submodule bool
}

// Tracked lists the index of the work tree whose top folder is top. A path
// with a merge conflict is listed once.
func Tracked(ctx context.Context, top string) ([]Entry, error) {
	var entries []Entry
	add := func(record string) {
		stage, path, ok := strings.Cut(record, "\t")
		if ok && (len(entries) == 0 || entries[len(entries)-1].Path != path) {
			entries = append(entries, Entry{strings.Clone(path), strings.HasPrefix(stage, "160000")})
		}
	}
	if err := in(top).eachRecord(ctx, add, "ls-files", "-z", "--stage", "--full-name"); err != nil {
		return nil, err
	}
	return entries, nil
}

// IgnoreCase reports whether names in dir are compared without regard to case.
// When git cannot be asked, they are not.
func IgnoreCase(ctx context.Context, dir string) bool {
	value, _ := in(dir).lookUp(ctx, "config", "--bool", "core.ignoreCase")
	return value == "true"
}

// ExcludesFile returns the path of the user's own ignore file, as configured
// for dir. When git cannot be asked, it returns git's default. The file need
// not exist.
func ExcludesFile(ctx context.Context, dir string) string {
	if path, err := in(dir).run(ctx, "config", "--null", "--path", "core.excludesFile"); err == nil {
		return resolve(dir, strings.TrimSuffix(path, "\x00"))
	}
	if config := os.Getenv("XDG_CONFIG_HOME"); config != "" {
		return filepath.Join(config, "git", "ignore")
	}
	if home, err := os.UserHomeDir(); err == nil {
		return filepath.Join(home, ".config", "git", "ignore")
	}
	return ""
}

// CommonDir returns the folder that holds the objects and info/exclude of the
// work tree whose top folder is top, or "" if top is no such folder. It does
// not need git to be installed.
func CommonDir(top string) string { return commonDirOf(privateDir(top)) }

// Top returns the top folder of the work tree that an absolute path lies in, or "".
// The path need not exist, nor git be installed.
func Top(path string) string {
	for CommonDir(path) == "" {
		if path == filepath.Dir(path) {
			return ""
		}
		path = filepath.Dir(path)
	}
	return path
}

// privateDir returns the folder that holds a work tree's own HEAD and index.
func privateDir(top string) string {
	private := filepath.Join(top, ".git")
	if target, ok := strings.CutPrefix(readPointer(private), "gitdir: "); ok {
		private = resolve(top, target)
	}
	return private
}

// IsBare reports whether dir is a repository's own folder, and not a work tree.
// It does not need git to be installed.
func IsBare(dir string) bool { return commonDirOf(dir) != "" && CommonDir(dir) == "" }

func commonDirOf(private string) string {
	if _, err := os.Lstat(filepath.Join(private, "HEAD")); err != nil {
		return ""
	}
	common := resolve(private, readPointer(filepath.Join(private, "commondir")))
	for _, name := range []string{"objects", "refs"} {
		if info, err := os.Stat(filepath.Join(common, name)); err != nil || !info.IsDir() {
			return ""
		}
	}
	return common
}

// readPointer returns the content of a file that holds one path, or "".
func readPointer(path string) string {
	const longest = 64 << 10
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > longest {
		return ""
	}
	data, _ := os.ReadFile(path)
	return strings.TrimRight(string(data), "\r\n")
}

func resolve(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}
