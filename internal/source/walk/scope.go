package walk

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"irisd/internal/source/git"
	"irisd/internal/text/glob"
)

// A tracking is what a repository's index says of a path.
type tracking uint8

const (
	untracked tracking = iota
	tracked
	parent // a folder with something tracked below it
	submodule
)

// A scope is one repository, or all that lies outside any.
type scope struct {
	repository bool
	ignoreCase bool
	commit     string
	index      map[string]tracking
}

// openScope returns the scope that begins at top, and the rules that hold
// throughout it. Both are usable even when git fails.
func openScope(ctx context.Context, top string) (*scope, []rule, error) {
	s := new(scope)
	excludes := []string{git.ExcludesFile(ctx, top)}
	var err error
	if common := git.CommonDir(top); common != "" {
		s.repository = true
		s.ignoreCase = git.IgnoreCase(ctx, top)
		excludes = append(excludes, filepath.Join(common, "info", "exclude"))
		err = s.askGit(ctx, top)
	}
	var rules []rule
	for _, path := range excludes {
		rules = append(rules, readRules(path, 0, s.ignoreCase)...)
	}
	return s, rules, err
}

func (s *scope) askGit(ctx context.Context, top string) error {
	entries, err := git.Tracked(ctx, top)
	if err != nil {
		return err
	}
	s.index = make(map[string]tracking, len(entries))
	for _, entry := range entries {
		path := s.fold(entry.Path)
		s.index[path] = tracked
		if entry.Submodule {
			s.index[path] = submodule
		}
		for i := strings.LastIndexByte(path, '/'); i > 0 && s.index[path[:i]] != parent; i = strings.LastIndexByte(path[:i], '/') {
			s.index[path[:i]] = parent
		}
	}
	s.commit, err = git.Head(ctx, top)
	return err
}

// fold returns name as the index and the rules spell it.
func (s *scope) fold(name string) string {
	if !s.ignoreCase {
		return name
	}
	folded := []byte(name)
	for i, c := range folded {
		folded[i] = glob.Lower(c)
	}
	return string(folded)
}

// A folder is a place in the walk, with the rules that hold there.
type folder struct {
	abs  string
	path string // from the root of the tree

	scope   *scope
	key     string   // from the top of the scope, folded
	names   []string // the parts of key
	rules   []rule   // weakest first
	ignored bool
}

func (f *folder) child(name string) folder {
	folded := f.scope.fold(name)
	names := append(slices.Clip(f.names), folded)
	return folder{
		abs:     filepath.Join(f.abs, name),
		path:    join(f.path, name),
		scope:   f.scope,
		key:     join(f.key, folded),
		names:   names,
		rules:   f.rules,
		ignored: f.ignored || name == gitDir || ignores(f.rules, names, true),
	}
}

func (f *folder) tracking() tracking { return f.scope.index[f.key] }

// admits reports whether the file of that name in f belongs to the tree.
func (f *folder) admits(name string) bool {
	name = f.scope.fold(name)
	if t := f.scope.index[join(f.key, name)]; t == tracked || t == submodule {
		return true
	}
	return !f.ignored && !ignores(f.rules, append(slices.Clip(f.names), name), false)
}

// readIgnoreFile adds f's own rules. Like git, it does not follow a link.
func (f *folder) readIgnoreFile() {
	path := filepath.Join(f.abs, ignoreFile)
	if info, err := os.Lstat(path); err == nil && info.Mode().IsRegular() {
		f.rules = slices.Concat(f.rules, readRules(path, len(f.names), f.scope.ignoreCase))
	}
}
