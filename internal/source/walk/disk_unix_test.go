//go:build unix

package walk

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"golang.org/x/sys/unix"

	"irisd/internal/dev/gittest"
)

func TestFileNames(t *testing.T) {
	gittest.Isolate(t)
	names := []string{"-dash", "MAIN.PY", "a b", "a.b", "a/b", "données/é.py", "new\nline", "tab\t\"quote"}
	if runtime.GOOS == "linux" {
		names = append(names, "\xE9.py")
	}
	top, content := t.TempDir(), files{}
	for _, name := range names {
		content[name] = name
	}
	gittest.Commit(t, top, content)
	gittest.Write(t, top, files{".gitignore": "*"})
	tree := expectFiles(t, top, names...)
	for _, name := range names {
		if got, err := tree.Read(name, 100); string(got) != name || err != nil {
			t.Errorf("Read(%q) = %q, %v", name, got, err)
		}
	}
}

func TestLinksAndSpecialFiles(t *testing.T) {
	outside, top := gittest.Isolate(t), t.TempDir()
	gittest.Commit(t, top, files{"a/x": "", "b/x": "", "rules": "x2"})
	gittest.Write(t, top, files{"a/x2": ""})
	t.Chdir(top)
	must(t, os.Symlink("self", "self"))
	must(t, os.Symlink(outside, "out"))
	must(t, os.Symlink("../rules", "a/.gitignore"))
	must(t, unix.Mkfifo("b/.gitignore", 0o644))
	must(t, os.Symlink(top, filepath.Join(outside, "link")))
	tree := expectFiles(t, filepath.Join(outside, "link"), "a/.gitignore: symbolic link", "a/x", "a/x2",
		"b/.gitignore: FIFO", "b/x", "out: symbolic link", "rules", "self: symbolic link")

	must(t, os.Remove("a/x2"))
	must(t, unix.Mkfifo("a/x2", 0o644))
	must(t, os.Remove("rules"))
	must(t, os.Symlink("a/x", "rules"))
	must(t, os.RemoveAll("b"))
	must(t, os.Symlink("a", "b"))
	for _, swapped := range []string{"a/x2", "rules", "b/x"} {
		if _, err := tree.Read(swapped, 10); err == nil {
			t.Errorf("read %s after it was swapped", swapped)
		}
	}
}

func TestUnreadable(t *testing.T) {
	if os.Geteuid() == 0 {
		t.Skip("root can read everything")
	}
	gittest.Isolate(t)
	top := t.TempDir()
	gittest.Write(t, top, files{"file": "", "open": ""})
	must(t, os.Chmod(filepath.Join(top, "file"), 0))
	must(t, os.Mkdir(filepath.Join(top, "folder"), 0))
	expectFiles(t, top, "file: unreadable file: permission denied", "folder: unreadable folder: permission denied", "open")
}
