package mcp

import (
	"context"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"syscall"

	"irisd/internal/git"
	"irisd/internal/record"
	"irisd/internal/terminal"
	"irisd/store"
)

// maxHashed is more than the size of any file that a scan takes.
const maxHashed = 16 << 20

// A state is how a file on disk compares with its scan. It heads the list of
// such files.
type state string

const (
	same      state = ""
	changed   state = "Changed on disk since the scan, so lines may have moved"
	gone      state = "Gone from disk since the scan"
	unchecked state = "Could not be compared with the disk"
)

// diskWarnings says which of a scan's files are not on disk as it found them.
func diskWarnings(ctx context.Context, db *store.DB, scan *record.Scan, paths []string) []string {
	if len(paths) == 0 {
		return nil
	}
	if !filepath.IsAbs(scan.Root) || git.IsBare(scan.Root) {
		return []string{"This root has no work tree here, so later changes are unknown."}
	}
	dir := scan.Root
	if scan.SingleFile {
		dir = filepath.Dir(dir)
	}
	byState := map[state][]string{}
	for _, path := range slices.Compact(slices.Sorted(slices.Values(paths))) {
		s := unchecked
		if entries, err := db.Entries(scan.Snapshot, path); err == nil && len(entries) == 1 {
			s = compare(dir, &entries[0])
		}
		byState[s] = append(byState[s], path)
	}
	var warnings []string
	for _, s := range []state{changed, gone, unchecked} {
		if len(byState[s]) > 0 {
			warnings = append(warnings, string(s)+": "+few(byState[s], maxChoices))
		}
	}
	if len(warnings) == 0 {
		return nil
	}
	// After a scan of a revision, files differ though nobody has touched them.
	if head := checkedOut(ctx, dir); head != "" && scan.Commit != "" && head != scan.Commit {
		warnings = append(warnings, "The scan is of commit "+record.ShortCommit(scan.Commit)+", but "+record.ShortCommit(head)+" is checked out.")
	}
	return append(warnings, "What follows is as scanned. To update it, run: irisd scan "+terminal.Quote(scan.Root))
}

// compare hashes an entry's file, without leaving dir.
func compare(dir string, entry *record.Entry) state {
	if !entry.HasResult() {
		return same // there is no hash, and nothing is said of its content
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return failure(err)
	}
	defer root.Close()
	if info, err := root.Lstat(entry.Path); err != nil {
		return failure(err)
	} else if !info.Mode().IsRegular() || info.Size() > maxHashed {
		return changed
	}
	file, err := root.OpenFile(entry.Path, os.O_RDONLY|syscall.O_NONBLOCK, 0) // it may be a FIFO by now
	if err != nil {
		return failure(err)
	}
	defer file.Close()
	hash := sha256.New()
	if _, err := io.Copy(hash, io.LimitReader(file, maxHashed)); err != nil {
		return unchecked
	}
	if record.Hash(hash.Sum(nil)) != entry.Hash {
		return changed
	}
	return same
}

func failure(err error) state {
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR) {
		return gone
	}
	return unchecked
}

// checkedOut returns the commit of the work tree that dir is in, or "".
func checkedOut(ctx context.Context, dir string) string {
	repository, err := git.Find(ctx, dir)
	if err != nil {
		return ""
	}
	head, _ := repository.Resolve(ctx, "HEAD")
	return head
}
