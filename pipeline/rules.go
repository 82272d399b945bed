package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"irisd/internal/config"
	"irisd/internal/walk"
)

// withRules returns the scanner with a tree's own rules added to its options.
func (s Scanner) withRules(tree *walk.Tree) (*Scanner, error) {
	name, below, raw, err := findRules(tree)
	if err != nil {
		return nil, fmt.Errorf("%w; check its permissions", err)
	}
	rules, err := config.ParseRules(name, raw)
	if err != nil {
		return nil, err
	}
	if err := checkPatterns(rules); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	s.rules, s.belowRules = rules, below
	s.options.ClearNames = slices.Concat(rules.ClearNames, s.options.ClearNames)
	s.options.UnclearNames = slices.Concat(rules.UnclearNames, s.options.UnclearNames)
	return &s, nil
}

// findRules reads the nearest rules file, ignored or not, from the tree up to
// the top of its repository. It also returns the tree's path below that file.
func findRules(tree *walk.Tree) (name, below string, raw []byte, err error) {
	name = tree.Root + "/" + config.RulesFile
	if raw, err = tree.Read(config.RulesFile, config.MaxSize+1); !errors.Is(err, fs.ErrNotExist) || !filepath.IsAbs(tree.Root) {
		if errors.Is(err, fs.ErrNotExist) {
			err = nil
		}
		return name, "", raw, err
	}
	start := tree.Root
	if tree.SingleFile {
		start = filepath.Dir(start)
	}
	var above []string
	for dir := start; !exists(filepath.Join(dir, ".git")); above = append(above, dir) {
		if dir == filepath.Dir(dir) {
			return name, "", nil, nil // outside a repository, other folders have no say
		}
		dir = filepath.Dir(dir)
	}
	for _, dir := range above {
		name = filepath.Join(dir, config.RulesFile)
		if info, err := os.Lstat(name); err == nil && info.Mode().IsRegular() && info.Size() <= config.MaxSize {
			raw, err = os.ReadFile(name)
			return name, strings.TrimPrefix(start[len(dir):], "/") + "/", raw, err
		}
	}
	return name, "", nil, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// excludes says why the patterns leave a file out, or returns "". The user's
// have the last word over the repository's.
func (s *Scanner) excludes(file string) string {
	pattern := cmp.Or(lastMatch(s.options.Exclude, file), lastMatch(s.rules.Exclude, s.belowRules+file))
	if isPositive(pattern) {
		return "excluded by the pattern " + pattern
	}
	include := s.options.Include
	if len(include) == 0 {
		include, file = s.rules.Include, s.belowRules+file
	}
	if len(include) > 0 && !isPositive(lastMatch(include, file)) {
		return "matches no include pattern"
	}
	return ""
}

func isPositive(pattern string) bool { return pattern != "" && pattern[0] != '!' }

// lastMatch returns the last pattern that names a file, or "".
func lastMatch(patterns []string, file string) string {
	for _, pattern := range slices.Backward(patterns) {
		if matchPath(strings.TrimPrefix(pattern, "!"), file) {
			return pattern
		}
	}
	return ""
}

// matchPath reports whether a pattern names a file or a folder above it. One
// with no slash before its end matches at any depth.
func matchPath(pattern, file string) bool {
	pattern, onlyFolders := strings.CutSuffix(pattern, "/")
	if !strings.Contains(pattern, "/") {
		pattern = "**/" + pattern
	}
	pattern = strings.TrimPrefix(strings.TrimPrefix(pattern, "./"), "/")
	return !onlyFolders && doublestar.MatchUnvalidated(pattern, file) || doublestar.MatchUnvalidated(pattern+"/**/*", file)
}
