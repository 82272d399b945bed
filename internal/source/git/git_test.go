package git

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"irisd/internal/dev/gittest"
)

func expect(t *testing.T, top, commit string, paths ...string) {
	t.Helper()
	if got, err := Head(t.Context(), top); got != commit || err != nil {
		t.Errorf("Head = %q, %v; want %q", got, err, commit)
	}
	entries, err := Tracked(t.Context(), top)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Path)
	}
	if !slices.Equal(got, paths) || err != nil {
		t.Errorf("Tracked = %q, %v; want %q", got, err, paths)
	}
}

func TestLayouts(t *testing.T) {
	gittest.Isolate(t)
	origin, other := t.TempDir(), t.TempDir()
	gittest.Run(t, origin, "init", "-q")
	expect(t, origin, "")

	gittest.Commit(t, origin, map[string]string{"-a": ""})
	commit := gittest.Commit(t, origin, map[string]string{"b/c d": ""})
	gittest.Run(t, other, "clone", "-q", "--depth=1", "file://"+origin, "shallow")
	gittest.Run(t, origin, "worktree", "add", "-q", filepath.Join(other, "linked"))
	for _, top := range []string{origin, filepath.Join(other, "shallow"), filepath.Join(other, "linked")} {
		expect(t, top, commit, "-a", "b/c d")
	}

	want, _ := filepath.EvalSymlinks(filepath.Join(origin, ".git"))
	if got := CommonDir(filepath.Join(other, "linked")); got != want {
		t.Errorf("CommonDir = %q, want %q", got, want)
	}
	if got := CommonDir(other); got != "" {
		t.Errorf("CommonDir of a plain folder = %q", got)
	}
}

func TestEnvironmentDoesNotLeakIn(t *testing.T) {
	gittest.Isolate(t)
	ours, theirs := t.TempDir(), t.TempDir()
	commit := gittest.Commit(t, ours, map[string]string{"ours": ""})
	gittest.Commit(t, theirs, map[string]string{"theirs": ""})
	t.Setenv("GIT_DIR", filepath.Join(theirs, ".git"))
	t.Setenv("GIT_WORK_TREE", theirs)
	t.Setenv("GIT_INDEX_FILE", filepath.Join(theirs, ".git", "index"))
	expect(t, ours, commit, "ours")
}

// tripwire returns a command that leaves a mark, and a way to see if it ran.
func tripwire(t *testing.T) (command string, tripped func() bool) {
	mark := filepath.Join(t.TempDir(), "mark")
	return "touch '" + mark + "'; false", func() bool { return os.Remove(mark) == nil }
}

func TestNothingIsRunOrWritten(t *testing.T) {
	gittest.Isolate(t)
	top := t.TempDir()
	commit := gittest.Commit(t, top, map[string]string{".gitattributes": "* filter=x diff=x\n", "a": "1"})
	gittest.Write(t, top, map[string]string{"a": "2"})
	command, tripped := tripwire(t)
	for _, key := range []string{
		"core.fsmonitor", "core.pager", "pager.ls-files", "pager.config", "pager.rev-parse",
		"filter.x.clean", "filter.x.smudge", "diff.x.textconv", "diff.external",
	} {
		gittest.Run(t, top, "config", key, command)
	}
	for _, hook := range []string{"post-index-change", "reference-transaction"} {
		if err := os.WriteFile(filepath.Join(top, ".git", "hooks", hook), []byte("#!/bin/sh\n"+command), 0o755); err != nil {
			t.Fatal(err)
		}
	}
	if gittest.Run(t, top, "ls-files"); !tripped() {
		t.Fatal("plain git ran nothing, so this test proves nothing")
	}

	before := modTimes(t, top)
	expect(t, top, commit, ".gitattributes", "a")
	IgnoreCase(t.Context(), top)
	ExcludesFile(t.Context(), top)
	if tripped() {
		t.Error("a command from the repository's configuration was run")
	}
	if !maps.Equal(before, modTimes(t, top)) {
		t.Error("the repository was written to")
	}
}

func modTimes(t *testing.T, top string) map[string]time.Time {
	times := make(map[string]time.Time)
	err := filepath.Walk(top, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			times[path] = info.ModTime()
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return times
}

func TestPartialCloneDoesNotFetch(t *testing.T) {
	gittest.Isolate(t)
	origin, clone := t.TempDir(), t.TempDir()
	gittest.Commit(t, origin, map[string]string{"a": "1"})
	gittest.Run(t, origin, "config", "uploadpack.allowFilter", "true")
	gittest.Run(t, clone, "clone", "-q", "--no-checkout", "--filter=blob:none", "file://"+origin, ".")
	command, tripped := tripwire(t)
	gittest.Run(t, clone, "config", "remote.origin.uploadpack", command)
	gittest.Run(t, clone, "config", "protocol.file.allow", "always")
	if _, err := in(clone).run(t.Context(), "cat-file", "blob", "HEAD:a"); err == nil || tripped() {
		t.Errorf("git tried to fetch a missing object (error: %v)", err)
	}
}

func TestFailuresGiveTheCause(t *testing.T) {
	gittest.Isolate(t)
	top := t.TempDir()
	gittest.Commit(t, top, map[string]string{"a": ""})
	gittest.Write(t, top, map[string]string{".git/index": "damaged"})
	if _, err := Tracked(t.Context(), top); err == nil || !strings.Contains(err.Error(), "index") {
		t.Errorf("damaged index: %v", err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Head(ctx, top); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: %v", err)
	}
}
