package query

// This file finds the scan of a git revision.

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"irisd/internal/record"
	"irisd/internal/source/git"
	"irisd/store"
)

// shortestCommit is how many digits git itself needs to name a commit.
const shortestCommit = 4

// A RevNotScanned is the error for a revision of which a root has no scan.
type RevNotScanned struct {
	Root, Rev string
	// Commit is what git takes Rev for, if git could be asked.
	Commit string
}

func (e *RevNotScanned) Error() string {
	revision := e.Rev
	if e.Commit != "" && !strings.HasPrefix(e.Commit, e.Rev) {
		revision += ", which is commit " + record.ShortCommit(e.Commit)
	}
	return fmt.Sprintf("%s has no scan of revision %s", e.Root, revision)
}

// ScanOfRev returns the newest scan of a revision of root. Where the repository
// is on disk, git says which commit rev is, so that a branch that has moved
// never yields its old commit. Otherwise rev is a name that was scanned, or the
// start of a commit.
func ScanOfRev(db *store.DB, root, rev string) (*record.Scan, error) {
	scans, err := db.Scans(root)
	if err != nil {
		return nil, err
	}
	if len(scans) == 0 {
		return nil, &RevNotScanned{Root: root, Rev: rev}
	}
	commit := commitOf(&scans[len(scans)-1], rev)
	if filepath.IsAbs(root) && !git.IsBare(root) {
		// The scan of a work tree records a commit too, but its files may differ from it.
		scans = slices.DeleteFunc(scans, func(s record.Scan) bool { return s.Rev == "" })
	}
	slices.Reverse(scans)
	if commit == "" {
		commit, err = recordedCommit(scans, rev)
		if err != nil {
			return nil, err
		}
	}
	i := slices.IndexFunc(scans, func(s record.Scan) bool { return s.Commit == commit })
	if commit == "" || i < 0 {
		return nil, &RevNotScanned{Root: root, Rev: rev, Commit: commit}
	}
	return &scans[i], nil
}

// commitOf asks git about rev in the root of a scan. It returns "" if the
// repository is gone or does not know the name.
func commitOf(scan *record.Scan, rev string) string {
	if !filepath.IsAbs(scan.Root) {
		return ""
	}
	repository, err := git.Find(context.Background(), BaseOf(scan))
	if err != nil {
		return ""
	}
	commit, _ := repository.Resolve(context.Background(), rev)
	return commit
}

// recordedCommit returns the commit that rev names among scans of revisions,
// which are newest first, or "".
func recordedCommit(scans []record.Scan, rev string) (string, error) {
	for i := range scans {
		if scans[i].Rev == rev || scans[i].Rev == "" && rev == "HEAD" {
			return scans[i].Commit, nil
		}
	}
	found := ""
	for i := range scans {
		commit := scans[i].Commit
		if len(rev) < shortestCommit || !strings.HasPrefix(commit, strings.ToLower(rev)) {
			continue
		}
		if found != "" && found != commit {
			return "", fmt.Errorf("%s begins both %s and %s; give more of the commit", rev, found, commit)
		}
		found = commit
	}
	return found, nil
}

// BaseOf returns the folder that the paths of a scan start from.
func BaseOf(scan *record.Scan) string {
	if scan.SingleFile {
		return filepath.Dir(scan.Root)
	}
	return scan.Root
}

// A Version says which state of a repository an answer is about. It is zero
// outside git.
type Version struct {
	Commit      string `json:"commit,omitempty"`
	Rev         string `json:"rev,omitempty"`
	Uncommitted bool   `json:"uncommitted,omitempty"`
}

// VersionOf returns the version that a scan read.
func VersionOf(scan *record.Scan) Version {
	return Version{Commit: scan.Commit, Rev: scan.Rev, Uncommitted: scan.Uncommitted}
}

// Describe returns a phrase such as "commit 2ac8988902 with uncommitted edits",
// or "" if there is no commit.
func (v Version) Describe() string {
	commit := "commit " + record.ShortCommit(v.Commit)
	switch {
	case v.Commit == "":
		return ""
	case v.Rev != "":
		return "revision " + v.Rev + ", " + commit
	case v.Uncommitted:
		return commit + " with uncommitted edits"
	}
	return commit
}
