// Package rules decides which files of a tree are left out, and which rules for
// names hold for each. The rules come from the user and from the .irisd.toml
// files above and below the scanned folder.
//
// An exclusion holds however the scan is started: from a folder above or below
// the one that it was written for, or at a revision. The user has the last word,
// since whoever can commit to a repository must not decide what is sent or spent.
package rules

import (
	"fmt"
	"slices"

	"irisd/internal/text/glob"
)

// Paths say which files to analyse.
type Paths struct{ Include, Exclude Patterns }

// ParsePaths parses the lists of the settings include and exclude.
func ParsePaths(include, exclude []string) (Paths, error) {
	var paths Paths
	var err error
	paths.Include, err = ParsePatterns(include)
	if err != nil {
		return Paths{}, err
	}
	paths.Exclude, err = ParsePatterns(exclude)
	return paths, err
}

// Names holds patterns of declarations' names. Those that match Clear are never
// offered to a model for reading, and those that match Unclear always are.
type Names struct{ Clear, Unclear []string }

func (n Names) count() int { return len(n.Clear) + len(n.Unclear) }

// Check refuses malformed patterns.
func (n Names) Check() error {
	for _, pattern := range slices.Concat(n.Clear, n.Unclear) {
		if len(pattern) > maxPatternLength {
			return fmt.Errorf("the name pattern %.60q %w", pattern, errTooLong)
		}
		if _, ok := glob.Parse(pattern, false); !ok {
			return fmt.Errorf("the name pattern %q %w", pattern, errMalformed)
		}
	}
	return nil
}

// Settings are the user's standing rules for paths, which hold in every scan.
type Settings struct {
	// Paths were written for no folder in particular.
	Paths
	Repositories []Repository
	// KnownTops are folders that the user treats as the top of a project. Outside
	// git, nothing else tells how far above a scanned folder their patterns start.
	KnownTops []string
}

func (s *Settings) isEmpty() bool { return len(s.Include)+len(s.Exclude)+len(s.Repositories) == 0 }

// A Repository holds the user's rules for the files below one root.
type Repository struct {
	Root string
	Paths
}
