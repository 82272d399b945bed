package main

// The upgrade promise: a database that the release wrote gives the same
// results, and no model answer in it is paid for again.

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"irisd/internal/dev/fakellm"
)

const upgradeFixture = "../../testdata/upgrade"

// upgradeUnedited are left out of the edit. The release showed the model a
// damaged or a guessed text of each, so a better reading is a new question.
var upgradeUnedited = []string{"web/signup_rules.js", "regions/ShiftJis.java", "regions/latin1.py"}

func TestUpgradeKeepsResults(t *testing.T) {
	u := newUpgradedUser(t)
	u.irisd("db", "check")
	for _, root := range []string{"shop", "tools"} {
		released := releasedExport(t, root)
		exported := parseExport(t, u.irisd("export", "/srv/"+root))
		if len(exported) != len(released) {
			t.Errorf("%s has %d files, want %d", root, len(exported), len(released))
		}
		wantReleasedResults(t, exported, released)
	}
}

func TestUpgradePaysForNothingAgain(t *testing.T) {
	u := newUpgradedUser(t)
	tree := filepath.Join(t.TempDir(), "shop")
	if err := os.CopyFS(tree, os.DirFS(filepath.Join(upgradeFixture, "shop"))); err != nil {
		t.Fatal(err)
	}
	released := releasedExport(t, "shop")

	u.scanForFree("the unchanged tree", tree)
	wantReleasedResults(t, parseExport(t, u.irisd("export", tree)), released)

	// The edit changes each file's hash, so only the answer cache can spare a request.
	for path, file := range released {
		if file["skipped"] != nil || slices.Contains(upgradeUnedited, path) {
			continue
		}
		appendBlankLine(t, filepath.Join(tree, path))
		delete(file, "hash")
		// A tiny file is read whole, and so its read grows by the new line.
		delete(file["metadata"].(map[string]any), "tool_reads")
	}
	u.scanForFree("the tree with blank lines added", tree)
	wantReleasedResults(t, parseExport(t, u.irisd("export", tree)), released)
	u.irisd("db", "check")
}

// An upgradedUser runs today's irisd on a copy of the release's database.
type upgradedUser struct {
	t    *testing.T
	home string
}

func newUpgradedUser(t *testing.T) *upgradedUser {
	packed, err := os.ReadFile(filepath.Join(upgradeFixture, "irisd.db.gz"))
	if err != nil {
		t.Fatal(err)
	}
	reader, err := gzip.NewReader(bytes.NewReader(packed))
	if err != nil {
		t.Fatal(err)
	}
	database, err := io.ReadAll(reader)
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	if err := os.WriteFile(filepath.Join(home, "irisd.db"), database, 0o600); err != nil {
		t.Fatal(err)
	}
	return &upgradedUser{t: t, home: home}
}

// irisd runs a command that must succeed, and returns its standard output.
func (u *upgradedUser) irisd(args ...string) string {
	u.t.Helper()
	command := exec.CommandContext(u.t.Context(), "irisd", args...)
	command.Dir = u.home
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + u.home,
		"IRISD_DB=" + filepath.Join(u.home, "irisd.db"),
		"OPENAI_API_KEY=" + fakellm.Key,
		"GORACE=atexit_sleep_ms=0",
	}
	var log strings.Builder
	command.Stderr = &log
	output, err := command.Output()
	if err != nil {
		u.t.Fatalf("irisd %s: %v\n%s%s", strings.Join(args, " "), err, output, &log)
	}
	return string(output)
}

// scanForFree scans with the release's model and settings, and fails on any request.
func (u *upgradedUser) scanForFree(what, tree string) {
	u.t.Helper()
	model := fakellm.New(u.t, fakellm.Analyst)
	u.irisd("scan", tree, "--model", "openai:fake", "--request-tokens", "2000",
		"--base-url", model.URL, "--api-key-env", "OPENAI_API_KEY")
	for _, call := range model.Calls() {
		var paths []string
		for _, file := range call.Files() {
			paths = append(paths, file.Path)
		}
		u.t.Errorf("a scan of %s paid for a request (%s) about %q", what, call.SchemaName, paths)
	}
}

// appendBlankLine adds a line end in the encoding that the file's byte order mark names.
func appendBlankLine(t *testing.T, path string) {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	lineEnd := "\n"
	switch {
	case bytes.HasPrefix(content, []byte("\xff\xfe\x00\x00")):
		lineEnd = "\n\x00\x00\x00"
	case bytes.HasPrefix(content, []byte("\xff\xfe")):
		lineEnd = "\n\x00"
	case bytes.HasPrefix(content, []byte("\xfe\xff")):
		lineEnd = "\x00\n"
	}
	if err := os.WriteFile(path, append(content, lineEnd...), 0o644); err != nil {
		t.Fatal(err)
	}
}

// exportedFiles holds the lines of an export by their paths.
type exportedFiles map[string]map[string]any

func releasedExport(t *testing.T, root string) exportedFiles {
	lines, err := os.ReadFile(filepath.Join(upgradeFixture, root+".jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	return parseExport(t, string(lines))
}

func parseExport(t *testing.T, lines string) exportedFiles {
	files := exportedFiles{}
	for line := range strings.Lines(lines) {
		var file map[string]any
		if err := json.Unmarshal([]byte(line), &file); err != nil {
			t.Fatal(err)
		}
		files[file["path"].(string)] = file
	}
	return files
}

// wantReleasedResults requires every result of the release. A file that the
// release skipped must only be listed, since it may since have become readable.
func wantReleasedResults(t *testing.T, exported, released exportedFiles) {
	t.Helper()
	for path, want := range released {
		got, listed := exported[path]
		if !listed {
			t.Errorf("the export lacks %s", path)
			continue
		}
		if want["skipped"] != nil {
			continue
		}
		if got["stale"] == true {
			t.Errorf("%s is stale: %v", path, got["stale_reason"])
		}
		for _, difference := range lostFromJSON(path, got, want) {
			t.Error(difference)
		}
	}
}

// lostFromJSON describes where got differs from want. Fields that only got has are allowed.
func lostFromJSON(place string, got, want any) []string {
	var differences []string
	switch want := want.(type) {
	case map[string]any:
		if got, ok := got.(map[string]any); ok {
			for name, value := range want {
				differences = append(differences, lostFromJSON(place+" "+name, got[name], value)...)
			}
			return differences
		}
	case []any:
		if got, ok := got.([]any); ok && len(got) == len(want) {
			for i, value := range want {
				differences = append(differences, lostFromJSON(fmt.Sprintf("%s[%d]", place, i), got[i], value)...)
			}
			return differences
		}
	}
	if reflect.DeepEqual(got, want) {
		return nil
	}
	return []string{fmt.Sprintf("%s is %v, want %v", place, got, want)}
}
