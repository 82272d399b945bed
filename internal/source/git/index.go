package git

// This file reads what a repository's index says of its work tree. Comparing
// the two is left to the caller: git would run the repository's filters for that.

import (
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

// An IndexedFile is a file or a link as the index has it.
type IndexedFile struct {
	// Path is relative to the top folder, with forward slashes.
	Path string
	// ID names the blob of its content.
	ID string
	// Mode is git's, such as 100644.
	Mode string
	// Sparse says that git does not expect it on disk.
	Sparse bool
	// Size is what it measured on disk, modulo 2^32, or 0 if git has not looked.
	Size uint32
	// Modified and Changed are its times on disk when it had that content. They
	// are zero if it could have changed since and kept them.
	Modified, Changed time.Time
}

// A Subtree is a file or a folder of the work tree whose top folder is Top.
type Subtree struct {
	Top string
	// Path is relative to Top, with forward slashes, and empty for Top itself.
	Path       string
	IgnoreCase bool
}

func (s Subtree) call() call { return call{dir: s.Top, env: []string{"GIT_LITERAL_PATHSPECS=0"}} }

// withPathspec limits a command to the subtree.
func (s Subtree) withPathspec(args ...string) []string {
	switch {
	case s.Path == "":
		return append(args, "--")
	case s.IgnoreCase:
		return append(args, "--", ":(literal,icase)"+s.Path)
	}
	return append(args, "--", ":(literal)"+s.Path)
}

// Staged reports whether the subtree's part of the index differs from commit.
func (s Subtree) Staged(ctx context.Context, commit string) (bool, error) {
	args := s.withPathspec("diff-index", "--cached", "--quiet", "--no-renames", "--ignore-submodules", commit)
	_, err := s.call().run(ctx, args...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == 1 {
		return true, nil
	}
	return false, err
}

// Indexed lists the subtree's part of the index.
func (s Subtree) Indexed(ctx context.Context) (files, submodules []IndexedFile, err error) {
	var written time.Time
	if info, err := os.Stat(filepath.Join(privateDir(s.Top), "index")); err == nil {
		written = info.ModTime()
	}
	var list indexList
	err = s.call().eachRecord(ctx, list.add, s.withPathspec("ls-files", "-z", "-t", "--stage", "--debug")...)
	if err := cmp.Or(err, list.err); err != nil {
		return nil, nil, err
	}
	files = list.files[:0]
	for _, file := range list.files {
		if !file.Modified.Before(written) {
			file.Modified = time.Time{}
			file.Changed = time.Time{}
		}
		if kindOf(file.Mode) == Submodule {
			submodules = append(submodules, file)
		} else {
			files = append(files, file)
		}
	}
	return files, submodules, nil
}

// An indexList gathers what ls-files --debug prints.
type indexList struct {
	files []IndexedFile
	err   error
}

// add reads a record, which has the details of the last entry and then the next entry, if there is one.
func (l *indexList) add(record string) {
	for strings.HasPrefix(record, " ") && len(l.files) > 0 {
		var line string
		line, record, _ = strings.Cut(record, "\n")
		l.files[len(l.files)-1].readDetail(line)
	}
	if record == "" {
		return
	}
	// The details are most of the record, and the copy lets them go.
	about, path, _ := strings.Cut(strings.Clone(record), "\t")
	fields := strings.Fields(about) // tag, mode, blob and stage
	if len(fields) != 4 {
		l.err = errors.New("git ls-files printed an entry in an unknown form")
		return
	}
	l.files = append(l.files, IndexedFile{Path: path, ID: fields[2], Mode: fields[1], Sparse: fields[0] == "S"})
}

// readDetail reads a line that --debug adds, such as "  mtime: 1700000000:5".
// Git does not promise that form. A detail that is not understood stays zero,
// which costs only the time to compare the file's content.
func (f *IndexedFile) readDetail(line string) {
	name, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
	switch name {
	case "mtime":
		f.Modified = parseTime(value)
	case "ctime":
		f.Changed = parseTime(value)
	case "size":
		digits, _, _ := strings.Cut(value, "\t")
		size, _ := strconv.ParseUint(digits, 10, 32)
		f.Size = uint32(size)
	}
}

func parseTime(text string) time.Time {
	whole, fraction, _ := strings.Cut(text, ":")
	seconds, _ := strconv.ParseInt(whole, 10, 64)
	nanoseconds, _ := strconv.ParseInt(fraction, 10, 64)
	return time.Unix(seconds, nanoseconds)
}

// Converted returns those of some files that git changes between their blobs
// and the disk in more than line ends: by a filter, an encoding or $Id$.
func Converted(ctx context.Context, top string, paths []string) (map[string]bool, error) {
	check := call{dir: top, input: strings.Join(paths, "\x00")}
	out, err := check.run(ctx, "check-attr", "-z", "--stdin", "filter", "working-tree-encoding", "ident")
	if err != nil {
		return nil, err
	}
	converted := map[string]bool{}
	for fields := strings.Split(out, "\x00"); len(fields) >= 3; fields = fields[3:] {
		if path, value := fields[0], fields[2]; value != "unspecified" && value != "unset" {
			converted[path] = true
		}
	}
	return converted, nil
}
