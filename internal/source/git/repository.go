package git

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strconv"
	"strings"
)

var errNoGit = errors.New("git is not installed; install it to scan a revision or a URL")

// A Repository gives access to commits, as seen from one of its folders.
type Repository struct {
	git      call
	prefix   string // of that folder: "" at the top, and otherwise ending in a slash
	mirrored bool
}

// Find returns the repository that dir is, or lies in.
func Find(ctx context.Context, dir string) (Repository, error) {
	prefix, err := in(dir).lookUp(ctx, "rev-parse", "--show-prefix")
	switch {
	case err == nil:
		return Repository{git: in(dir), prefix: prefix}, nil
	case errors.Is(err, exec.ErrNotFound):
		return Repository{}, errNoGit
	case strings.Contains(err.Error(), "not a git repository"):
		return Repository{}, errors.New("it is not in a git repository, so it has no revisions; scan it without one")
	}
	return Repository{}, fmt.Errorf("%w; run `git log` there to see what git needs", err)
}

// AtTop returns the repository of a work tree's top folder, or a bare one.
func AtTop(top string) Repository { return Repository{git: in(top)} }

// Resolve returns the commit that rev names; see gitrevisions(7).
func (r Repository) Resolve(ctx context.Context, rev string) (string, error) {
	if strings.HasPrefix(rev, "-") || strings.HasPrefix(rev, "^") || strings.Contains(rev, "\x00") {
		return "", fmt.Errorf("%q is not a revision; name a branch, a tag or a commit", rev)
	}
	id := rev
	var err error
	if strings.Contains(rev, ":") {
		id, err = r.verify(ctx, rev) // It takes two steps, since ":/words" would swallow a suffix.
	}
	if id != "" {
		id, err = r.verify(ctx, id+"^{commit}")
	}
	if id != "" || err != nil {
		return id, err
	}
	return "", r.unknown(ctx, rev)
}

// HasCommit reports whether the repository holds the commit with this id.
// It does not use verify, which takes any failure of git for a missing object.
func (r Repository) HasCommit(ctx context.Context, id string) (bool, error) {
	found, err := r.git.lookUp(ctx, "rev-parse", "--quiet", "--verify", id+"^{commit}")
	return found != "", err
}

// verify returns the one object that name stands for, or "".
func (r Repository) verify(ctx context.Context, name string) (string, error) {
	id, err := r.git.lookUp(ctx, "rev-parse", "--quiet", "--verify", name)
	if _, refused := errors.AsType[*exec.ExitError](err); refused {
		return "", nil
	}
	return id, err
}

// unknown explains why rev names no commit.
func (r Repository) unknown(ctx context.Context, rev string) error {
	latest, err := r.git.lookUp(ctx, "rev-list", "--max-count=1", "--all")
	if err != nil {
		return fmt.Errorf("cannot look up revision %q: %w; check the repository with `git fsck`", rev, err)
	}
	shallow, err := r.git.lookUp(ctx, "rev-parse", "--is-shallow-repository")
	switch {
	case err != nil:
		return err
	case latest == "":
		return errors.New("the repository has no commit yet; make one, or scan a work tree without a revision")
	case rev == "HEAD":
		return errors.New("HEAD is on a branch with no commit yet; name another branch as the revision")
	case shallow == "true":
		return fmt.Errorf("unknown revision %q in a shallow clone; check the name, or get the rest of its history with `git fetch --unshallow`", rev)
	case r.mirrored:
		return fmt.Errorf("unknown revision %q; name a branch, a tag or a commit on one of them (`git ls-remote` lists them)", rev)
	}
	return fmt.Errorf("unknown revision %q; name a branch, a tag or a commit, and fetch it first if it is new", rev)
}

// A Kind says what a commit holds at a path.
type Kind uint8

// A Missing file is one whose content a partial clone has not fetched.
const (
	Regular Kind = iota
	Link
	Submodule
	Missing
)

// An Object is a path in a commit.
type Object struct {
	// Path is relative to the folder that the repository was found from.
	Path string
	Kind Kind
	ID   string
	Size int64 // of a regular file
}

// List returns all that commit holds in the repository's folder or, unless name
// is "", under that name in it. A folder that commit lacks is an error.
func (r Repository) List(ctx context.Context, commit, name string) ([]Object, error) {
	args := []string{"ls-tree", "-r", "-z", "--full-tree", commit}
	within := r.prefix + name
	if within != "" {
		args = append(args, "--", within)
	}
	out, err := r.git.run(ctx, args...)
	if err != nil {
		return nil, incomplete(commit, err)
	}
	var objects []Object
	for line := range strings.SplitSeq(out, "\x00") {
		about, path, _ := strings.Cut(line, "\t")
		path, inside := strings.CutPrefix(path, r.prefix)
		if fields := strings.Fields(about); inside && len(fields) == 3 && (name == "" || path == name) {
			objects = append(objects, Object{Path: path, Kind: kindOf(fields[0]), ID: fields[2]})
		}
	}
	if len(objects) == 0 && within != "" {
		return nil, fmt.Errorf("commit %.12s has no %q; choose another revision, or scan a folder above it", commit, within)
	}
	if err := r.measure(ctx, commit, objects); err != nil {
		return nil, incomplete(commit, err)
	}
	return objects, nil
}

func incomplete(commit string, err error) error {
	return fmt.Errorf("cannot list commit %.12s: %w; if this is a partial clone, scan its URL instead, and otherwise run `git fsck`", commit, err)
}

func kindOf(mode string) Kind {
	switch mode {
	case "120000":
		return Link
	case "160000":
		return Submodule
	}
	return Regular
}

// measure gives each regular file its size, or marks it as missing. Only
// rev-list can tell which are missing: other commands try to fetch them, and
// die when they may not.
func (r Repository) measure(ctx context.Context, commit string, objects []Object) error {
	out, err := r.git.run(ctx, "rev-list", "--quiet", "--objects", "--missing=print", commit+":"+r.prefix, "--")
	if err != nil {
		return err
	}
	missing := make(map[string]bool)
	for id := range strings.FieldsSeq(out) {
		missing[strings.TrimPrefix(id, "?")] = true
	}
	var ids strings.Builder
	for _, object := range objects {
		if object.Kind == Regular && !missing[object.ID] {
			ids.WriteString(object.ID + "\n")
		}
	}

	check := r.git
	check.input = ids.String()
	out, err = check.run(ctx, "cat-file", "--batch-check", "--buffer")
	if err != nil {
		return err
	}
	sizes := make(map[string]int64, len(objects))
	for line := range strings.Lines(out) {
		if id, size, ok := parseBlobHeader(line); ok {
			sizes[id] = size
		}
	}
	for i, object := range objects {
		if object.Kind != Regular {
			continue
		}
		size, present := sizes[object.ID]
		objects[i].Size = size
		if !present {
			objects[i].Kind = Missing
		}
	}
	return nil
}

// parseBlobHeader reads the line with which cat-file introduces a blob.
func parseBlobHeader(line string) (id string, size int64, ok bool) {
	id, digits, _ := strings.Cut(strings.TrimSuffix(line, "\n"), " blob ")
	size, err := strconv.ParseInt(digits, 10, 64)
	return id, size, err == nil && size >= 0
}
