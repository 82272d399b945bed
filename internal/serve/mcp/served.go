package mcp

// This file decides what a server gives out: the paths that it was started for.

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"irisd/internal/record"
	"irisd/internal/source/walk"
)

// served returns the paths and URLs that a call may ask about.
func (s *server) served() ([]string, error) {
	if !s.AllRoots {
		return s.Paths, nil
	}
	db, err := s.Open(false)
	if errors.Is(err, ErrNoDatabase) {
		return s.Paths, nil
	} else if err != nil {
		return nil, err
	}
	roots, err := db.Roots()
	roots = slices.DeleteFunc(roots, func(root string) bool { return slices.Contains(s.Paths, root) })
	return slices.Concat(s.Paths, roots), err
}

// A target is a file or a folder that a call may ask about.
type target struct {
	// served is one of the served paths, and rest the way down from it.
	served, rest string
}

// choose finds a client's path or URL in the innermost served path that holds
// it. Its error is the same whatever lies at a path that is not served.
func (s *server) choose(name string) (target, error) {
	served, err := s.served()
	if err != nil {
		return target{}, err
	}
	name = walk.RootOf(name) // without credentials
	for _, spelling := range []string{s.Resolve(name), filepath.Clean(name)} {
		var best target
		for _, candidate := range served {
			rest, inside := record.RelativeTo(candidate, spelling)
			if inside && len(candidate) > len(best.served) {
				best = target{candidate, rest}
			}
		}
		if best.served != "" {
			return best, nil
		}
	}
	return target{}, outside(name, served)
}

func outside(name string, served []string) error {
	return fmt.Errorf("%s is outside what this server offers; give a path in %s", pathText(name), fewPaths(served))
}

// isWorkTree reports whether a served path is one whose files are on this
// machine, or should be.
func isWorkTree(path string) bool { return filepath.IsAbs(path) && !walk.IsBare(path) }
