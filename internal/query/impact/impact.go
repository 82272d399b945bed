// Package impact says what depends on some files, blocks or declarations, and
// which tests to run after changing them.
//
// It follows declarations and not files: a file is at distance 2 only if it
// uses one of the very declarations that use the target. An answer is never a
// proof that a change is safe, so each lists what it could not resolve.
package impact

import (
	"context"

	"irisd/internal/index/links"
	"irisd/internal/query"
	"irisd/internal/source/git"
)

// A Target is what changes: a folder, a file, or some declarations of a file.
type Target struct {
	Path string `json:"path"`
	// Block is the label of the block that Names come from, if they do.
	Block string `json:"block,omitempty"`
	// Names are full names, as record.Decl gives them. A type stands for its
	// members too, unless some of them are listed. Without names, the target is
	// all that lies at Path.
	Names []string `json:"names,omitempty"`
}

// MaxDepth is the greatest depth that a server is asked for.
const MaxDepth = 100

// Options adjust an answer.
type Options struct {
	// Depth is the greatest distance to follow. Zero follows as far as is quick.
	Depth int
	// CacheDir holds the mirrors of git URLs, and so their history.
	CacheDir string
	// Current says that the scan has just been checked against the disk.
	Current bool
	// Graph is that of the place's scan, if the caller has opened it already.
	Graph *links.Graph
	// History, if set, takes the place of query.Commits, for a caller that has begun to read them.
	History func() (history *git.History, lack string)
	// TestsOnly leaves all of the answer but its tests nil, which saves the search for gaps.
	TestsOnly bool
}

// An Answer has its lists best first. None is nil.
type Answer struct {
	Targets []Target `json:"targets"`
	// SameFile lists the other declarations in the targets' files that reach a target.
	SameFile []Local `json:"same_file"`
	Files    []File  `json:"files"`
	Tests    []Test  `json:"tests"`
	// ChangedTogether lists other files that often changed with the targets.
	ChangedTogether []Companion `json:"changed_together"`
	Unresolved      []Gap       `json:"unresolved"`
}

// A File depends on a target.
type File struct {
	Path string `json:"path"`
	Role string `json:"role"`
	// Distance is 1 for a file that uses a target itself.
	Distance int `json:"distance"`
	// Via lists the files that lead from this one to the target, which is last.
	Via []string `json:"via"`
	// Chain is the same way by declarations. It starts in this file.
	Chain []Step `json:"chain"`
	// Guess says that the first step may lead elsewhere when the program runs.
	Guess bool `json:"guess,omitempty"`
	// Uses counts the file's references at this distance.
	Uses int `json:"uses"`
}

// A Step is a declaration that uses the next one in a chain.
type Step struct {
	Path string `json:"path"`
	// Name is empty for code outside any declaration, and for an imported file.
	Name string `json:"name,omitempty"`
	// Line is where it mentions the next step.
	Line int `json:"line,omitempty"`
}

// A Local is a declaration, or the code outside any, that reaches a target in its own file.
type Local struct {
	Step
	// Guess says that the way may lead elsewhere when the program runs.
	Guess bool `json:"guess,omitempty"`
}

// Of answers for some targets. It sees only the files at or below the place.
func Of(ctx context.Context, place *query.Place, targets []Target, options Options) (*Answer, error) {
	if len(targets) == 0 {
		return nil, errNoTarget
	}
	s, err := openScope(place, options.Graph)
	if err != nil {
		return nil, err
	}
	changed, err := s.expand(targets)
	if err != nil {
		return nil, err
	}
	w := newWalk(s, changed)
	if err := w.run(ctx, options.Depth); err != nil {
		return nil, err
	}
	if err := w.dropExports(); err != nil {
		return nil, err
	}
	past := readHistory(ctx, s, changed, options)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	answer := &Answer{Targets: targets, SameFile: w.sameFile(), Files: w.files()}
	answer.Tests, err = rankTests(w, past)
	if err != nil {
		return nil, err
	}
	if options.TestsOnly {
		return &Answer{Tests: answer.Tests}, s.graph.Err()
	}
	answer.ChangedTogether, err = past.companions(s, answer.Tests)
	if err != nil {
		return nil, err
	}
	answer.Unresolved, err = findGaps(w, answer.Files, past, options.Current)
	if err != nil {
		return nil, err
	}
	return answer, s.graph.Err()
}
