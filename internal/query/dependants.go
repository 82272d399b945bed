package query

// What uses a file lies outside it. This file chooses the scan that sees most of
// that, and says what such a scan may still have missed.

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"

	"irisd/internal/index/links"
	"irisd/internal/record"
	"irisd/internal/source/git"
)

// Widest returns the place in the outermost scan that has the same content there,
// even if that scan is older. It may be the place itself.
func (p *Place) Widest() (*Place, error) {
	for _, outer := range p.enclosing() {
		own, err := p.hashes()
		if err != nil {
			return nil, err
		}
		theirs, err := outer.hashes()
		if err != nil {
			return nil, err
		}
		if len(own) == 0 || !maps.Equal(own, theirs) {
			continue
		}
		roots, err := p.db.Roots()
		if err != nil {
			return nil, err
		}
		// What the inner scan found changed beside the place may depend on it.
		wide := Whole(p.db, outer.Scan)
		err = wide.noteLaterScans(roots)
		wide.Path = outer.Path
		wide.others = otherRoots(p.InEveryRoot(), wide)
		return wide, err
	}
	return p, nil
}

// enclosing returns the place in the roots above its own, outermost first, each in a
// scan of the work tree or of the same revision, as its own is.
func (p *Place) enclosing() (places []*Place) {
	for _, other := range p.others {
		if len(other.Scan.Root) > len(p.Scan.Root) {
			continue
		}
		if p.Scan.Rev == "" {
			if other.Scan.Rev == "" {
				places = append(places, other)
			}
		} else if scan, err := ScanOfRev(p.db, other.Scan.Root, p.Scan.Commit); err == nil {
			places = append(places, InScan(p.db, scan, other.Path))
		}
	}
	return places
}

// hashes returns those of the analysed files at the place, by their absolute paths.
func (p *Place) hashes() (map[string]record.Hash, error) {
	entries, err := p.recorded()
	hashes := map[string]record.Hash{}
	for _, e := range entries {
		if e.HasResult() {
			hashes[filepath.Join(BaseOf(p.Scan), e.Path)] = e.Hash
		}
	}
	return hashes, err
}

// Narrowness says that the scan's root is a part of something larger, whose other files
// may depend on it, or returns "". It names no root above, which a server may not offer.
func (p *Place) Narrowness() string {
	const consequence = ", so files outside it that depend on it are not seen; "
	scanned := "The scan is of " + filepath.Base(p.Scan.Root) + " alone"
	switch {
	case isBelowGitTop(p.Scan.Root):
		return scanned + ", which is a part of a git repository" + consequence + "scan the top of the repository"
	case p.isInOuterScan():
		return scanned + consequence + "scan the root above it again"
	}
	return ""
}

func (p *Place) isInOuterScan() bool {
	for _, outer := range p.enclosing() {
		if r, err := outer.reach(p.Scan); err == nil && r == entered {
			return true
		}
	}
	return false
}

func isBelowGitTop(root string) bool {
	if !filepath.IsAbs(root) || git.IsBare(root) {
		return false
	}
	for dir := root; ; dir = filepath.Dir(dir) {
		if git.CommonDir(dir) != "" {
			return dir != root
		}
		if dir == filepath.Dir(dir) {
			return false
		}
	}
}

// AllOutdated returns, sorted, the files of which Outdated says anything.
func (p *Place) AllOutdated() []string { return slices.Sorted(maps.Keys(p.outdated)) }

// mostChecked is how many files can be looked at on the disk in a small part of a second.
const mostChecked = 20_000

// EditedLinked returns, sorted, the linked files below the folder top that were written or
// deleted after the place's scan began. If the graph of that scan has too many, it looks
// only at those that are near, as the files of an answer are.
func (p *Place) EditedLinked(graph *links.Graph, top string, near []string) (edited []string) {
	scan := p.Scan
	if _, err := os.Stat(scan.Root); err != nil || scan.Rev != "" || git.IsBare(scan.Root) {
		return nil
	}
	files := slices.Compact(slices.Sorted(slices.Values(near)))
	if graph.Count() <= mostChecked {
		files = graph.Files()
	}
	now := time.Now()
	for _, file := range files {
		if !record.Within(file, top) {
			continue
		}
		info, err := os.Lstat(filepath.Join(BaseOf(scan), file))
		isEdited := err != nil || info.ModTime().After(scan.Started) && info.ModTime().Before(now)
		if isEdited && graph.Has(file) {
			edited = append(edited, file)
		}
	}
	return edited
}

// RevAdvice tells how to ask what depended on something that is gone.
const RevAdvice = "if it is gone, scan a revision that has it and ask with --rev"

// WithRevAdvice adds RevAdvice to the error for a path that a work tree's scan lacks.
func WithRevAdvice(err error) error {
	if missing, ok := errors.AsType[*NotInScan](err); ok && missing.Scan.Rev == "" {
		return fmt.Errorf("%w; %s", err, RevAdvice)
	}
	return err
}
