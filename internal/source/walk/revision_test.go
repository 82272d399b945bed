package walk

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"irisd/internal/dev/gittest"
)

// expectRevision compares each file's content, or its reason in brackets.
func expectRevision(t *testing.T, target, rev, cache string, want files) *Tree {
	t.Helper()
	tree, err := OpenRevision(t.Context(), target, rev, cache)
	must(t, err)
	t.Cleanup(func() { must(t, tree.Close()) })
	got := files{}
	for _, file := range tree.Files {
		if got[file.Path] = "[" + file.Skipped + "]"; file.Skipped == "" {
			data, err := tree.Read(file.Path, int(file.Size))
			must(t, err)
			got[file.Path] = string(data)
		}
	}
	if !maps.Equal(got, want) {
		t.Errorf("%s at %q:\n got %q\nwant %q", target, rev, got, want)
	}
	return tree
}

func expectRefusal(t *testing.T, target, rev, cache, want string) {
	t.Helper()
	_, err := OpenRevision(t.Context(), target, rev, cache)
	if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), secret) {
		t.Errorf("%s at %q: got %v, want %q and no secret", target, rev, err, want)
	}
}

// snapshot returns every file below dir.
func snapshot(t *testing.T, dir string) files {
	all := files{}
	must(t, filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		data, err := os.ReadFile(path)
		all[path] = string(data)
		return err
	}))
	return all
}

func TestRevisionMatchesDisk(t *testing.T) {
	gittest.Isolate(t)
	top := t.TempDir()
	want := files{"-a": "1", "new\nline\t\"": "2", "données/é.py": "3", "\xff": "4", ":[s]*/in/x": "5", "empty": ""}
	must(t, os.Symlink("-a", filepath.Join(top, "link")))
	gittest.Commit(t, filepath.Join(top, "module"), files{"m": ""})
	commit := gittest.Commit(t, top, want)
	want["link"], want["module"] = "[symbolic link]", "[submodule; scan it on its own]"

	for path, want := range map[string]files{".": want, ":[s]*": {"in/x": "5"}, "données/é.py": {"é.py": "3"}} {
		target := filepath.Join(top, path)
		tree := expectRevision(t, target, "", "", want)
		disk, err := Open(t.Context(), target)
		must(t, err)
		must(t, disk.Close())
		for i := range tree.Files {
			tree.Files[i].Stamp, disk.Files[i].Stamp = "", "" // each has its own kind
		}
		if tree.Root != disk.Root || tree.SingleFile != disk.SingleFile || tree.Commit != commit || !slices.Equal(tree.Files, disk.Files) {
			t.Errorf("revision %+v\ndisk %+v", tree, disk)
		}
	}
}

func TestRevisionsOfEveryTarget(t *testing.T) {
	gittest.Isolate(t)
	top, bare, cache := t.TempDir(), t.TempDir(), t.TempDir()
	first := gittest.Commit(t, top, files{"a": "1"})
	gittest.Run(t, top, "tag", "-am", "First", "v1")
	gittest.Run(t, top, "branch", "old")
	gittest.Commit(t, top, files{"a": "2"})
	gittest.Commit(t, top, files{"a": "3"})
	gittest.Write(t, top, files{"a": "edited", "untracked": ""})
	gittest.Run(t, bare, "clone", "-q", "--bare", top, ".")
	if !IsBare(bare) || IsBare(top) || IsBare(cache) {
		t.Error("IsBare is wrong")
	}

	mark := filepath.Join(t.TempDir(), "mark")
	gittest.Write(t, top, files{".git/info/attributes": "* filter=x diff=x"})
	for _, key := range []string{"core.fsmonitor", "core.alternateRefsCommand", "uploadpack.packObjectsHook", "filter.x.smudge", "diff.x.textconv"} {
		gittest.Run(t, top, "config", key, "touch '"+mark+"'; false")
	}
	before := snapshot(t, top)
	for _, target := range []string{top, bare, "file://" + top} {
		expectRevision(t, target, "", cache, files{"a": "3"})
		for _, rev := range []string{"old", "v1", first, first[:8], "HEAD~2"} {
			if tree := expectRevision(t, target, rev, cache, files{"a": "1"}); tree.Commit != first {
				t.Errorf("%s is %s, want %s", rev, tree.Commit, first)
			}
		}
		for _, rev := range []string{"nowhere", "HEAD:a", ":a", "v1..HEAD", "HEAD~9"} {
			expectRefusal(t, target, rev, cache, "unknown revision")
		}
		expectRefusal(t, target, "--all", cache, "is not a revision")
	}
	if _, err := os.Stat(mark); err == nil || !maps.Equal(before, snapshot(t, top)) {
		t.Error("the repository was changed, or its configuration run")
	}
}

func TestIncompleteRepositories(t *testing.T) {
	gittest.Isolate(t)
	top, clones, cache := t.TempDir(), t.TempDir(), t.TempDir()
	expectRefusal(t, top, "", cache, "not in a git repository")
	expectRefusal(t, "file://"+top, "", cache, "names a repository")
	gittest.Run(t, top, "init", "-q")
	expectRefusal(t, top, "", cache, "no commit yet")
	expectRefusal(t, "file://"+top, "", cache, "no commit yet")

	gittest.Commit(t, top, files{"a": "1", "b": "same"})
	latest := files{"a": "2", "b": "same", "new/c": "3"}
	gittest.Commit(t, top, latest)
	expectRefusal(t, filepath.Join(top, "new"), "HEAD~", cache, `has no "new/"`)

	shallow := filepath.Join(clones, "shallow")
	gittest.Run(t, clones, "clone", "-q", "--depth=1", "file://"+top, shallow)
	for _, target := range []string{shallow, "file://" + shallow} {
		expectRevision(t, target, "", cache, latest)
		expectRefusal(t, target, "HEAD~", cache, "--unshallow")
	}
	gittest.Run(t, shallow, "fetch", "-q", "--unshallow")
	expectRevision(t, "file://"+shallow, "HEAD~", cache, files{"a": "1", "b": "same"})

	partial := filepath.Join(clones, "partial")
	gittest.Run(t, top, "config", "uploadpack.allowFilter", "true")
	gittest.Run(t, clones, "clone", "-q", "--filter=blob:none", "file://"+top, partial)
	before := snapshot(t, partial)
	expectRevision(t, partial, "HEAD~", cache, files{"a": "[content missing from a partial clone; fetch it, or scan the URL]", "b": "same"})
	expectRefusal(t, "file://"+partial, "", cache, "cannot fetch")
	if !maps.Equal(before, snapshot(t, partial)) {
		t.Error("the partial clone fetched")
	}
}

func TestRevisionReads(t *testing.T) {
	gittest.Isolate(t)
	top := t.TempDir()
	content := files{"huge": strings.Repeat("h", 5<<20), "long": "0123456789", "short": "s"}
	gittest.Commit(t, top, content)
	tree, err := OpenRevision(t.Context(), top, "", "")
	must(t, err)
	var readers sync.WaitGroup
	for limit := range 6 {
		readers.Go(func() {
			for path, want := range content {
				if got, err := tree.Read(path, limit); string(got) != want[:min(limit, len(want))] || err != nil {
					t.Errorf("Read(%q, %d) = %q, %v", path, limit, got, err)
				}
			}
		})
	}
	readers.Wait()
	if _, err := tree.Read("HEAD", 1); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("unlisted path: %v", err)
	}
	must(t, tree.Close())
}
