package walk

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"irisd/internal/dev/gittest"
	"irisd/internal/text/glob"
)

type files = map[string]string

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// expectFiles walks target and compares its files, as "path" or "path: reason".
func expectFiles(t *testing.T, target string, want ...string) *Tree {
	t.Helper()
	tree, err := Open(t.Context(), target)
	must(t, err)
	t.Cleanup(func() { must(t, tree.Close()) })
	var got []string
	for _, file := range tree.Files {
		got = append(got, strings.TrimSuffix(file.Path+": "+file.Skipped, ": "))
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s: wrong files or order\n  extra %q\nmissing %q", target, without(got, want), without(want, got))
	}
	return tree
}

func without(all, some []string) []string {
	return slices.DeleteFunc(slices.Clone(all), func(s string) bool { return slices.Contains(some, s) })
}

func TestRepository(t *testing.T) {
	home, top := gittest.Isolate(t), t.TempDir()
	commit := gittest.Commit(t, top, files{".gitignore": "out/\nsrc/secret\n", "out/kept": "", "src/a": "", "src/gone": ""})
	gittest.Write(t, top, files{".git/info/exclude": "local", "out/new": "", "src/secret": "", "src/local": "", "src/a.swp": "", "src/new": ""})
	gittest.Write(t, home, files{".config/git/ignore": "*.swp", "mine": "new"})
	must(t, os.Remove(filepath.Join(top, "src", "gone")))

	expectFiles(t, top, ".gitignore", "out/kept", "src/a", "src/new")
	if tree := expectFiles(t, filepath.Join(top, "src"), "a", "new"); tree.Commit != commit || tree.Warnings != nil {
		t.Errorf("commit %q and warnings %q; want %q and none", tree.Commit, tree.Warnings, commit)
	}

	t.Run("without git", func(t *testing.T) {
		t.Setenv("PATH", "")
		if tree := expectFiles(t, top, ".gitignore", "src/a", "src/new"); len(tree.Warnings) != 1 {
			t.Errorf("warnings: %q", tree.Warnings)
		}
	})

	gittest.Run(t, top, "config", "--global", "core.excludesFile", "~/mine")
	expectFiles(t, filepath.Join(top, "src"), "a", "a.swp")

	gittest.Write(t, top, files{".git/config": "[core]\nrepositoryformatversion = 99\n"})
	if tree := expectFiles(t, top, ".gitignore", "src/a", "src/a.swp"); len(tree.Warnings) != 1 {
		t.Errorf("warnings of a refused repository: %q", tree.Warnings)
	}
}

func TestIgnoreCase(t *testing.T) {
	gittest.Isolate(t)
	top := t.TempDir()
	gittest.Commit(t, top, files{".gitignore": "*.Log\nbuild/\n[a-c]x", "Kept.LOG": ""})
	gittest.Write(t, top, files{"a.lOG": "", "Build/a": "", "BX": "", "DX": ""})
	gittest.Run(t, top, "config", "core.ignoreCase", "true")
	expectFiles(t, top, ".gitignore", "DX", "Kept.LOG")
}

func TestTargetInIgnoredFolder(t *testing.T) {
	gittest.Isolate(t)
	top := t.TempDir()
	gittest.Commit(t, top, files{".gitignore": "deps/\n*.js"})
	gittest.Write(t, top, files{"deps/x/a.js": "", "deps/x/.gitignore": "*.log", "deps/x/a.log": ""})
	if tree := expectFiles(t, filepath.Join(top, "deps", "x"), ".gitignore", "a.js"); tree.Commit != "" {
		t.Errorf("commit %q does not describe these files", tree.Commit)
	}
	expectFiles(t, filepath.Join(top, "deps"), "x/.gitignore", "x/a.js")
}

func TestRepositoriesWithin(t *testing.T) {
	gittest.Isolate(t)
	plain := t.TempDir()
	top := filepath.Join(plain, "top")
	commit := gittest.Commit(t, filepath.Join(top, "sub"), files{"s": ""})
	gittest.Commit(t, top, files{".gitignore": "*.o", "kept.o": ""})
	gittest.Run(t, top, "update-index", "--add", "--cacheinfo", "160000,"+commit+",empty")
	must(t, os.Mkdir(filepath.Join(top, "empty"), 0o755))
	gittest.Commit(t, filepath.Join(top, "nested"), files{"n": ""})
	gittest.Write(t, plain, files{"loose": "", "top/new.o": "", "top/fake/.git/x": "", "top/fake/f": ""})

	expectFiles(t, plain, "loose", "top/.gitignore", "top/empty: submodule; scan it on its own", "top/fake/f", "top/kept.o",
		"top/nested: nested repository; scan it on its own", "top/sub: submodule; scan it on its own")
	if tree := expectFiles(t, filepath.Join(top, "sub"), "s"); tree.Commit != commit {
		t.Errorf("commit %q, want %q", tree.Commit, commit)
	}
}

func TestSingleFile(t *testing.T) {
	gittest.Isolate(t)
	dir := t.TempDir()
	gittest.Write(t, dir, files{".gitignore": "*.go", "a.go": "package a"})
	t.Chdir(dir)
	tree := expectFiles(t, "a.go", "a.go")
	if root, _ := filepath.EvalSymlinks(filepath.Join(dir, "a.go")); tree.Root != root || tree.Files[0].Size != 9 {
		t.Errorf("tree = %+v", tree)
	}
	for limit, want := range map[int]string{0: "", 4: "pack", 100: "package a"} {
		if got, err := tree.Read("a.go", limit); string(got) != want || err != nil {
			t.Errorf("Read with limit %d = %q, %v", limit, got, err)
		}
	}
	if _, err := tree.Read("../a.go", 1); !errors.Is(err, errOutside) {
		t.Errorf("Read outside the tree: %v", err)
	}
}

func TestOpenFails(t *testing.T) {
	for _, target := range []string{"", filepath.Join(t.TempDir(), "missing")} {
		if _, err := Open(t.Context(), target); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), target) {
			t.Errorf("Open(%q): %v", target, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Open(ctx, t.TempDir()); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}

func TestManyStarsDoNotHang(t *testing.T) {
	g, _ := glob.Parse(strings.Repeat("**/", 40)+strings.Repeat("*a", 40)+"b", false)
	if g.Matches(slices.Repeat([]string{strings.Repeat("a", 200)}, 60)) {
		t.Error("matched a path with no b")
	}
}
