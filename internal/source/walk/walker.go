package walk

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"irisd/internal/source/git"
)

const (
	gitDir     = ".git"
	ignoreFile = ".gitignore"
)

// A walker reads folders in parallel and gathers what they hold. It reads the
// disk itself, even in a repository, because git passes over FIFOs and
// unreadable folders without listing them.
type walker struct {
	group errgroup.Group
	began time.Time

	mu       sync.Mutex
	files    []File
	warnings []string
}

func newWalker() *walker {
	w := &walker{began: time.Now()}
	w.group.SetLimit(runtime.GOMAXPROCS(0))
	return w
}

// start returns the folder at abs, under the rules of the folders above it.
func (w *walker) start(ctx context.Context, abs string) folder {
	var names []string
	top := abs
	for git.CommonDir(top) == "" && filepath.Dir(top) != top {
		names = append(names, filepath.Base(top))
		top = filepath.Dir(top)
	}
	f := w.top(ctx, top)
	for _, name := range slices.Backward(names) {
		f.readIgnoreFile()
		f = f.child(name)
	}
	if f.ignored {
		if f.tracking() == untracked {
			f.scope = &scope{}
		}
		f.ignored = false
		f.rules = nil
	}
	f.path = ""
	return f
}

// top returns the folder at abs as the first of a new scope.
func (w *walker) top(ctx context.Context, abs string) folder {
	s, rules, err := openScope(ctx, abs)
	if err != nil {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.warnings = append(w.warnings, fmt.Sprintf(
			"%v; files that are both tracked and ignored are left out until git can read the repository", err))
	}
	return folder{abs: abs, scope: s, rules: rules}
}

// walk visits f and everything below it.
func (w *walker) walk(ctx context.Context, f folder) {
	w.visit(ctx, f)
	_ = w.group.Wait() // what goes wrong is listed among the files
}

func (w *walker) visit(ctx context.Context, f folder) {
	if ctx.Err() != nil {
		return
	}
	entries, err := os.ReadDir(f.abs)
	if err != nil && f.path != "" && !errors.Is(err, fs.ErrNotExist) {
		w.add(File{Path: f.path, Skipped: skippedUnreadable + "folder: " + cause(err).Error()})
		return
	}
	if f.path != "" && f.tracking() != parent && holds(entries, gitDir) && git.CommonDir(f.abs) != "" {
		if f.scope.repository {
			w.add(File{Path: f.path, Skipped: "nested repository; scan it on its own"})
			return
		}
		path := f.path
		f = w.top(ctx, f.abs)
		f.path = path
	}
	if holds(entries, ignoreFile) {
		f.readIgnoreFile()
	}
	for _, entry := range entries {
		switch {
		case entry.Name() == gitDir:
		case entry.IsDir():
			w.descend(ctx, f.child(entry.Name()))
		case f.admits(entry.Name()):
			w.list(f, entry)
		}
	}
}

func (w *walker) descend(ctx context.Context, f folder) {
	switch tracking := f.tracking(); {
	case tracking == submodule:
		w.add(File{Path: f.path, Skipped: skippedSubmodule})
	case tracking == parent || !f.ignored:
		if !w.group.TryGo(func() error { w.visit(ctx, f); return nil }) {
			w.visit(ctx, f)
		}
	}
}

func (w *walker) list(f folder, entry fs.DirEntry) {
	path := join(f.path, entry.Name())
	if info, err := entry.Info(); err == nil {
		w.add(describe(f.abs+string(filepath.Separator)+entry.Name(), path, info, w.began))
	} else if !errors.Is(err, fs.ErrNotExist) {
		w.add(unreadableFile(path, err))
	}
}

func (w *walker) add(file File) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.files = append(w.files, file)
}

func holds(sorted []fs.DirEntry, name string) bool {
	_, found := slices.BinarySearchFunc(sorted, name, func(entry fs.DirEntry, name string) int {
		return strings.Compare(entry.Name(), name)
	})
	return found
}

func join(dir, name string) string {
	if dir == "" {
		return name
	}
	return dir + "/" + name
}
