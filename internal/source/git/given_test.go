package git

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"irisd/internal/dev/gittest"
)

// disown makes git take every repository for somebody else's.
func disown(t *testing.T) {
	program, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	bin := t.TempDir()
	script := fmt.Sprintf("#!/bin/sh\nGIT_TEST_ASSUME_DIFFERENT_OWNER=1 exec '%s' \"$@\"\n", program)
	if err := os.WriteFile(filepath.Join(bin, "git"), []byte(script), 0o755); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
}

func TestSafeDirectoryFromTheEnvironment(t *testing.T) {
	gittest.Isolate(t)
	parent, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	top := filepath.Join(parent, "it's ours")
	commit := gittest.Commit(t, top, map[string]string{"a": "1"})
	gittest.Run(t, top, "config", "core.ignoreCase", "false")
	remote, err := ParseRemote("file://" + top)
	if err != nil {
		t.Fatal(err)
	}
	disown(t)
	if _, err := Find(t.Context(), top); err == nil {
		t.Skip("this git does not check who owns a repository")
	}
	quoted := strings.ReplaceAll(top, "'", `'\''`)
	for name, c := range map[string]struct {
		variables map[string]string
		trusted   bool
	}{
		"pairs": {map[string]string{
			"COUNT": "3", "KEY_0": "safe.directory", "VALUE_0": top, "KEY_1": "Safe.Directory", "VALUE_1": top + "/.git",
			"KEY_2": "core.ignoreCase", "VALUE_2": "true",
		}, true},
		"parameters":     {map[string]string{"PARAMETERS": fmt.Sprintf("'safe.directory'='%s' 'safe.directory=%[1]s/.git'", quoted)}, true},
		"every folder":   {map[string]string{"COUNT": "1", "KEY_0": "safe.directory", "VALUE_0": "*"}, true},
		"another folder": {map[string]string{"COUNT": "1", "KEY_0": "safe.directory", "VALUE_0": parent}, false},
		"taken back":     {map[string]string{"PARAMETERS": "'safe.directory=*' 'safe.directory='"}, false},
	} {
		t.Run(name, func(t *testing.T) {
			for suffix, value := range c.variables {
				t.Setenv("GIT_CONFIG_"+suffix, value)
			}
			if _, err := Find(t.Context(), top); (err == nil) != c.trusted {
				t.Fatalf("Find: %v", err)
			}
			if !c.trusted {
				return
			}
			expect(t, top, commit, "a")
			if IgnoreCase(t.Context(), top) {
				t.Error("other configuration was passed on")
			}
			mirror, err := OpenMirror(t.Context(), remote, t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			mirror.Unlock()
		})
	}
}

func TestIgnoreFileFromTheEnvironment(t *testing.T) {
	gittest.Isolate(t)
	t.Setenv("GIT_CONFIG_PARAMETERS", "'core.excludesFile'='/my ignore file'")
	if got := ExcludesFile(t.Context(), t.TempDir()); got != "/my ignore file" {
		t.Errorf("ExcludesFile = %q", got)
	}
}
