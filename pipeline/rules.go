package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"irisd/internal/config"
	"irisd/internal/walk"
)

// withRules returns the scanner with a tree's own rules added to its options.
// The user's patterns come last, so they have the last word.
func (s Scanner) withRules(tree *walk.Tree) (*Scanner, error) {
	found := slices.ContainsFunc(tree.Files, func(f walk.File) bool { return f.Path == config.RulesFile && f.Skipped == "" })
	if !found {
		return &s, nil
	}
	name := tree.Root + "/" + config.RulesFile
	raw, err := tree.Read(config.RulesFile, config.MaxSize+1)
	if err != nil {
		return nil, fmt.Errorf("%s: %w; check its permissions", tree.Root, err)
	}
	rules, err := config.ParseRules(name, raw)
	if err != nil {
		return nil, err
	}
	o := &s.options
	if len(o.Include) == 0 {
		o.Include = rules.Include
	}
	o.Exclude = slices.Concat(rules.Exclude, o.Exclude)
	o.ClearNames = slices.Concat(rules.ClearNames, o.ClearNames)
	o.UnclearNames = slices.Concat(rules.UnclearNames, o.UnclearNames)
	if err := o.checkPatterns(); err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return &s, nil
}

// excludes says why the patterns leave a file out, or returns "".
func (o *Options) excludes(file string) string {
	if pattern := lastMatch(o.Exclude, file); pattern != "" {
		return "excluded by the pattern " + pattern
	}
	if len(o.Include) > 0 && lastMatch(o.Include, file) == "" {
		return "matches no include pattern"
	}
	return ""
}

// lastMatch returns the last pattern that names a file, or "" if there is none
// or that one begins with "!".
func lastMatch(patterns []string, file string) string {
	for _, pattern := range slices.Backward(patterns) {
		if positive, negated := strings.CutPrefix(pattern, "!"); matchPath(positive, file) {
			if negated {
				return ""
			}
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
